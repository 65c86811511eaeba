//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	for _, way := range []struct {
		keys   string
		signal unix.Signal
		status int
	}{
		{keys: "q"},
		{keys: "\x03"},
		{keys: "\x04"},
		{keys: "\x1b[200~ny\x03"},
		{keys: "\x1c", status: 131},
		{signal: unix.SIGHUP, status: 129},
		{signal: unix.SIGINT, status: 130},
		{signal: unix.SIGQUIT, status: 131},
		{signal: unix.SIGABRT, status: 134},
		{signal: unix.SIGTERM, status: 143},
	} {
		t.Run(fmt.Sprintf("%q %d", way.keys, way.signal), func(t *testing.T) {
			p := newUser(t).play("--seed", "42").send("a").see("Score 4")
			WantEqual(t, "the alternate screen", p.screen.Modes[AlternateScreenMode], true)
			WantEqual(t, "pastes marked", p.screen.Modes[PasteMode], true)
			WantEqual(t, "the cursor shown", p.screen.Modes[CursorMode], false)
			WantEqual(t, "the signal keys", p.settings().Lflag&unix.ISIG, 0)
			if way.keys != "" {
				p.send(way.keys)
			} else {
				p.cmd.Process.Signal(way.signal)
			}
			_, left, _ := strings.Cut(p.wantExit(way.status).output(), "\x1b[?1049l")
			WantEqual(t, "left for the shell", left, "Score 4, largest tile 4, seed 42\r\n")
		})
	}
}

func init() {
	roles["panic in the loop"] = func() error {
		return withTerminal(terminalUse{fullScreen: true}, func(*terminal) { panic("on purpose") })
	}
	roles["panic in the solver"] = func() error {
		return withTerminal(terminalUse{fullScreen: true}, func(t *terminal) {
			noTables := &solver{}
			a := adviser{solver: noTables, ended: make(chan any, 1), blocking: true, wake: t.wake}
			a.consider(newGame(seed42))
		})
	}
}

func TestPanicRestoresTheTerminal(t *testing.T) {
	for _, role := range []string{"panic in the loop", "panic in the solver"} {
		p := onPTY(t, newUser(t).inRole(role)).wantExit(2)
		WantText(t, p.output(), "\x1b[?1049h", "\x1b[?1049lpanic: ")
	}
}

func TestClosedPipeRestoresTheTerminal(t *testing.T) {
	cmd := newUser(t).command(binary)
	out, _ := cmd.StdoutPipe()
	p := onPTY(t, cmd).awaitRawMode()
	out.Close()
	p.wantExit(141)
}

