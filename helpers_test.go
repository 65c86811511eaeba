package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

// roles let the test binary stand in for a game that the real one cannot be made to be.
var roles = map[string]func() error{}

func (u *user) inRole(role string) *exec.Cmd {
	self, err := os.Executable()
	check(u.t, err)
	cmd := u.command(self)
	cmd.Env = append(slices.Clip(u.env), "TEST_ROLE="+role)
	return cmd
}

func build(source, output string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -buildid=", "-o", output, ".")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %v\n%s", err, out)
	}
	return nil
}

// makeBuild returns the release build, which is the one that ships, for a processor.
func makeBuild(t testing.TB, arch string) string {
	program := filepath.Join(t.TempDir(), "2048")
	if out, err := exec.Command(need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+program).CombinedOutput(); err != nil {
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

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.600s\nwant %.600s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func wantFile(t testing.TB, path, want string) {
	t.Helper()
	wantEqual(t, path, readFile(t, path), want)
}

// Games.

var original, standard = ruleSets[0], ruleSets[1]

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

var testTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

func canMove(b board, d direction) bool {
	_, changed := b.move(d)
	return changed
}

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if key(c) == keyHint {
			g.markHelped()
		}
		g.press(key(c))
	}
	return g
}

// randomKeys picks n bytes from an alphabet.
func randomKeys(r *rand.Rand, alphabet string, n int) string {
	keys := make([]byte, n)
	for i := range keys {
		keys[i] = alphabet[r.Intn(len(alphabet))]
	}
	return string(keys)
}

// playableKeys returns up to n keys of an alphabet, each of which changes the board.
func playableKeys(s setup, r *rand.Rand, alphabet string, n int) string {
	var keys []byte
	for g := newGame(s); len(keys) < n && (!g.board.dead() || strings.Contains(alphabet, "u")); {
		if c := alphabet[r.Intn(len(alphabet))]; g.press(key(c)) {
			keys = append(keys, c)
		}
	}
	return string(keys)
}

func samePosition(a, b *game) bool {
	return a.setup == b.setup && a.board == b.board && a.score == b.score && a.random == b.random &&
		len(a.history) == len(b.history) && a.helped == b.helped
}

// Users, and the program on pipes.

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

// plant gives the user a game of seed 42 to resume.
func (u *user) plant(moves string) string {
	return writeFile(u.t, u.state("original.game"), header42+moves)
}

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

// The program on a terminal.
