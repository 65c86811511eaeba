//go:build linux

// The terminal's settings, signals, and every way out.

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
	"2048/internal/testpty"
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

func TestClosedPipeRestoresTheTerminal(t *testing.T) {
	cmd := newUser(t).command(Binary())
	out, _ := cmd.StdoutPipe()
	p := onPTY(t, cmd).awaitRawMode()
	out.Close()
	p.wantExit(141)
}

func TestClosedOutputEndsIt(t *testing.T) {
	for _, args := range [][]string{{}, {"--trace"}, {"--compat"}} {
		cmd := newUser(t).command(Binary(), args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		Check(t, cmd.Start())
		out.Read(make([]byte, 1))
		out.Close()
		cmd.Wait()
		WantEqual(t, fmt.Sprint("status of ", args), testpty.Status(cmd), 141)
		in.Close()
	}
}

func TestCtrlZWithNoShellPlaysOn(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("\x1a").awaitOutput(leaveScreen + enterScreen)
	p.send("a").see("Score 4").send("q").wantExit(0)
}

func TestTextThatComesWithCtrlZIsNotPlayed(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("\x1als\n").awaitOutput(leaveScreen + enterScreen)
	p.send("a").seeBoard(played(seed42, "j"))
}

func TestTheScreenIsRightWhateverModesWereLeftOn(t *testing.T) {
	want := newUser(t).play("--seed", "42").send("aq").wantExit(0).textBeforeLeaving()
	for name, codes := range map[string]string{
		"a scroll region": "\x1b[1;12r",
		"line drawing":    "\x1b(0",
		"shift out":       "\x0e",
		"insert":          "\x1b[4h",
		"new line":        "\x1b[20h",
		"keypad":          "\x1b=",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := openPTY(t, 80, 24)
			p.receive([]byte(codes))
			p.launch(newUser(t).command(Binary(), "--seed", "42", "--diff")).watch(Link{})
			wantUsual := func(when string) {
				shown := func() bool { return p.text() == want }
				Eventually(t, shown, func() string { return when + ":\n" + p.text() })
				WantEqual(t, "the keypad's mode "+when, p.screen.Modes[KeypadMode], false)
			}
			p.awaitOutput("2048").send("a")
			wantUsual("at the start")
			const ctrlL, ctrlZ = "\x0c", "\x1a"
			for _, key := range []string{ctrlL, ctrlZ} {
				p.receive([]byte(codes + "\x1b[Hstray"))
				p.send(key)
				wantUsual(fmt.Sprintf("after %q", key))
			}
		})
	}
}

func TestAKioskHasNoSignalKeys(t *testing.T) {
	for _, stty := range []string{"-isig", "susp undef quit undef"} {
		for option, moved := range map[string]string{"--no-save": "[2]", "--compat": "总分是：4"} {
			script := "stty " + stty + `; "$0" --seed 42 "$1"; echo "back in the shell"`
			p := onPTY(t, newUser(t).command("sh", "-mc", script, Binary(), option))
			p.awaitOutput("2048").send("\x1a\x1cj").awaitOutput(moved)
			p.master.Close()
		}
	}
}