func TestClosedOutputEndsIt(t *testing.T) {
	for _, args := range [][]string{{}, {"--trace"}, {"--compat"}} {
		cmd := newUser(t).command(binary, args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		Check(t, cmd.Start())
		out.Read(make([]byte, 1))
		out.Close()
		cmd.Wait()
		WantEqual(t, fmt.Sprint("status of ", args), statusOf(cmd), 141)
		in.Close()
	}
}

func TestCtrlZWithNoShellPlaysOn(t *testing.T) {
	newUser(t).play("--seed", "42").send("\x1aa").see("Score 4").send("q").wantExit(0)
}

func TestAKioskHasNoSignalKeys(t *testing.T) {
	for _, stty := range []string{"-isig", "susp undef quit undef"} {
		for option, moved := range map[string]string{"--no-save": "[2]", "--compat": "总分是：4"} {
			script := "stty " + stty + `; "$0" --seed 42 "$1"; echo "back in the shell"`
			p := onPTY(t, newUser(t).command("sh", "-mc", script, binary, option))
			p.awaitOutput("2048").send("\x1a\x1cj").awaitOutput(moved)
			p.master.Close()
		}
	}
}

func TestASizeOfZeroComesFromTheEnvironment(t *testing.T) {
	firstFrame := func(columns, rows int, env string) string {
		cmd := newUser(t, strings.Fields(env)...).command(binary, "--seed", "42")
		p := openPTY(t, columns, rows).launch(cmd).watch(Link{})
		return p.awaitOutput("quit").send("q").wantExit(0).output()
	}
	for _, c := range []struct {
		columns, rows         int
		env                   string
		wantColumns, wantRows int
	}{
		{0, 0, "", 80, 24},
		{0, 0, "COLUMNS=40 LINES=15", 40, 15},
		{0, 0, "LINES=15", 80, 15},
		{0, 0, "COLUMNS=-40 LINES=99999999999", 80, 24},
		{60, 20, "COLUMNS=40 LINES=15", 60, 20},
	} {
		want := firstFrame(c.wantColumns, c.wantRows, "")
		WantEqual(t, fmt.Sprintf("%+v", c), firstFrame(c.columns, c.rows, c.env), want)
	}
}

func TestSlowEscapeSequenceIsOneMove(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("\x1b")
	time.Sleep(300 * time.Millisecond)
	p.send("[A").seeBoard(played(seed42, "i"))
}

func TestCtrlLAndSIGCONTRedrawEverything(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--diff")
	pressCtrlL := func() { p.send("\x0c") }
	sendSIGCONT := func() { p.cmd.Process.Signal(unix.SIGCONT) }
	oldTextIsGone := func() bool { return !strings.Contains(p.text(), "#") }
	for _, redraw := range []func(){pressCtrlL, sendSIGCONT} {
		p.screen.Resize(80, 24)
		redraw()
		Eventually(t, oldTextIsGone, p.text)
		p.seeBoard(newGame(seed42))
	}
}

func TestDumbTerminalGetsNoEscapeCodes(t *testing.T) {
	p := newUser(t, "TERM=dumb", overSSH).play("--seed", "42").send("aq").wantExit(0)
	WantText(t, p.output(), "Score 4 +4", "+\r\n")
	WantEqual(t, "escapes", strings.Count(p.output(), "\x1b"), 0)
}

func TestCtrlSStopsOutputOnlyWhereItShould(t *testing.T) {
	const ctrlS, ctrlQ = "\x13", "\x11"
	for _, c := range []struct {
		term, option string
		stops        bool
		moved, quit  string // what shows the move, and the key to leave by
	}{
		{"xterm", "--compat", true, "总分是：4", "\x03"},
		{"vt220", "--diff", true, "[2]", "\x03"},
		{"vt220", "--diff", true, "[2]", "q"},
		{"xterm", "--diff", false, "[2]", "q"},
	} {
		t.Run(fmt.Sprintf("%s %s %q", c.term, c.option, c.quit), func(t *testing.T) {
			cmd := newUser(t, "TERM="+c.term).command(binary, c.option, "--seed", "42")
			p := onPTY(t, cmd).awaitRawMode().awaitOutput("2048").send(ctrlS + "j")
			if c.stops {
				time.Sleep(100 * time.Millisecond)
				WantEqual(t, "shown before Ctrl-Q", strings.Contains(p.output(), c.moved), false)
				p.send(ctrlQ)
			}
			p.awaitOutput(c.moved).send(ctrlS + c.quit).wait() // leaving needs no Ctrl-Q
			WantEqual(t, "settings", p.settings(), p.before)
		})
	}
}

// A pty always has eight bits and no parity, so this goes by the flags that it does keep.
func TestASerialLineKeepsItsFormat(t *testing.T) {
	p := openPTY(t, 80, 24).stty(func(s *unix.Termios) {
		s.Iflag |= unix.ISTRIP
		s.Cflag |= unix.CSTOPB
	})
	raw := p.launch(newUser(t).command(binary)).watch(Link{}).see("q quit").settings()
	WantEqual(t, "control flags", raw.Cflag, p.before.Cflag)
	WantEqual(t, "stripping of the parity bit", raw.Iflag&unix.ISTRIP, unix.ISTRIP)
}

func TestTheFirstFailureIsTheOneReported(t *testing.T) {
	var term terminal
	first, second := killedBy(unix.SIGHUP), killedBy(unix.SIGPIPE)
	for _, err := range []error{nil, errQuit, first, second, errQuit} {
		term.end(err)
	}
	WantEqual(t, "why it ended", term.ended, first)
}

func TestANonBlockingOutputGetsEverything(t *testing.T) {
	reader, writer, err := os.Pipe()
	Check(t, err)
	defer reader.Close()
	fd := int(writer.Fd())
	Check(t, unix.SetNonblock(fd, true))
	data := make([]byte, 1<<20) // more than a pipe holds
	written := make(chan error, 1)
	go func() {
		written <- writeAll(fd, data)
		writer.Close()
	}()
	time.Sleep(20 * time.Millisecond) // for the pipe to fill
	got, _ := io.ReadAll(reader)
	Check(t, <-written)
	WantEqual(t, "bytes", len(got), len(data))
}
