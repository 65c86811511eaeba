//go:build linux

// Package e2e tests and measures the built game from outside, as its users meet it:
// on pipes, on terminals, over SSH and on failing disks. This file has the user that
// a test plays as.
package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	account "os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
	"2048/internal/testpty"
)

func TestMain(m *testing.M) {
	// The parallel tests mostly wait, so more of them can run than there are cores.
	flag.Set("test.parallel", "6")
	RunWithGame(m)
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
	me, err := account.LookupId(strconv.Itoa(os.Getuid()))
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

// plantSetup gives the user a game to resume, with no moves yet.
func (u *user) plantSetup(s setup) {
	WriteFile(u.t, u.state(s.rules+".game"), s.header())
}

func (u *user) stateFiles() string {
	files, err := os.ReadDir(u.state(""))
	Check(u.t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	return strings.Join(names, " ")
}

// listFiles lists the files in the home, and the state folder, with their modes.
func (u *user) listFiles() (list string) {
	Check(u.t, filepath.Walk(u.home, func(path string, info fs.FileInfo, err error) error {
		name := strings.Replace(path, u.state(""), "state", 1)
		name = strings.TrimPrefix(name, u.home+"/")
		if err == nil && (!info.IsDir() || name == "state") {
			list += fmt.Sprintf("%o %s\n", info.Mode().Perm(), name)
		}
		return err
	}))
	return list
}

// scores returns the rows of --scores, each without its date.
func (u *user) scores() string {
	const dateColumn = 5
	var rows []string
	_, table, _ := strings.Cut(u.pipe("", "--scores").stdout, "\n") // without its titles
	for line := range strings.Lines(table) {
		fields := slices.Delete(strings.Fields(line), dateColumn, dateColumn+1)
		rows = append(rows, strings.Join(fields, " "))
	}
	return strings.Join(rows, "\n")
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

func pipeThrough(t testing.TB, cmd *exec.Cmd, input string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), testpty.Status(cmd)}
}

// pipe runs the program with no terminal.
func (u *user) pipe(input string, args ...string) outcome {
	u.t.Helper()
	return pipeThrough(u.t, u.command(Binary(), args...), input)
}
