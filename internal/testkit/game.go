// The built game, for the tests that run it. They lie one folder below its source.

package testkit

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"2048/internal/testpty"
)

// Root is the top folder of the project.
const Root = ".."

var binary string

// RunWithGame is a TestMain. It builds the game for Binary, and runs the tests.
func RunWithGame(m *testing.M) {
	testpty.LetSignalsReachChildren()
	syscall.Umask(0o022)
	dir, err := os.MkdirTemp("", "2048-test")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "2048")
	if err := Build(Root, binary); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// Build makes a static binary of the source in a folder, even if GOFLAGS asks for a PIE.
func Build(source, output string) error {
	cmd := exec.Command("go", "build", "-buildmode=exe", "-buildvcs=false", "-ldflags=-s -w")
	cmd.Args = append(cmd.Args, "-o", output, ".")
	cmd.Dir = source
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %v\n%s", err, out)
	}
	return nil
}

// Binary returns the path of the built game.
func Binary() string {
	dependOnTheSource()
	return binary
}

// dependOnTheSource keeps Go from reusing a result after the game has changed. Go
// goes by the files that a test has looked at, but not by those that TestMain has.
var dependOnTheSource = sync.OnceFunc(func() {
	sources, _ := filepath.Glob(Root + "/*.go")
	for _, path := range append(sources, Root+"/go.mod") {
		_, _ = os.Stat(path)
	}
})
