//go:build linux

// The game in real terminals: tmux, GNU screen, Vim and xterm.

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	. "2048/internal/testkit"
)

// A pane is an interactive shell in a tmux server of its own.
type pane struct{ *user }

func openPane(t *testing.T) pane {
	p := pane{newUser(t, "PS1=ready> ", "LANG=C.UTF-8", "HISTFILE=", "GAME="+Binary())}
	shell := Need(t, "bash") + " --norc --noprofile"
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "exec "+shell)
	t.Cleanup(func() { p.tmux("kill-server") })
	return p.enter("PS1='ready> '; clear").see("ready>")
}

func (u *user) tmuxCommand(args ...string) *exec.Cmd {
	const socket = "socket" // in the home, whose whole path may be too long for one
	cmd := u.command(Need(u.t, "tmux"), "-f", "/dev/null", "-S", socket)
	cmd.Args = append(cmd.Args, args...)
	return cmd
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	got := pipeThrough(p.t, p.tmuxCommand(args...), "")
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
	p.tmux("resize-window", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows))
	return p
}

func (p pane) text() string { return p.tmux("capture-pane", "-p") }

func (p pane) see(text string) pane {
	p.t.Helper()
	AwaitText(p.t, p.text, text)
	return p
}

func (p pane) seeBoard(g game) pane {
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

		p.keys("n").see("New game?").keys("Escape").seeExactly(playing)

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

// seeInScreen waits for a pattern in GNU screen's history, and returns all of that, with
// the window at its end.
func (u *user) seeInScreen(pattern string) (history string) {
	u.t.Helper()
	shown := func() bool {
		text, _ := os.ReadFile(u.home + "/history") // screen writes it in its own time
		history = string(text)
		u.command("screen", "-X", "hardcopy", "-h", "history").Run()
		return regexp.MustCompile(pattern).MatchString(history)
	}
	Eventually(u.t, shown, func() string { return "no " + pattern + " in:\n" + history })
	return history
}

// historyAt waits for the game to be in the middle of a window of GNU screen's, of 80x24 or
// more, and returns the lines above that window.
func (u *user) historyAt(columns, rows int) string {
	u.t.Helper()
	const lastLine, mostRowsAbove = `\? hint  p auto  t scores  q quit`, 12
	indent, rowsBelow := 24+(columns-80)/2, rows-23-min((rows-24)/2, mostRowsAbove)
	all := u.seeInScreen(fmt.Sprintf(`\n {%d}%s\n\n{%d}$`, indent, lastLine, rowsBelow))
	lines := strings.SplitAfter(all, "\n")
	aboveWindow := strings.Join(lines[:len(lines)-1-rows], "")
	return strings.TrimLeft(aboveWindow, "\n") // screen pads the history's far end
}

// seq returns what that command prints.
func seq(first, last int) string {
	var lines strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintln(&lines, n)
	}
	return lines.String()
}

// By default GNU screen has no alternate screen, so the game draws in the shell's window.
func TestTheShellsLinesStayInTheHistoryOfGNUScreen(t *testing.T) {
	const script = `set -m; seq 1000 1040; "$GAME" --seed 42; seq 2000 2040; fg; exec sleep 120`
	const ctrlL, ctrlZ = "\x0c", "\x1a"
	u := newUser(t, "GAME="+Binary())
	outer := u.inScreen(script)
	u.seeInScreen("q quit")
	outer.send("j")
	u.seeInScreen("Score 4 ")
	outer.send(ctrlL + "n")
	u.seeInScreen("New game")
	outer.send("n")
	u.seeInScreen("q quit")
	outer.send(ctrlZ)
	u.seeInScreen("(?s)2000.*q quit")
	outer.send("q")
	history := u.seeInScreen("largest tile")

	WantText(t, history, seq(1000, 1040), seq(2000, 2040))
	WantEqual(t, "boards, left at Ctrl-Z and at q", strings.Count(history, "Score 4 "), 2)
}

