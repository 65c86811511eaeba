//go:build linux

package main

import (
	"os"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

// A pane is an interactive shell in a tmux server of its own.
type pane struct{ *user }

func openPane(t *testing.T) pane {
	Need(t, "tmux")
	p := pane{newUser(t, "PS1=ready> ", "LANG=C.UTF-8", "HISTFILE=", "GAME="+binary)}
	shell := Need(t, "bash") + " --norc --noprofile"
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "exec "+shell)
	t.Cleanup(func() { p.tmux("kill-server") })
	return p.enter("PS1='ready> '; clear").see("ready>")
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	const socket = "socket" // in the home, whose whole path may be too long for one
	cmd := p.command("tmux", "-f", "/dev/null", "-S", socket)
	cmd.Args = append(cmd.Args, args...)
	got := pipeThrough(p.t, cmd, "")
	if got.status != 0 {
		p.t.Fatalf("tmux %v: %s", args, got.stderr)
	}
	return got.stdout
}

func (p pane) keys(keys ...string) pane {
	p.tmux(append([]string{"send-keys"}, keys...)...)
	return p
}

// enter types a command at the shell.
func (p pane) enter(command string) pane { return p.keys(command, "Enter") }

func (p pane) resize(columns, rows int) pane {
	p.tmux("resize-window", "-x", decimal(columns), "-y", decimal(rows))
	return p
}

func (p pane) text() string { return p.tmux("capture-pane", "-p") }

func (p pane) see(text string) pane {
	p.t.Helper()
	AwaitText(p.t, p.text, text)
	return p
}

func (p pane) seeBoard(g *game) pane {
	p.t.Helper()
	awaitBoard(p.t, p.text, g.board)
	return p
}

func (p pane) seeExactly(screen string) pane {
	p.t.Helper()
	shown := func() bool { return p.text() == screen }
	Eventually(p.t, shown, func() string { return p.text() + "want:\n" + screen })
	return p
}

func TestInTmux(t *testing.T) {
	for _, option := range []string{"", "--diff"} {
		p := openPane(t).enter("$GAME --seed 42 " + option).see("q quit")
		p.keys("F7", "NPage", "Left", "Down", "Right", "Right", "Up", "Left")
		playing := p.seeBoard(played(seed42, "jkllij")).text()

		p.resize(15, 5).see("Need 20x8")
		p.resize(20, 8).see("q quit")
		p.resize(80, 24).seeExactly(playing)

		p.keys("C-z").see("Stopped").enter("echo $((6*7))x").see("42x")
		p.enter("fg").seeExactly(playing).keys("u", "Left").seeExactly(playing)
		if left := p.keys("q").see("seed 42").text(); strings.Contains(left, "q quit") {
			t.Errorf("the board stays behind:\n%s", left)
		}
	}
}

// Here and below, quotes inside a word tell a command's output from its echo.
func TestJobControl(t *testing.T) {
	p := openPane(t).enter("set -b; stty -g >before; $GAME &").see("Stopped")
	p.enter("fg").see("q quit").keys("q").see("largest tile")
	p.enter("stty -g | cmp - before && echo sa''me").see("same")
	p.enter("clear; $GAME --compat").see("chenxin").keys("C-z").see("Stopped")
	p.enter("clear; echo resu''ming; fg").see("resuming\n$GAME --compat")
	p.keys("j", "k").see("chenxin").keys("C-c").see("ready>")
	p.enter("echo status $?").see("status 130")
}

// Bash often fails to report that a stopped job has died, so this asks the kernel.
func TestKillEndsASuspendedGame(t *testing.T) {
	const stopped, zombie = ") T ", ") Z "
	p := openPane(t).enter("$GAME").see("q quit").keys("C-z").see("Stopped")
	p.enter("jobs -p >pid; echo wri''tten").see("written")
	pid := strings.TrimSpace(ReadFile(t, p.home+"/pid"))
	state := func() string {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		if err != nil || strings.Contains(string(stat), zombie) {
			return "dead"
		}
		return string(stat)
	}
	WantText(t, state(), stopped)
	p.enter("kill %%")
	AwaitText(t, state, "dead")
}
