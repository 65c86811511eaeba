//go:build linux

package main

import (
	"errors"
	"os"
	"testing"

	. "2048/internal/testkit"
)

// make runs the project's Makefile in the user's home, with the program already built.
func (u *user) make(args ...string) outcome {
	WriteFile(u.t, u.home+"/2048.6", "a man page")
	cmd := u.command(Need(u.t, "make"), "-f", "-", "-s", "-o", binary, "PROGRAM="+binary)
	cmd.Args = append(cmd.Args, args...)
	return pipeThrough(u.t, cmd, ReadFile(u.t, "Makefile"))
}

// dash and zsh hand these to make with the ~ still there.
func TestMakeTakesATildeForTheHomeFolder(t *testing.T) {
	for _, c := range []struct{ setting, program, manPage string }{
		{"PREFIX=~/.local", "/.local/bin/2048", "/.local/share/man/man6/2048.6"},
		{"PREFIX=~", "/bin/2048", "/share/man/man6/2048.6"},
		{"PREFIX=~/a ~/b", "/a ~/b/bin/2048", "/a ~/b/share/man/man6/2048.6"},
		{"DESTDIR=~/root", "/root/usr/local/bin/2048", "/root/usr/local/share/man/man6/2048.6"},
	} {
		u := newUser(t)
		program, manPage := u.home+c.program, u.home+c.manPage
		WantText(t, u.make("install", c.setting).stdout, program, manPage)
		WantFile(t, program, ReadFile(t, binary))
		WantFile(t, manPage, "a man page")

		u.make("uninstall", c.setting)
		_, err := os.Stat(program)
		WantEqual(t, c.setting+": uninstalled", errors.Is(err, os.ErrNotExist), true)
	}
}

func TestMakeFindsTheCSourceOrSaysThatItIsMissing(t *testing.T) {
	u := newUser(t)
	for _, target := range []string{"compare", "bench"} {
		missing := u.make(target, "ORIGINAL=~/none.c", "GO=echo")
		WantText(t, missing.stderr, "No C source at "+u.home+"/none.c.")
		WantEqual(t, "status", missing.status, 2)

		source := WriteFile(t, u.home+"/2048.c", "")
		WantText(t, u.make(target, "ORIGINAL=~/2048.c", "GO=echo").stdout, "-original "+source)
	}
}
