//go:build linux

package main

import (
	"os"
	"strings"
	"testing"
)

// A pane is an interactive shell in a tmux server of its own.
type pane struct{ *user }

func openPane(t *testing.T) pane {
	need(t, "tmux")
	p := pane{newUser(t, "PS1=ready> ", "LANG=C.UTF-8", "HISTFILE=", "GAME="+binary)}
	p.tmux("-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", need(t, "bash"), "--norc", "--noprofile")
	t.Cleanup(func() { p.tmux("kill-server") })
	return p.keys("PS1='ready> '; clear", "Enter").see("ready>")
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	got := pipeThrough(p.t, p.command("tmux", append([]string{"-S", p.home + "/socket"}, args...)...), "")
	if got.status != 0 {
		p.t.Fatalf("tmux %v: %s", args, got.stderr)
	}
	return got.stdout
}

func (p pane) keys(keys ...string) pane {
	p.tmux(append([]string{"send-keys"}, keys...)...)
	return p
}

func (p pane) text() string { return p.tmux("capture-pane", "-p") }

func (p pane) see(text string) pane {
	p.t.Helper()
	eventually(p.t, func() bool { return strings.Contains(p.text(), text) }, func() string { return "no " + text + " in:\n" + p.text() })
	return p
}

func (p pane) seeBoard(g *game) pane {
	p.t.Helper()
	eventually(p.t, func() bool { return boardIn(p.text()) == g.board }, p.text)
	return p
}

func (p pane) seeExactly(screen string) pane {
	p.t.Helper()
	eventually(p.t, func() bool { return p.text() == screen }, func() string { return p.text() + "want:\n" + screen })
	return p
}

func TestInTmux(t *testing.T) {
	for _, option := range []string{"", "--diff"} {
		p := openPane(t).keys("$GAME --seed 42 "+option, "Enter").see("q quit")
		playing := p.keys("F7", "NPage", "Left", "Down", "Right", "Right", "Up", "Left").seeBoard(played(seed42, "jkllij")).text()

		p.tmux("resize-window", "-x", "15", "-y", "5")
		p.see("Need 20x8").tmux("resize-window", "-x", "20", "-y", "8")
		p.see("u undo n new q quit").tmux("resize-window", "-x", "80", "-y", "24")
		p.seeExactly(playing)

		p.keys("C-z").see("Stopped").keys("echo $((6*7))x", "Enter").see("42x")
		p.keys("fg", "Enter").seeExactly(playing).keys("u", "Left").seeExactly(playing)
		if left := p.keys("q").see("seed 42").text(); strings.Contains(left, "q quit") {
			t.Errorf("the board stays behind:\n%s", left)
		}
	}
}

func TestJobControl(t *testing.T) {
	p := openPane(t).keys("set -b; stty -g >before; $GAME &", "Enter").see("Stopped")
	p.keys("fg", "Enter").see("q quit").keys("q").see("largest tile")
	p.keys("stty -g | cmp - before && echo sa''me", "Enter").see("same")
	p.keys("clear; $GAME --compat", "Enter").see("chenxin").keys("C-z").see("Stopped")
	p.keys("clear; echo resu''ming; fg", "Enter").see("resuming\n$GAME --compat")
	p.keys("j", "k").see("chenxin").keys("C-c").see("ready>").keys("echo status $?", "Enter").see("status 130")
}

// Bash often fails to report that a stopped job has died, so this asks the kernel.
func TestKillEndsASuspendedGame(t *testing.T) {
	p := openPane(t).keys("$GAME", "Enter").see("q quit").keys("C-z").see("Stopped")
	screen := p.keys("clear; echo pi''d $(jobs -p) en''d", "Enter").see(" end").text()
	_, after, _ := strings.Cut(screen, "pid ")
	state := func() string {
		stat, err := os.ReadFile("/proc/" + strings.Fields(after)[0] + "/stat")
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return "dead"
		}
		return string(stat)
	}
	if !strings.Contains(state(), ") T ") {
		t.Fatalf("not suspended: %s\n%s", state(), screen)
	}
	p.keys("kill %%", "Enter")
	eventually(t, func() bool { return state() == "dead" }, state)
}
