package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience only bounds a test that would otherwise hang.
const patience = 30 * time.Second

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
	cmd := exec.Command(need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+program)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, out)
	}
	return program
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// need returns the path of a program, or skips the test.
func need(t testing.TB, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", program)
	return ""
}

// eventually waits for something to hold. If it never does, problem says what is wrong.
func eventually(t testing.TB, holds func() bool, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(problem())
		}
	}
}

// awaitText waits for what read gives to hold some text.
func awaitText(t testing.TB, read func() string, text string) {
	t.Helper()
	found := func() bool { return strings.Contains(read(), text) }
	eventually(t, found, func() string { return "no " + text + " in:\n" + read() })
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		show := func(value T) string { return fmt.Sprintf("%#v", value) }
		t.Errorf("%s:\n got %.600s\nwant %.600s", what, show(got), show(want))
	}
}

func wantFile(t testing.TB, path, want string) {
	t.Helper()
	wantEqual(t, path, readFile(t, path), want)
}