func TestAScrollRegionCostsGNUScreenNoLines(t *testing.T) {
	const script = `seq 1000 1299; printf '\033[5;15r\033[24H'; exec "$GAME" --no-save`
	u := newUser(t, "GAME="+Binary())
	u.inScreen(script)
	WantText(t, u.seeInScreen("q quit"), seq(1000, 1299))
}

// GNU screen fills the new rows of a window with lines out of its history.
func TestGrowingCostsGNUScreenNoLines(t *testing.T) {
	const script = `seq 1000 1299; exec "$GAME" --no-save`
	for name, heights := range map[string][]int{
		"at once": {48},
		"dragged": {26, 28, 30, 32, 34, 36, 38, 40},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, "GAME="+Binary())
			outer := u.inScreen(script)
			before := u.historyAt(80, 24)
			WantText(t, before, seq(1000, 1299))
			for _, height := range heights {
				outer.setSize(80, height)
				after := u.historyAt(80, height)
				WantEqual(t, fmt.Sprint("the history at ", height, " rows"), after, before)
			}
		})
	}
}

// GNU screen wraps the board's rows when it narrows. When it widens it joins them, and fills
// the freed rows out of its history.
func TestNarrowingCostsGNUScreenNoLines(t *testing.T) {
	const script, mostLinesAdded = `seq 1000 1299; exec "$GAME" --no-save`, 120
	var dragged [][2]int
	for _, step := range []int{8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8} {
		dragged = append(dragged, [2]int{80 + 10*step, 26 + 3*step})
	}
	for name, sizes := range map[string][][2]int{
		"switched":  slices.Repeat([][2]int{{160, 50}, {80, 24}}, 5),
		"halved":    {{200, 50}, {100, 50}, {200, 50}},
		"narrowed":  {{200, 24}, {100, 24}},
		"wandering": {{100, 24}, {200, 24}, {100, 30}, {80, 24}},
		"dragged":   dragged,
	} {
		for _, setting := range []string{"SSH_CONNECTION=", overSSH, "NO_COLOR=1"} {
			t.Run(name+" with "+setting, func(t *testing.T) {
				u := newUser(t, "GAME="+Binary(), setting)
				outer := u.inScreen(script)
				before := u.historyAt(80, 24)
				after := before
				for _, size := range sizes {
					outer.setSize(size[0], size[1])
					after = u.historyAt(size[0], size[1])
				}
				WantText(t, after, seq(1000, 1299))
				added := strings.Count(after, "\n") - strings.Count(before, "\n")
				if added > mostLinesAdded {
					t.Errorf("%d lines were added, want at most %d", added, mostLinesAdded)
				}
			})
		}
	}
}

// Unless its locale is installed, GNU screen takes some bytes of Chinese for the start of a
// control string, and hides what follows.
func TestAChineseLocaleDoesNotFreezeGNUScreen(t *testing.T) {
	const script = `"$GAME"; "$GAME" --scores; "$GAME" --replay f; echo the shell; exec sleep 120`
	const keys = "jkllij"
	for _, setting := range []string{"SSH_CONNECTION=", overSSH} {
		t.Run(setting, func(t *testing.T) {
			u := newUser(t, "GAME="+Binary(), "LANG=zh_CN.UTF-8", setting)
			u.plant("")
			WriteFile(t, u.home+"/f", header42+"j")
			outer := u.inScreen(script)
			window := func() string {
				lines := slices.Collect(strings.Lines(u.seeInScreen("q quit")))
				return strings.Join(lines[max(len(lines)-24, 0):], "")
			}
			awaitBoard(t, window, played(seed42, "").board)
			for i := range keys {
				outer.send(keys[i : i+1])
				awaitBoard(t, window, played(seed42, keys[:i+1]).board)
			}
			outer.send("q")
			u.seeInScreen("(?s)largest tile.*Rules +Score.*Replay 1/1")
			outer.send("q")
			u.seeInScreen("seed 42\nthe shell\n")
		})
	}
}

