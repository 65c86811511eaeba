//go:build linux

package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestOverOpenSSH(t *testing.T) {
	s := startSSH(t, noKeyOptions)
	login := func() *pty { return onPTY(t, s.login("guest1", "-t", binary)).see("q quit") }
	s.plant("")
	first := login().send("\x1b[Dsd").seeBoard(played(seed42, "jkl"))
	WantText(t, first.output(), askPosition)
	first.cmd.Process.Kill()
	second := login().seeBoard(played(seed42, "jkl")).send("w").seeBoard(played(seed42, "jkli"))

	// A link that goes silent leaves the old game running.
	second.cmd.Process.Signal(syscall.SIGSTOP)
	login().seeBoard(played(seed42, "jkli")).send("uq").wantExit(0)
	second.cmd.Process.Signal(syscall.SIGCONT)
	WantText(t, second.send("a").wantExit(1).output(), "taken over")
	WantFile(t, s.state("original.game"), header42+"jkliu")

	noTerminal := pipeThrough(t, s.login("guest1", "-T", binary), "aq")
	WantEqual(t, "status without -t", noTerminal.status, 0)
	WantText(t, noTerminal.stderr, "ssh -t")
	WantText(t, noTerminal.stdout, "+---")
	WantEqual(t, "escapes without -t", strings.Count(noTerminal.stdout, "\x1b"), 0)
}

func TestTheGuestRecipe(t *testing.T) {
	s := startSSH(t, func(home, guest string) string {
		line := regexp.MustCompile(`(?m)^(restrict.*` + guest + `.*") ssh-`)
		options := line.FindStringSubmatch(ReadFile(t, "docs/ssh.md"))[1]
		options = strings.ReplaceAll(options, "/usr/local/bin/2048", binary)
		return strings.ReplaceAll(options, "/home/play", home)
	})
	file := func(guest string) string { return s.home + "/" + guest + "/2048/original.game" }
	WriteFile(t, file("guest1"), header42)
	one := onPTY(t, s.login("guest1", "-t")).see("q quit").send("a").seeBoard(played(seed42, "j"))
	withACommand := s.login("guest2", "-t", "--", "--save", "mine;", "touch", "mine")
	two := onPTY(t, withACommand).see("Score 0").send("asdw")
	one.send("s").seeBoard(played(seed42, "jk"))
	two.send("q").wantExit(0)
	one.send("dq").wantExit(0)
	WantFile(t, file("guest1"), header42+"jkl")
	g, err := parseGame("", ReadFile(t, file("guest2")))
	Check(t, err)
	WantText(t, two.output(), english.farewell(g)[:20])
	ownGame := g.seed != 42 && len(g.history) > 0
	WantEqual(t, "the second guest has a game of their own", ownGame, true)
	made, _ := filepath.Glob(s.home + "/mine*")
	WantEqual(t, "files from the guest's command", len(made), 0)
}
