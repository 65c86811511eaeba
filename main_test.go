package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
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
	if where := os.Getenv("PANIC_IN"); where != "" {
		panicIn(where)
	}
	if n, err := strconv.Atoi(os.Getenv("FINISH_GAME")); err == nil {
		exit(finishGame(n))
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

// panicIn makes the test binary a game that crashes.
func panicIn(where string) {
	exit(withTerminal(true, func(t *terminal) error {
		if where == "solver" {
			broken := adviser{solver: &solver{}, answers: make(chan answer, 1), blocking: true, wake: t.wake}
			broken.advise(board{2}, 0)
			return nil
		}
		panic("on purpose")
	}))
}

func build(source, output string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -buildid=", "-o", output, ".")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %v\n%s", err, out)
	}
	return nil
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

func eventually(t testing.TB, holds func() bool, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(problem())
		}
	}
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

// A user has a home of their own, and nothing of the tester's environment.
type user struct {
	t    testing.TB
	home string
	env  []string
}

func newUser(t testing.TB, env ...string) *user {
	home := t.TempDir()
	return &user{t, home, append([]string{"HOME=" + home, "TERM=xterm-256color", "PATH=" + os.Getenv("PATH")}, env...)}
}

func (u *user) state(name string) string { return filepath.Join(u.home, ".local/state/2048", name) }

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = u.env, u.home
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

// statusOf gives a status as a shell would.
func statusOf(cmd *exec.Cmd) int {
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

func pipeThrough(t testing.TB, cmd *exec.Cmd, input string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), statusOf(cmd)}
}

// pipe runs the program with no terminal.
func (u *user) pipe(input string, args ...string) outcome {
	u.t.Helper()
	return pipeThrough(u.t, u.command(binary, args...), input)
}

func TestTrace(t *testing.T) {
	const start, afterLeft = " 0 0 0 0 0 2 0 2 0 0 0 0 0 0 0 0 0\n", " 4 0 2 0 0 4 0 0 0 0 0 0 0 0 0 0 0\n"
	u := newUser(t)
	got := u.pipe("u\x1b[Dx?pn\x1aUAqj", "--trace", "--seed", "42")
	if want := (outcome{stdout: "-" + start + "u" + start + "j" + afterLeft + "u" + start + "j" + afterLeft}); got != want {
		t.Errorf("got %+v", got)
	}
	if got := u.pipe("h", "--trace", "--vi", "--seed=42"); got.stdout != "-"+start+"j"+afterLeft {
		t.Errorf("--vi: %+v", got)
	}
	if files, _ := os.ReadDir(u.home); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}

func TestTraceCanBeDrivenKeyByKey(t *testing.T) {
	cmd := newUser(t).command(binary, "--trace", "--seed", "42")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	check(t, cmd.Start())
	line := make([]byte, 200)
	for _, want := range []string{"- 0 ", "j 4 ", "j 4 "} {
		if n, _ := out.Read(line); !strings.HasPrefix(string(line[:n]), want) {
			t.Fatalf("got %q, want %q", line[:n], want)
		}
		in.Write([]byte("j"))
	}
	in.Close()
	check(t, cmd.Wait())
}

func TestPlainFrames(t *testing.T) {
	u := newUser(t)
	got := u.pipe("a?", "--seed", "42", "--color=always")
	wantText(t, got.stdout, "+--------+--------+", "Score 4 +4", "[2]", "Hint: ", "Score 4, largest tile 4, seed 42\n")
	if strings.ContainsAny(got.stdout, "\x1b\r") || got.status != 0 || got.stderr != "" || strings.Count(got.stdout, "Best") != 3 {
		t.Errorf("got %+v", got)
	}
	u.pipe("asdw")
	if files, _ := os.ReadDir(u.home); len(files) > 0 {
		t.Errorf("a game off a terminal wrote %v", files)
	}
}

func TestClosedOutputEndsIt(t *testing.T) {
	for _, args := range [][]string{{}, {"--trace"}, {"--compat"}} {
		cmd := newUser(t).command(binary, args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		check(t, cmd.Start())
		out.Read(make([]byte, 1))
		out.Close()
		if cmd.Wait(); statusOf(cmd) != 141 {
			t.Errorf("%v: status %d", args, statusOf(cmd))
		}
		in.Close()
	}
}