func TestGNUScreenGetsEnglishOnlyOnItsTerminal(t *testing.T) {
	u := newUser(t, "LANG=zh_CN.UTF-8", "STY=1.a")
	u.play().see("Score 0")
	onPTY(t, u.command(Binary(), "--no-save", "--lang", "zh")).see("得分 0")
	onPTY(t, u.command("sh", "-c", `printf q | "$0"`, Binary())).awaitOutput("Score 0")
	onPTY(t, u.command("sh", "-c", `"$0" --scores | cat`, Binary())).awaitOutput("还没有成绩")
	WantText(t, u.pipe("").stdout, "得分 0")

	inTmux := newUser(t, "LANG=zh_CN.UTF-8", "TERM=screen", "TMUX=/s")
	onPTY(t, inTmux.command(Binary())).see("得分 0")
}

// If xterm shrinks with its cursor at the top, it drops the shell's last lines.
func TestOnlyTmuxAndGNUScreenGetTheCursorBackAtTheTop(t *testing.T) {
	const cursorHome = "\x1b[H"
	for name, want := range map[string]bool{"screen": true, "tmux": true, "xterm": false} {
		for _, setting := range []string{"SSH_CONNECTION=", overSSH, "NO_COLOR=1"} {
			p := newUser(t, "TERM="+name, setting).play("--seed", "42")
			p.send("j").see("Score 4 ").send("q").wantExit(0)
			atTheTop := strings.Contains(p.output(), cursorHome+leaveScreen)
			WantEqual(t, name+" with "+setting, atTheTop, want)
		}
	}
}

// inTmux runs a script in tmux, on a terminal of the test's.
func (u *user) inTmux(script string) *pty {
	const withStatusLine = 25 // rows
	outer := openPTY(u.t, 80, withStatusLine).launch(u.tmuxCommand("new-session", script))
	u.t.Cleanup(func() { u.tmuxCommand("kill-server").Run() })
	return outer.watch(Link{})
}

// notForTheEmulator matches what tmux and GNU screen send that draws nothing.
var notForTheEmulator = regexp.MustCompile(`\x1b(\[[!>?][^@-~]*.|\][^\a\x1b]*(\a|\x1b\\))`)

// cellsOfBoard waits for tmux or GNU screen to draw a board on this terminal.
func (p *pty) cellsOfBoard(want board) [][]Glyph {
	var e *Emulator
	text := func() string {
		e = NewEmulator(80, 25)
		e.Feed([]byte(notForTheEmulator.ReplaceAllString(p.output(), "")))
		return e.Text()
	}
	AwaitText(p.t, text, "q quit")
	awaitBoard(p.t, text, want)
	return e.Cells
}

// basicBackground names a background among 8 colours, be it bright or not.
func basicBackground(t *testing.T, g Glyph) string {
	t.Helper()
	names := strings.Fields("black red green yellow blue magenta cyan white")
	if !regexp.MustCompile(`^(4|10)[0-7]$`).MatchString(g.BG) {
		t.Fatalf("got the background %q, want one of 8", g.BG)
	}
	return names[g.BG[len(g.BG)-1]-'0']
}

