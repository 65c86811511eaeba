package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// patience only bounds a test that would otherwise hang.
const patience = 30 * time.Second

// binary is the program, built as a user would build it.
var binary string

func TestMain(m *testing.M) {
	if role := os.Getenv("TEST_ROLE"); role != "" {
		exit(roles[role]())
	}
	// Children would inherit a signal that nohup or a shell has left ignored.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	syscall.Umask(0o022)
	dir, err := os.MkdirTemp("", "2048-test")
	if err == nil {
		binary = filepath.Join(dir, "2048")
		err = build(".", binary)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// roles let the test binary stand in for a game that the real one cannot be made to be.
var roles = map[string]func() error{}

func (u *user) inRole(role string) *exec.Cmd {
	self, err := os.Executable()
	check(u.t, err)
	cmd := u.command(self)
	cmd.Env = append(slices.Clip(u.env), "TEST_ROLE="+role)
	return cmd
}

func build(source, output string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -buildid=", "-o", output, ".")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %v\n%s", err, out)
	}
	return nil
}

// makeBuild returns the release build, which is the one that ships, for a processor.
func makeBuild(t testing.TB, arch string) string {
	program := filepath.Join(t.TempDir(), "2048")
	if out, err := exec.Command(need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+program).CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, out)
	}
	return program
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// need returns the path of a program, or skips the test.
func need(t testing.TB, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", program)
	return ""
}

func eventually(t testing.TB, holds func() bool, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(problem())
		}
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.600s\nwant %.600s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func wantFile(t testing.TB, path, want string) {
	t.Helper()
	wantEqual(t, path, readFile(t, path), want)
}

// Games.

var original, standard = ruleSets[0], ruleSets[1]

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

var testTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

func canMove(b board, d direction) bool {
	_, changed := b.move(d)
	return changed
}

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if key(c) == keyHint {
			g.markHelped()
		}
		g.press(key(c))
	}
	return g
}

// randomKeys picks n bytes from an alphabet.
func randomKeys(r *rand.Rand, alphabet string, n int) string {
	keys := make([]byte, n)
	for i := range keys {
		keys[i] = alphabet[r.Intn(len(alphabet))]
	}
	return string(keys)
}

// playableKeys returns up to n keys of an alphabet, each of which changes the board.
func playableKeys(s setup, r *rand.Rand, alphabet string, n int) string {
	var keys []byte
	for g := newGame(s); len(keys) < n && (!g.board.dead() || strings.Contains(alphabet, "u")); {
		if c := alphabet[r.Intn(len(alphabet))]; g.press(key(c)) {
			keys = append(keys, c)
		}
	}
	return string(keys)
}

func samePosition(a, b *game) bool {
	return a.setup == b.setup && a.board == b.board && a.score == b.score && a.random == b.random &&
		len(a.history) == len(b.history) && a.helped == b.helped
}

// Users, and the program on pipes.

// A user has a home of their own, and nothing of the tester's environment.
type user struct {
	t    testing.TB
	home string
	env  []string
}

func newUser(t testing.TB, env ...string) *user {
	home := t.TempDir()
	return &user{t, home, append([]string{"HOME=" + home, "TERM=xterm-256color", "PATH=" + os.Getenv("PATH")}, env...)}
}

func (u *user) state(name string) string { return filepath.Join(u.home, ".local/state/2048", name) }

// plant gives the user a game of seed 42 to resume.
func (u *user) plant(moves string) string {
	return writeFile(u.t, u.state("original.game"), header42+moves)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = u.env, u.home
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

// statusOf gives a status as a shell would.
func statusOf(cmd *exec.Cmd) int {
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

func pipeThrough(t testing.TB, cmd *exec.Cmd, input string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), statusOf(cmd)}
}

// pipe runs the program with no terminal.
func (u *user) pipe(input string, args ...string) outcome {
	u.t.Helper()
	return pipeThrough(u.t, u.command(binary, args...), input)
}

// The program on a terminal.

