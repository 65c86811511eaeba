//go:build linux

package main

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A pty is a real pseudo-terminal with a program on it.
type pty struct {
	t             testing.TB
	master, slave *os.File
	cmd           *exec.Cmd
	before        unix.Termios

	mu     sync.Mutex
	raw    []byte
	fed    int
	screen *emulator
	closed chan struct{} // when the output has ended
}

func openPTY(t testing.TB, columns, rows int) *pty {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	p := &pty{t: t, master: master, screen: newEmulator(80, 24), closed: make(chan struct{})}
	p.onMaster(func(fd int) {
		check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
		n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
		check(t, err)
		p.slave, err = os.OpenFile("/dev/pts/"+strconv.Itoa(n), os.O_RDWR|unix.O_NOCTTY, 0)
		check(t, err)
		check(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)}))
	})
	t.Cleanup(func() { p.master.Close(); p.slave.Close() })
	p.before = p.settings()
	return p
}

// onMaster avoids File.Fd, after which Close would no longer end a Read.
func (p *pty) onMaster(use func(fd int)) {
	conn, err := p.master.SyscallConn()
	check(p.t, err)
	check(p.t, conn.Control(func(fd uintptr) { use(int(fd)) }))
}

func (p *pty) settings() (settings unix.Termios) {
	p.onMaster(func(fd int) {
		got, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		check(p.t, err)
		settings = *got
	})
	return settings
}

// launch starts cmd as sshd would, leading a session. No one reads it yet.
func (p *pty) launch(cmd *exec.Cmd) *pty {
	p.cmd, cmd.Stdin, cmd.Stderr = cmd, p.slave, p.slave
	if cmd.Stdout == nil {
		cmd.Stdout = p.slave
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	check(p.t, cmd.Start())
	p.slave.Close()
	p.t.Cleanup(func() { cmd.Process.Kill(); cmd.Wait() })
	return p
}

// watch reads the output, and rests after each read if the link is to be slow.
func (p *pty) watch(chunk int, rest time.Duration) *pty {
	go func() {
		defer close(p.closed)
		for buffer := make([]byte, chunk); ; time.Sleep(rest) {
			n, err := p.master.Read(buffer)
			p.mu.Lock()
			p.raw = append(p.raw, buffer[:n]...)
			p.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return p
}

func onPTY(t testing.TB, cmd *exec.Cmd) *pty { return openPTY(t, 80, 24).launch(cmd).watch(1<<16, 0) }

// play starts the game on a terminal and waits for its first frame.
func (u *user) play(args ...string) *pty {
	u.t.Helper()
	return onPTY(u.t, u.command(binary, args...)).see("q quit")
}

func (p *pty) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.raw)
}

func (p *pty) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screen.feed(p.raw[p.fed:])
	p.fed = len(p.raw)
	return p.screen.text()
}

func (p *pty) send(keys string) *pty {
	p.t.Helper()
	_, err := p.master.WriteString(keys)
	check(p.t, err)
	return p
}

func (p *pty) see(text string) *pty {
	p.t.Helper()
	eventually(p.t, func() bool { return strings.Contains(p.text(), text) }, func() string { return "no " + text + " in:\n" + p.text() })
	return p
}

// seeBoard waits for the screen to show a game's board and score.
func (p *pty) seeBoard(g *game) *pty {
	p.t.Helper()
	eventually(p.t, func() bool { return boardIn(p.text()) == g.board }, func() string { return "wrong board:\n" + p.text() })
	return p.see("Score " + decimal(g.score) + " ")
}

// boardIn reads the board off an 80x24 screen.
func boardIn(screen string) (b board) {
	rows := strings.Split(screen, "\n")
	for i := range b {
		row := padRight(rows[4+i/side*4], 80)
		b[i], _ = strconv.Atoi(strings.Trim(row[23+i%side*9:][:7], " []"))
	}
	return b
}

func (p *pty) awaitRawMode() *pty {
	eventually(p.t, func() bool { return p.settings().Lflag&unix.ECHO == 0 }, func() string { return "echo stays on" })
	return p
}

func (p *pty) wait() int {
	p.cmd.Wait()
	<-p.closed
	return statusOf(p.cmd)
}

func (p *pty) wantExit(status int) *pty {
	p.t.Helper()
	if got := p.wait(); got != status {
		p.t.Fatalf("status %d, want %d:\n%s", got, status, p.text())
	}
	if p.settings() != p.before {
		p.t.Error("the terminal's settings were not restored")
	}
	p.text()
	if m := p.screen.modes; m["?1049"] || m["?2004"] || !m["?25"] || p.screen.pen != (glyph{}) {
		p.t.Errorf("left the modes %v and the pen %v", m, p.screen.pen)
	}
	return p
}

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	for way, status := range map[any]int{
		"q": 0, "\x03": 0, "\x04": 0, "\x1c": 131, "\x1b[200~ny\x03": 0,
		unix.SIGINT: 130, unix.SIGTERM: 143, unix.SIGQUIT: 131, unix.SIGHUP: 129,
	} {
		p := newUser(t).play("--seed", "42").send("a").see("Score 4")
		if m := p.screen.modes; !m["?1049"] || !m["?2004"] || m["?25"] || p.settings().Lflag&unix.ISIG != 0 {
			t.Fatalf("plays in the modes %v", m)
		}
		if keys, ok := way.(string); ok {
			p.send(keys)
		} else {
			p.cmd.Process.Signal(way.(unix.Signal))
		}
		if out := p.wantExit(status).output(); !strings.HasSuffix(out, "\x1b[?1049lScore 4, largest tile 4, seed 42\r\n") {
			t.Errorf("%q: ends %q", way, out[len(out)-80:])
		}
	}
}