// PuTTY says that it is xterm, which promises only 8 colours.
func TestTilesAreLegibleWhenCutDownTo8Colors(t *testing.T) {
	for name, start := range map[string]func(*user, string) *pty{
		"tmux": (*user).inTmux,
		"GNU screen, and then ssh": func(u *user, script string) *pty {
			return u.inScreen("unset STY; TERM=screen; " + script)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var backgrounds []string // by rank
			for _, b := range []board{
				{2, 4, 8, 16, 32, 64, 128, 256, 512},
				{1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072},
			} {
				u := newUser(t, "TERM=xterm", "GAME="+Binary(), "BOARD="+fmt.Sprint(b))
				screen := start(u, `exec "$GAME" --board "$BOARD"`).cellsOfBoard(b)
				centre := func(cell int) Glyph { return screen[4+cell/4*4][26+cell%4*9] }
				for cell := range slices.Index(b[:], 0) {
					digit := centre(cell)
					background := basicBackground(t, digit)
					tooDark := slices.Contains([]string{"black", "red", "blue"}, background)
					if digit.FG != "30" || digit.Bold || tooDark {
						t.Errorf("%d is %+v, want plain black on a light colour", b[cell], digit)
					}
					if slices.Contains(backgrounds[max(len(backgrounds)-3, 0):], background) {
						t.Errorf("%d is %s, as is one of the three before it", b[cell], background)
					}
					backgrounds = append(backgrounds, background)
				}
				WantEqual(t, "an empty cell", basicBackground(t, centre(15)), "black")
				WantEqual(t, "the panel", basicBackground(t, screen[18][53]), "blue")
			}
		})
	}
}

// Vim's terminal says that it is xterm, but drops the colours that Vim lacks.
func TestTilesAreDrawnInVimsTerminal(t *testing.T) {
	features, err := exec.Command(Need(t, "vim"), "--version").Output()
	if err != nil || !strings.Contains(string(features), "+terminal") {
		t.Skip("this Vim has no terminal")
	}
	const oneOf8, oneOf256 = `\[4[1-7]m +2 `, `\[48;5;\d+m +2 ` // as the background of a 2
	digitColors := regexp.MustCompile(`\x1b\[(1|3[\d;]+)m`)
	for settings, want := range map[string]string{
		"TERM=xterm":                     oneOf8,
		"TERM=xterm COLORTERM=truecolor": oneOf8,
		"TERM=linux":                     oneOf8,
		"TERM=xterm-256color":            oneOf256,
	} {
		// The last two do what the profiles of some shells do.
		for _, env := range []string{"", "env -u COLORS", "env COLORS=/etc/DIR_COLORS"} {
			vim := ` vim --clean -c "terminal ++curwin ` + env + ` $GAME --seed 42"`
			p := openPane(t).enter("unset TMUX; " + settings + vim).see("q quit")
			inColor := p.tmux("capture-pane", "-pe")
			if !regexp.MustCompile(want).MatchString(digitColors.ReplaceAllString(inColor, "")) {
				t.Errorf("%s %s: no %s in %q", settings, env, want, inColor)
			}
		}
	}
}

// lendTTY runs in a real terminal, and leaves it to the test.
const lendTTY = `tty >tty.new; mv tty.new tty; exec sleep 120`

// A resizer changes the size of a real terminal's window.
type resizer func(tty *os.File, columns, rows int)

func startTmux(u *user) resizer {
	p := pane{u}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", lendTTY)
	u.t.Cleanup(func() { p.tmux("kill-server") })
	return func(_ *os.File, columns, rows int) { p.resize(columns, rows) }
}

// inScreen runs a script in GNU screen, on a terminal of the test's.
func (u *user) inScreen(script string) *pty {
	if needAccount(u.t) == "nobody" {
		u.t.Skip("GNU screen takes no commands from a user called nobody")
	}
	u.env = append(u.env, "SCREENDIR=sockets") // a whole path may be too long for a socket
	u.env = append(u.env, "SYSSCREENRC=/dev/null")
	const historyLines = "1000"
	screen := u.command(Need(u.t, "screen"), "-c", "/dev/null", "-h", historyLines, "sh", "-c", script)
	outer := onPTY(u.t, screen)
	u.t.Cleanup(func() {
		u.command("screen", "-X", "quit").Run()
		outer.cmd.Wait() // until then, screen may still write in the home
	})
	return outer
}

// startScreen relies on the window to follow the size of the outer terminal.
func startScreen(u *user) resizer {
	outer := u.inScreen(lendTTY)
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
	u.env = append(u.env, "DISPLAY=:"+strconv.Itoa(display))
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
			r := startRelay(openPTY(t, 80, 24).launch(u.command("sh", "-mc", script, Binary())), tty)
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
