//go:build linux

package main

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

func TestHangUpEndsIt(t *testing.T) {
	// It may first notice the end of input, a failed write, the signal or the closed output.
	statuses := []int{0, 1, 129, 141}
	for _, trap := range []string{"", "trap '' HUP;"} {
		for _, args := range []string{"", "--compat", "--trace"} {
			script := trap + `exec "$0" ` + args
			p := onPTY(t, newUser(t).command("sh", "-c", script, binary)).awaitRawMode()
			p.master.Close()
			if status := p.wait(); !slices.Contains(statuses, status) {
				t.Errorf("%s: status %d, want one of %v", script, status, statuses)
			}
		}
	}
}

// flow stops or restarts the terminal's output, with TCOOFF or TCOON.
func (p *pty) flow(action int) {
	itsOutput := "/proc/" + strconv.Itoa(p.cmd.Process.Pid) + "/fd/1"
	tty, err := os.OpenFile(itsOutput, os.O_RDWR|unix.O_NOCTTY, 0)
	Check(p.t, err)
	defer tty.Close()
	Check(p.t, unix.IoctlSetInt(int(tty.Fd()), unix.TCXONC, action))
}

func TestSignalEndsItThoughTheTerminalTakesNothing(t *testing.T) {
	p := newUser(t).play()
	p.flow(unix.TCOOFF)
	p.cmd.Process.Signal(unix.SIGTERM)
	p.cmd.Wait()
	WantEqual(t, "status", statusOf(p.cmd), 143)
	WantEqual(t, "settings", p.settings(), p.before)
}

func TestSignalRestoresTheScreenWhileTheDiskIsStuck(t *testing.T) {
	u := newUser(t)
	p := u.play()
	dir, err := os.Open(u.state(""))
	Check(t, err)
	defer dir.Close()
	Check(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
	p.send("a")
	time.Sleep(50 * time.Millisecond)
	p.cmd.Process.Signal(unix.SIGTERM)
	p.wantExit(143)
}

func TestSIGQUITIsQuietWithoutATerminal(t *testing.T) {
	for _, args := range []string{"--no-save", "--trace", "--compat", "--bench=9999 --effort=1"} {
		cmd := newUser(t).command(binary, strings.Fields(args)...)
		cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		Check(t, cmd.Start())
		out.Read(make([]byte, 1))
		cmd.Process.Signal(unix.SIGQUIT)
		cmd.Wait()
		WantEqual(t, "status of "+args, statusOf(cmd), 131)
	}
}

func TestCtrlCStopsAShellLoop(t *testing.T) {
	const loop = `for i in 1 2; do "$0" "$@"; echo went on; exit; done`
	for _, c := range []struct{ args, onceRunning string }{
		{"--compat", "chenxin"},
		{"--bench 100000 --effort 1", "games played"},
	} {
		shell := newUser(t).command(Need(t, "bash"), "-c", loop, binary)
		shell.Args = append(shell.Args, strings.Fields(c.args)...)
		onPTY(t, shell).awaitOutput(c.onceRunning).send("\x03").wantExit(130)
	}
}

func TestCtrlCGives130InAContainer(t *testing.T) {
	asFirstProcess := func(args ...string) *exec.Cmd {
		cmd := newUser(t).command(binary, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWPID}
		return cmd
	}
	if err := asFirstProcess("--version").Run(); err != nil {
		t.Skip("cannot make a namespace for processes:", err)
	}
	onPTY(t, asFirstProcess("--compat")).awaitOutput("chenxin").send("\x03").wantExit(130)
}

func TestASignalThatWasIgnoredStaysSo(t *testing.T) {
	cmd := newUser(t).command("sh", "-c", `trap '' HUP; exec "$0" --seed 42`, binary)
	p := onPTY(t, cmd).see("q quit")
	p.cmd.Process.Signal(unix.SIGHUP)
	p.send("a").see("Score 4").send("q").wantExit(0)
}

// After kill -STOP, the shell puts its own settings back.
func TestSIGCONTTakesTheTerminalAgain(t *testing.T) {
	p := newUser(t).play("--seed", "42")
	p.stty(func(*unix.Termios) {})
	p.cmd.Process.Signal(unix.SIGCONT)
	p.awaitRawMode().send("a").see("Score 4").send("q").wantExit(0)
}