func TestASizeOfZeroComesFromTheEnvironment(t *testing.T) {
	firstFrame := func(columns, rows int, env string) string {
		cmd := newUser(t, strings.Fields(env)...).command(Binary(), "--seed", "42")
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
			cmd := newUser(t, "TERM="+c.term).command(Binary(), c.option, "--seed", "42")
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
	raw := p.launch(newUser(t).command(Binary())).watch(Link{}).see("q quit").settings()
	WantEqual(t, "control flags", raw.Cflag, p.before.Cflag)
	WantEqual(t, "stripping of the parity bit", raw.Iflag&unix.ISTRIP, unix.ISTRIP)
}

func TestAHangUpIsNoError(t *testing.T) {
	wantNoError := func(what string, p *pty) {
		p.master.Close()
		if status := p.wait(); status != 0 && status != 129 {
			t.Errorf("%s: status %d, want 0 for the end of input, or 129", what, status)
		}
	}
	for _, trap := range []string{"", "trap '' HUP;"} {
		for _, args := range []string{"", "--compat", "--trace"} {
			script := trap + `exec "$0" ` + args
			p := onPTY(t, newUser(t).command("sh", "-c", script, Binary())).awaitRawMode()
			wantNoError(script, p)
		}
		script := trap + `exec "$0"`
		p := onPTY(t, newUser(t, overSSH).command("sh", "-c", script, Binary()))
		wantNoError(script+", with an answer due", p.loseAnswers().provoke("j"))
	}
}

func TestSignalEndsItThoughTheTerminalTakesNothing(t *testing.T) {
	p := newUser(t).play()
	p.flow(unix.TCOOFF)
	p.cmd.Process.Signal(unix.SIGTERM)
	p.cmd.Wait()
	WantEqual(t, "status", testpty.Status(p.cmd), 143)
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
		cmd := newUser(t).command(Binary(), strings.Fields(args)...)
		cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		Check(t, cmd.Start())
		out.Read(make([]byte, 1))
		cmd.Process.Signal(unix.SIGQUIT)
		cmd.Wait()
		WantEqual(t, "status of "+args, testpty.Status(cmd), 131)
	}
}

func TestCtrlCStopsAShellLoop(t *testing.T) {
	const loop = `for i in 1 2; do "$0" "$@"; echo went on; exit; done`
	for _, c := range []struct{ args, onceRunning string }{
		{"--compat", "chenxin"},
		{"--bench 100000 --effort 1", "games played"},
	} {
		shell := newUser(t).command(Need(t, "bash"), "-c", loop, Binary())
		shell.Args = append(shell.Args, strings.Fields(c.args)...)
		onPTY(t, shell).awaitOutput(c.onceRunning).send("\x03").wantExit(130)
	}
}

func TestCtrlCGives130InAContainer(t *testing.T) {
	asFirstProcess := func(args ...string) *exec.Cmd {
		cmd := newUser(t).command(Binary(), args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWPID}
		return cmd
	}
	if err := asFirstProcess("--version").Run(); err != nil {
		t.Skip("cannot make a namespace for processes:", err)
	}
	onPTY(t, asFirstProcess("--compat")).awaitOutput("chenxin").send("\x03").wantExit(130)
}

func TestASignalThatWasIgnoredStaysSo(t *testing.T) {
	cmd := newUser(t).command("sh", "-c", `trap '' HUP; exec "$0" --seed 42`, Binary())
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

// A busy machine can only make the wait longer, so it cannot fail this test.
func TestAResizeDoesNotEndTheWaitForTheRestOfAPaste(t *testing.T) {
	const gap = 50 * time.Millisecond
	p := newUser(t).play("--no-save")
	start := time.Now()
	p.send("qls")
	for time.Since(start) < gap/2 {
		p.cmd.Process.Signal(unix.SIGWINCH)
		time.Sleep(time.Millisecond)
	}
	p.wantExit(0)
	WantEqual(t, "it has waited", p.lastByte.Sub(start) >= gap, true)
}

func TestAFullNonBlockingOutputIsWaitedFor(t *testing.T) {
	reader, writer, err := os.Pipe()
	Check(t, err)
	defer reader.Close()
	defer writer.Close()
	cmd := newUser(t).command(Binary(), "--trace")
	cmd.Stdout = writer
	p := onPTY(t, cmd).awaitRawMode()
	if _, err := os.Stat("/proc/self/io"); err != nil {
		t.Skip("this kernel does not count writes:", err)
	}
	fd := int(writer.Fd())
	Check(t, unix.SetNonblock(fd, true))
	for err == nil {
		_, err = unix.Write(fd, []byte{0})
	}
	p.send("j")
	time.Sleep(100 * time.Millisecond) // in which a loop would try thousands of times
	if writes := p.procValue("io", "syscw"); writes > 10 {
		t.Errorf("got %d writes, want the game to wait for room", writes)
	}
}
