package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

// binary is the program, built as a user would build it.
var binary string

func TestMain(m *testing.M) {
	if role := os.Getenv("TEST_ROLE"); role != "" {
		exit(roles[role]())
	}
	// Children would inherit a signal that nohup or a shell has left ignored.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	syscall.Umask(0o022)
	dir, err := os.MkdirTemp("", "2048-test")
	if err == nil {
		binary = filepath.Join(dir, "2048")
		err = build(".", binary)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func build(source, output string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -buildid=", "-o", output, ".")
	cmd.Dir = source
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %v\n%s", err, out)
	}
	return nil
}

// makeBuild returns the release build, which is the one that ships, for a processor.
func makeBuild(t testing.TB, arch string) string {
	program := filepath.Join(t.TempDir(), "2048")
	cmd := exec.Command(Need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+program)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, out)
	}
	return program
}
