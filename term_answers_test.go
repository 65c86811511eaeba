//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// lendTTY runs in a real terminal, and leaves it to the test.
const lendTTY = `tty >tty.new; mv tty.new tty; exec sleep 120`

// A resizer changes the size of a real terminal's window.
type resizer func(tty *os.File, columns, rows int)

func startTmux(u *user) resizer {
	Need(u.t, "tmux")
	p := pane{u}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", lendTTY)
	u.t.Cleanup(func() { p.tmux("kill-server") })
	return func(_ *os.File, columns, rows int) { p.resize(columns, rows) }
}

// startScreen runs it on a terminal of the test's, whose size its window follows.
func startScreen(u *user) resizer {
	needAccount(u.t)
	u.env = append(u.env, "SCREENDIR=sockets") // a whole path may be too long for a socket
	screen := u.command(Need(u.t, "screen"), "-c", "/dev/null", "sh", "-c", lendTTY)
	outer := onPTY(u.t, screen)
	u.t.Cleanup(func() { u.command("screen", "-X", "quit").Run() })
	return func(_ *os.File, columns, rows int) { outer.setSize(columns, rows) }
}

func startXterm(u *user) resizer {
	xterm, xvfb := Need(u.t, "xterm"), Need(u.t, "Xvfb")
	server := u.command(xvfb, "-displayfd", "1", "-nolisten", "tcp")
	saysDisplay, err := server.StdoutPipe()
	Check(u.t, err)
	u.start(server)
	var display int
	if _, err := fmt.Fscan(saysDisplay, &display); err != nil {
		u.t.Skip("Xvfb does not start here:", err)
	}
	u.env = append(u.env, "DISPLAY=:"+decimal(display))
	u.start(u.command(xterm, "-xrm", "*allowWindowOps: true", "-e", "sh", "-c", lendTTY))
	const setSize = "\x1b[8;%d;%dt"
	return func(tty *os.File, columns, rows int) { fmt.Fprintf(tty, setSize, rows, columns) }
}

// borrowTTY opens the terminal that lendTTY runs on, in raw mode.
func borrowTTY(u *user) *os.File {
	name := func() string {
		text, _ := os.ReadFile(u.home + "/tty")
		return strings.TrimSpace(string(text))
	}
	AwaitText(u.t, name, "/dev/")
	tty, err := os.OpenFile(name(), os.O_RDWR|unix.O_NOCTTY, 0)
	Check(u.t, err)
	u.t.Cleanup(func() { tty.Close() })
	_, err = term.MakeRaw(int(tty.Fd()))
	Check(u.t, err)
	return tty
}

// A relay stands where ssh would, between a program's pty and a real terminal.
type relay struct {
	*pty
	tty     *os.File
	answers atomic.Value // all that the terminal has sent, as a string
}

func startRelay(p *pty, tty *os.File) *relay {
	r := &relay{pty: p, tty: tty}
	r.answers.Store("")
	p.mute.Store(true) // the emulator only looks on
	go Link{}.Carry(p.master, func(data []byte) {
		p.receive(data)
		tty.Write(data)
	})
	go Link{}.Carry(tty, func(data []byte) {
		p.master.Write(data)
		r.answers.Store(r.answers.Load().(string) + string(data))
	})
	return r
}

// resize passes the new size on, once the real terminal has it.
func (r *relay) resize(resizeWindow resizer, columns, rows int) {
	resizeWindow(r.tty, columns, rows)
	size := func() string { return fmt.Sprint(term.GetSize(int(r.tty.Fd()))) }
	AwaitText(r.t, size, fmt.Sprint(columns, rows, nil))
	asked := r.queries()
	r.setSize(columns, rows)
	r.awaitQueries(asked + 1)
}

var (
	queryPattern  = regexp.MustCompile(`\x1b\[2;(\d+)H\x1b\[6n`)
	answerPattern = regexp.MustCompile(`\x1b\[[12];(\d+)R`)
)

// wantAnswers asks for a round of frames, and wants each query's number back.
func (r *relay) wantAnswers() {
	numbers := func(pattern *regexp.Regexp, text string) (list string) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			list += match[1] + " "
		}
		return list
	}
	asked := func() string { return numbers(queryPattern, r.output()) }
	answered := func() string { return numbers(answerPattern, r.answers.Load().(string)) }
	for range queryNumbers + 1 {
		r.provoke("\x0c")
		Eventually(r.t, func() bool { return answered() == asked() }, func() string {
			return "asked " + asked() + "\nheard " + answered()
		})
	}
}

func TestRealTerminalsAnswer(t *testing.T) {
	// cat takes down what the game has left for the shell, at the suspend and at the end.
	const script = `"$0" --seed 42; echo sto''pped; cat >typed; fg; echo ba''ck; cat >>typed`
	for name, start := range map[string]func(*user) resizer{
		"xterm": startXterm, "tmux": startTmux, "screen": startScreen,
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, overSSH)
			resizeWindow := start(u)
			tty := borrowTTY(u)
			r := startRelay(openPTY(t, 80, 24).launch(u.command("sh", "-mc", script, binary)), tty)
			r.awaitStart()
			r.wantAnswers()
			for _, size := range [][2]int{{40, 12}, {10, 5}, {80, 1}, {80, 24}} {
				r.resize(resizeWindow, size[0], size[1])
				r.wantAnswers()
			}

			r.send("p++++").see("speed 8").send("\x1a").awaitOutput("stopped")
			r.provoke("one\n\x04")
			r.wantAnswers()
			r.send("q").awaitOutput("back").send("two\n\x04").cmd.Wait()
			WantFile(t, u.home+"/typed", "one\ntwo\n")
		})
	}
}