// A link is the way between a terminal and the program. Like sshd, it takes any
// amount without pushing back. Its zero value has no delay.
type link struct {
	bitsPerSecond int
	roundTrip     time.Duration
}

// carry delivers what it reads, when the link would, until the reader ends.
func (l link) carry(from io.Reader, deliver func([]byte)) {
	type packet struct {
		data    []byte
		arrival time.Time
	}
	packets := make(chan packet, 1<<14)
	go func() {
		defer close(packets)
		var free time.Time
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if now := time.Now(); free.Before(now) {
				free = now
			}
			if l.bitsPerSecond > 0 {
				free = free.Add(time.Duration(10*n) * time.Second / time.Duration(l.bitsPerSecond)) // ten bits a byte
			}
			if n > 0 {
				packets <- packet{slices.Clone(buffer[:n]), free.Add(l.roundTrip / 2)}
			}
			if err != nil {
				return
			}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.arrival))
		deliver(p.data)
	}
}

// A pty is a real pseudo-terminal with a program on it.
type pty struct {
	t             testing.TB
	master, slave *os.File
	keyboard      io.Writer
	cmd           *exec.Cmd
	before        unix.Termios
	mute          atomic.Bool // it answers no status query

	mu       sync.Mutex
	raw      []byte
	lastByte time.Time
	fed      int
	screen   *emulator
	closed   chan struct{} // when the output has ended
}

func openPTY(t testing.TB, columns, rows int) *pty {
	if runtime.GOOS != "linux" {
		t.Skip("the tests open terminals in Linux's way")
	}
	const unlock, getNumber = 0x40045431, 0x80045430 // TIOCSPTLCK and TIOCGPTN, which other systems do not name
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	p := &pty{t: t, master: master, keyboard: master, closed: make(chan struct{})}
	p.screen = newEmulator(cmp.Or(columns, 80), cmp.Or(rows, 24))
	p.onMaster(func(fd int) {
		check(t, unix.IoctlSetPointerInt(fd, unlock, 0))
		n, err := unix.IoctlGetInt(fd, getNumber)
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
		got, err := unix.IoctlGetTermios(fd, getTermios)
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

// watch puts a terminal at the far end of a link. It answers status queries.
func (p *pty) watch(l link) *pty {
	if l != (link{}) {
		typed, keyboard := io.Pipe()
		p.keyboard = keyboard
		p.t.Cleanup(func() { keyboard.Close() })
		go l.carry(typed, func(data []byte) { p.master.Write(data) })
	}
	go func() {
		defer close(p.closed)
		l.carry(p.master, func(data []byte) {
			p.mu.Lock()
			defer p.mu.Unlock()
			unseen := max(0, len(p.raw)-len(statusQuery)+1)
			p.raw, p.lastByte = append(p.raw, data...), time.Now()
			if queries := bytes.Count(p.raw[unseen:], []byte(statusQuery)); queries > 0 && !p.mute.Load() {
				io.WriteString(p.keyboard, strings.Repeat("\x1b[0n", queries))
			}
		})
	}()
	return p
}

func onPTY(t testing.TB, cmd *exec.Cmd) *pty { return openPTY(t, 80, 24).launch(cmd).watch(link{}) }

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
	_, err := io.WriteString(p.keyboard, keys)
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
	eventually(p.t, func() bool { return boardIn(p.text()) == g.board }, func() string { return fmt.Sprintf("want the board %v in:\n%s", g.board, p.text()) })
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
		p.t.Errorf("left the settings %+v, want %+v", p.settings(), p.before)
	}
	p.text()
	if m := p.screen.modes; m["?1049"] || m["?2004"] || !m["?25"] || p.screen.pen != (glyph{}) {
		p.t.Errorf("left the modes %v and the pen %v", m, p.screen.pen)
	}
	return p
}

// procValue reads a field of a file in /proc/PID.
func (p *pty) procValue(file, field string) int {
	text := readFile(p.t, "/proc/"+strconv.Itoa(p.cmd.Process.Pid)+"/"+file)
	n, _ := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(text)[1])
	return n
}
