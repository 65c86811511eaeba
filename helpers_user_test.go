package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	account "os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

// roles let the test binary stand in for a game that the real one cannot be made to be.
var roles = map[string]func() error{}

func (u *user) inRole(role string) *exec.Cmd {
	self, err := os.Executable()
	Check(u.t, err)
	cmd := u.command(self)
	cmd.Env = append(slices.Clip(u.env), "TEST_ROLE="+role)
	return cmd
}

// A user has a home of their own, and nothing of the tester's environment.
type user struct {
	t    testing.TB
	home string
	env  []string
}

func newUser(t testing.TB, env ...string) *user {
	home := t.TempDir()
	defaults := []string{
		"HOME=" + home,
		"TERM=xterm-256color",
		"PATH=" + os.Getenv("PATH"),
		"SHELL=/bin/sh", // or tmux takes the account's, which may be nologin
	}
	return &user{t: t, home: home, env: append(defaults, env...)}
}

// needAccount returns the name of the tester's account, or skips the test. A
// container can run under a bare number, which OpenSSH and screen refuse.
func needAccount(t testing.TB) string {
	t.Helper()
	me, err := account.LookupId(decimal(os.Getuid()))
	if err != nil {
		t.Skip("this user has no account:", err)
	}
	return me.Username
}

// state gives the path of a file in the user's state folder.
func (u *user) state(name string) string {
	return filepath.Join(u.home, ".local/state/2048", name)
}

// plant gives the user a game of seed 42 to resume.
func (u *user) plant(moves string) string {
	return WriteFile(u.t, u.state("original.game"), header42+moves)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 4*Patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = u.env
	cmd.Dir = u.home
	return cmd
}

// start runs a server until the test ends.
func (u *user) start(server *exec.Cmd) {
	Check(u.t, server.Start())
	u.t.Cleanup(func() {
		server.Process.Signal(syscall.SIGTERM)
		server.Wait()
	})
}

// An outcome is what a program on pipes has left behind.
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
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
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
