//go:build linux

// A pseudo-terminal with a program on it, and an emulator that shows its screen.

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
	"2048/internal/testpty"
)

// What the game sends to ask where the cursor is, to start a full frame, and to take and
// leave the screen.
const (
	askPosition = "\x1b[6n"
	startFrame  = "\x1b[H\x1b[m"
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[r\x1b[4l\x1b(B\x0f\x1b>\x1b[m\x1b[H\x1b[J"
	leaveScreen = "\x1b[m\x1b[999;1H\x1b[K\x1b[?2004l\x1b[?25h\x1b[?1049l"
)

// A pty is a real pseudo-terminal with a program on it.
type pty struct {
	t             testing.TB
	master, slave *os.File
	keyboard      io.Writer
	cmd           *exec.Cmd
	before        unix.Termios
	mute          atomic.Bool // its answers are lost

	mu       sync.Mutex
	raw      []byte    // all the output so far
	lastByte time.Time // when the last of it came
	screen   *Emulator
	fed      int           // how much of raw the screen has had
	closed   chan struct{} // when the output has ended
}

func openPTY(t testing.TB, columns, rows int) *pty {
	master, slave, err := testpty.Open()
	Check(t, err)
	p := &pty{t: t, master: master, slave: slave, keyboard: master, closed: make(chan struct{})}
	p.screen = NewEmulator(cmp.Or(columns, 80), cmp.Or(rows, 24))
	t.Cleanup(func() { p.master.Close(); p.slave.Close() })
	p.setSize(columns, rows)
	p.before = p.settings()
	return p
}

// setSize does not tell the emulator.
func (p *pty) setSize(columns, rows int) { Check(p.t, testpty.SetSize(p.master, columns, rows)) }

// stty changes the settings that a program will start with.
func (p *pty) stty(change func(*unix.Termios)) *pty {
	change(&p.before)
	p.onMaster(func(fd int) { Check(p.t, unix.IoctlSetTermios(fd, unix.TCSETS, &p.before)) })
	return p
}

func (p *pty) onMaster(use func(fd int)) {
	Check(p.t, testpty.Control(p.master, func(fd int) error {
		use(fd)
		return nil
	}))
}

func (p *pty) settings() (settings unix.Termios) {
	p.onMaster(func(fd int) {
		got, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		Check(p.t, err)
		settings = *got
	})
	return settings
}

// launch starts cmd as sshd would, leading a session. No one reads it yet.
func (p *pty) launch(cmd *exec.Cmd) *pty {
	p.cmd = cmd
	cmd.Stdin, cmd.Stderr = p.slave, p.slave
	if cmd.Stdout == nil {
		cmd.Stdout = p.slave
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	Check(p.t, cmd.Start())
	p.slave.Close()
	p.t.Cleanup(func() { cmd.Process.Kill(); cmd.Wait() })
	return p
}

// watch puts a terminal at the far end of a link. It answers queries.
func (p *pty) watch(l Link) *pty {
	if l != (Link{}) {
		typed, keyboard := io.Pipe()
		p.keyboard = keyboard
		p.t.Cleanup(func() { keyboard.Close() })
		go l.Upward().Carry(typed, func(data []byte) { p.master.Write(data) })
	}
	go func() {
		defer close(p.closed)
		l.Carry(p.master, p.receive)
	}()
	return p
}

func (p *pty) receive(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	unsearched := max(0, len(p.raw)-len(askPosition)+1)
	p.raw = append(p.raw, data...)
	p.lastByte = time.Now()
	if !bytes.Contains(p.raw[unsearched:], []byte(askPosition)) {
		return
	}
	p.updateScreen()
	if answers := p.screen.TakeAnswers(); !p.mute.Load() {
		io.WriteString(p.keyboard, strings.Join(answers, ""))
	}
}

// updateScreen runs only on demand, so that a test can look at a screen that holds still.
func (p *pty) updateScreen() {
	p.screen.Feed(p.raw[p.fed:])
	p.fed = len(p.raw)
}

func onPTY(t testing.TB, cmd *exec.Cmd) *pty {
	return openPTY(t, 80, 24).launch(cmd).watch(Link{})
}

// play starts the game on a terminal and waits for its first frame.
func (u *user) play(args ...string) *pty {
	u.t.Helper()
	return onPTY(u.t, u.command(Binary(), args...)).see("q quit")
}

func (p *pty) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.raw)
}

func (p *pty) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.updateScreen()
	return p.screen.Text()
}

// textBeforeLeaving is what an 80x24 window showed as the game left the full screen.
func (p *pty) textBeforeLeaving() string {
	p.t.Helper()
	whilePlaying, _, left := strings.Cut(p.output(), leaveScreen)
	WantEqual(p.t, "it has left the full screen", left, true)
	screen := NewEmulator(80, 24)
	screen.Feed([]byte(whilePlaying))
	return screen.Text()
}

func (p *pty) send(keys string) *pty {
	p.t.Helper()
	_, err := io.WriteString(p.keyboard, keys)
	Check(p.t, err)
	return p
}

// see waits for the screen to show some text.
func (p *pty) see(text string) *pty {
	p.t.Helper()
	AwaitText(p.t, p.text, text)
	return p
}

// seeNo waits for some text to have left the screen.
func (p *pty) seeNo(text string) *pty {
	p.t.Helper()
	Eventually(p.t, func() bool { return !strings.Contains(p.text(), text) }, p.text)
	return p
}

// awaitOutput waits for some text to have been sent, whatever came after it.
func (p *pty) awaitOutput(text string) *pty {
	p.t.Helper()
	AwaitText(p.t, p.output, text)
	return p
}

// seeBoard waits for the screen to show a game's board and score.
func (p *pty) seeBoard(g game) *pty {
	p.t.Helper()
	awaitBoard(p.t, p.text, g.board)
	return p.see("Score " + strconv.Itoa(g.score) + " ")
}

func awaitBoard(t testing.TB, screen func() string, want board) {
	t.Helper()
	shown := func() bool { return BoardIn(screen()) == want }
	problem := func() string { return fmt.Sprintf("no board %v in:\n%s", want, screen()) }
	Eventually(t, shown, problem)
}

func (p *pty) awaitRawMode() *pty {
	echoIsOff := func() bool { return p.settings().Lflag&unix.ECHO == 0 }
	Eventually(p.t, echoIsOff, func() string { return "echo stays on" })
	return p
}

// wait returns the program's status, once all its output is in.
func (p *pty) wait() int {
	p.cmd.Wait()
	<-p.closed
	return testpty.Status(p.cmd)
}

// wantExit also wants the terminal left as it was found.
func (p *pty) wantExit(status int) *pty {
	p.t.Helper()
	if got := p.wait(); got != status {
		p.t.Fatalf("status %d, want %d:\n%s", got, status, p.text())
	}
	if p.settings() != p.before {
		p.t.Errorf("left the settings %+v, want %+v", p.settings(), p.before)
	}
	p.text() // brings the screen up to date
	modes := p.screen.Modes
	if modes[AlternateScreenMode] || modes[PasteMode] || !modes[CursorMode] {
		p.t.Errorf("left the modes %v", modes)
	}
	if p.screen.Pen != (Glyph{}) {
		p.t.Errorf("left the pen %v", p.screen.Pen)
	}
	return p
}

// procValue reads a field of a file in /proc/PID.
func (p *pty) procValue(file, field string) int {
	text := ReadFile(p.t, "/proc/"+strconv.Itoa(p.cmd.Process.Pid)+"/"+file)
	n, _ := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(text)[1])
	return n
}

// typeEvery types keys with a pause before each.
func (p *pty) typeEvery(pause time.Duration, keys string) *pty {
	for _, k := range keys {
		time.Sleep(pause)
		p.send(string(k))
	}
	return p
}

// flow stops or restarts the terminal's output, with TCOOFF or TCOON.
func (p *pty) flow(action int) {
	itsOutput := "/proc/" + strconv.Itoa(p.cmd.Process.Pid) + "/fd/1"
	tty, err := os.OpenFile(itsOutput, os.O_RDWR|unix.O_NOCTTY, 0)
	Check(p.t, err)
	defer tty.Close()
	Check(p.t, unix.IoctlSetInt(int(tty.Fd()), unix.TCXONC, action))
}

func (p *pty) hasEnded() bool {
	select {
	case <-p.closed:
		return true
	default:
		return false
	}
}