func TestPanicRestoresTheTerminal(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	for _, where := range []string{"loop", "solver"} {
		p := onPTY(t, newUser(t, "PANIC_IN="+where).command(self)).wantExit(2)
		wantText(t, p.output(), "\x1b[?1049h", "\x1b[?1049lpanic: ")
	}
}

func TestHangUpEndsIt(t *testing.T) {
	for _, trap := range []string{"", "trap '' HUP;"} {
		for _, args := range []string{"", "--compat", "--trace"} {
			p := onPTY(t, newUser(t).command("sh", "-c", trap+`exec "$0" `+args, binary)).awaitRawMode()
			p.master.Close()
			// It may notice the end of input, a failed write, the signal or the closed output first.
			if status := p.wait(); !slices.Contains([]int{0, 1, 129, 141}, status) {
				t.Errorf("%s %s: status %d", trap, args, status)
			}
		}
	}
}

func TestClosedPipeRestoresTheTerminal(t *testing.T) {
	cmd := newUser(t).command(binary)
	out, _ := cmd.StdoutPipe()
	p := onPTY(t, cmd).awaitRawMode()
	out.Close()
	p.wantExit(141)
}

func TestSignalEndsItThoughTheTerminalTakesNothing(t *testing.T) {
	p := newUser(t).play()
	tty, err := os.OpenFile("/proc/"+strconv.Itoa(p.cmd.Process.Pid)+"/fd/1", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer tty.Close()
	check(t, unix.IoctlSetInt(int(tty.Fd()), unix.TCXONC, unix.TCOOFF))
	p.cmd.Process.Signal(unix.SIGTERM)
	if p.cmd.Wait(); statusOf(p.cmd) != 143 || p.settings() != p.before {
		t.Errorf("status %d, settings %+v", statusOf(p.cmd), p.settings())
	}
}

func TestSignalRestoresTheScreenWhileTheDiskIsStuck(t *testing.T) {
	u := newUser(t)
	p := u.play()
	dir, err := os.Open(u.state(""))
	check(t, err)
	defer dir.Close()
	check(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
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
		check(t, cmd.Start())
		out.Read(make([]byte, 1))
		cmd.Process.Signal(unix.SIGQUIT)
		if cmd.Wait(); statusOf(cmd) != 131 {
			t.Errorf("%s: status %d", args, statusOf(cmd))
		}
	}
}

func TestCtrlZWithNoShellPlaysOn(t *testing.T) {
	newUser(t).play("--seed", "42").send("\x1aa").see("Score 4").send("q").wantExit(0)
}

func TestSizeZeroPlays(t *testing.T) {
	p := openPTY(t, 0, 0).launch(newUser(t).command(binary, "--seed", "42")).watch(4096, 0)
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
	p := newUser(t, "TERM=dumb").play("--seed", "42").send("aq").wantExit(0)
	if wantText(t, p.output(), "Score 4 +4", "+\r\n"); strings.Contains(p.output(), "\x1b") {
		t.Errorf("got %q", p.output())
	}
}

func TestHintAutoplayAndReplayOnScreen(t *testing.T) {
	u := newUser(t)
	u.play("--board", "2 4 2 4/4 2 4 2/2 4 2 4/. . . .").send("?").see("Hint: down")
	u.play("--seed", "1", "--effort", "1", "--diff", "--rules", "even", "--save", "game").send("p++++").see("Game over")
	g, err := parseGame("", readFile(t, u.home+"/game"), nil)
	if check(t, err); !g.board.dead() || !g.helped {
		t.Errorf("saved %v", g.board)
	}
	writeFile(t, u.home+"/short", readFile(t, "testdata/v1.game"))
	u.play("--replay", "short").see("Replay 7/7").seeBoard(played(seed42, "jjkluij")).
		send("aaa").seeBoard(played(seed42, "jjkl")).send("q").wantExit(0)
}

func TestKeysAreAnsweredDuringASearch(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--effort", "9").send("?").see("Thinking")
	p.send("a?s?d").seeBoard(played(seed42, "jkl")).send("?\x03").wantExit(0)
}

func TestAutoplaySlowsToASlowLink(t *testing.T) {
	p := openPTY(t, 80, 24).launch(newUser(t).command(binary, "--seed", "1", "--effort", "1")).watch(200, 10*time.Millisecond)
	p.see("q quit").send("p++++").see("speed 8").see("speed 7").send("a").see("q quit")
}

func TestInterruptedBenchSummarises(t *testing.T) {
	p := onPTY(t, newUser(t).command(binary, "--bench", "100000", "--effort", "1"))
	eventually(t, func() bool { return strings.Contains(p.output(), "3 of 100000 games") }, p.output)
	out := p.send("\x03").wantExit(130).output()
	games, _, _ := strings.Cut(out, "Games: ")
	wantText(t, out, "Games: "+decimal(strings.Count(games, "\n"))+"\r\nMean score: ")
}
