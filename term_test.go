//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	for way, status := range map[any]int{
		"q": 0, "\x03": 0, "\x04": 0, "\x1c": 131, "\x1b[200~ny\x03": 0,
		unix.SIGINT: 130, unix.SIGTERM: 143, unix.SIGQUIT: 131, unix.SIGHUP: 129,
	} {
		p := newUser(t).play("--seed", "42").send("a").see("Score 4")
		if m := p.screen.modes; !m["?1049"] || !m["?2004"] || m["?25"] || p.settings().Lflag&unix.ISIG != 0 {
			t.Fatalf("plays in the modes %v, want the alternate screen, pastes marked, no cursor and no signal keys", m)
		}
		if keys, ok := way.(string); ok {
			p.send(keys)
		} else {
			p.cmd.Process.Signal(way.(unix.Signal))
		}
		if out := p.wantExit(status).output(); !strings.HasSuffix(out, "\x1b[?1049lScore 4, largest tile 4, seed 42\r\n") {
			t.Errorf("%q: ends %q, want the score after leaving the screen", way, out[len(out)-80:])
		}
	}
}

func init() {
	roles["panic in the loop"] = func() error {
		return withTerminal(terminalUse{fullScreen: true}, func(*terminal) { panic("on purpose") })
	}
	roles["panic in the solver"] = func() error {
		return withTerminal(terminalUse{fullScreen: true}, func(t *terminal) {
			broken := adviser{solver: &solver{}, ended: make(chan any, 1), blocking: true, wake: t.wake}
			broken.consider(newGame(seed42))
		})
	}
}

func TestPanicRestoresTheTerminal(t *testing.T) {
	for _, role := range []string{"panic in the loop", "panic in the solver"} {
		p := onPTY(t, newUser(t).inRole(role)).wantExit(2)
		wantText(t, p.output(), "\x1b[?1049h", "\x1b[?1049lpanic: ")
	}
}

func TestClosedPipeRestoresTheTerminal(t *testing.T) {
	cmd := newUser(t).command(binary)
	out, _ := cmd.StdoutPipe()
	p := onPTY(t, cmd).awaitRawMode()
	out.Close()
	p.wantExit(141)
}

func TestCtrlZWithNoShellPlaysOn(t *testing.T) {
	newUser(t).play("--seed", "42").send("\x1aa").see("Score 4").send("q").wantExit(0)
}

func TestSizeZeroPlays(t *testing.T) {
	p := openPTY(t, 0, 0).launch(newUser(t).command(binary, "--seed", "42")).watch(link{})
	p.awaitRawMode().send("asd").seeBoard(played(seed42, "jkl"))
}

func TestSlowEscapeSequenceIsOneMove(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("\x1b")
	time.Sleep(300 * time.Millisecond)
	p.send("[A").seeBoard(played(seed42, "i"))
}

func TestCtrlLAndSIGCONTRedrawEverything(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--diff")
	for _, redraw := range []func(){func() { p.send("\x0c") }, func() { p.cmd.Process.Signal(unix.SIGCONT) }} {
		p.screen.resize(80, 24)
		redraw()
		eventually(t, func() bool { return !strings.Contains(p.text(), "#") }, p.text)
		p.seeBoard(newGame(seed42))
	}
}

func TestDumbTerminalGetsNoEscapeCodes(t *testing.T) {
	p := newUser(t, "TERM=dumb", overSSH).play("--seed", "42").send("aq").wantExit(0)
	wantText(t, p.output(), "Score 4 +4", "+\r\n")
	wantEqual(t, "escapes", strings.Count(p.output(), "\x1b"), 0)
}

func TestCtrlSStopsOutputOnlyWhereItShould(t *testing.T) {
	for _, c := range []struct {
		term, option string
		stops        bool
		quit         string
	}{{"xterm", "--compat", true, "\x03"}, {"vt220", "--diff", true, "\x03"}, {"vt220", "--diff", true, "q"}, {"xterm", "--diff", false, "q"}} {
		u := newUser(t, "TERM="+c.term)
		p := onPTY(t, u.command(binary, c.option, "--seed", "42")).awaitRawMode()
		moved := func() bool {
			return strings.Contains(p.output(), "[2]") || strings.Contains(p.output(), "总分是：4")
		}
		eventually(t, func() bool { return strings.Contains(p.output(), "2048") }, p.output)
		p.send("\x13j")
		if c.stops {
			time.Sleep(100 * time.Millisecond)
			wantEqual(t, fmt.Sprintf("%+v: the move shows before Ctrl-Q", c), moved(), false)
			p.send("\x11")
		}
		eventually(t, moved, p.output)
		p.send("\x13" + c.quit).wait() // leaving needs no Ctrl-Q
		wantEqual(t, fmt.Sprintf("%+v: settings", c), p.settings(), p.before)
	}
}

// A pty always has eight bits and no parity, so this goes by the flags that it does keep.
func TestASerialLineKeepsItsFormat(t *testing.T) {
	u, p := newUser(t), openPTY(t, 80, 24)
	p.onMaster(func(fd int) {
		p.before.Iflag |= unix.ISTRIP
		p.before.Cflag |= unix.CSTOPB
		check(t, unix.IoctlSetTermios(fd, unix.TCSETS, &p.before))
	})
	raw := p.launch(u.command(binary)).watch(link{}).see("q quit").settings()
	wantEqual(t, "control flags", raw.Cflag, p.before.Cflag)
	wantEqual(t, "stripping of the parity bit", raw.Iflag&unix.ISTRIP, unix.ISTRIP)
}

func TestClosedOutputEndsIt(t *testing.T) {
	for _, args := range [][]string{{}, {"--trace"}, {"--compat"}} {
		cmd := newUser(t).command(binary, args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		check(t, cmd.Start())
		out.Read(make([]byte, 1))
		out.Close()
		cmd.Wait()
		wantEqual(t, fmt.Sprint("status of ", args), statusOf(cmd), 141)
		in.Close()
	}
}
