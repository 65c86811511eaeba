//go:build linux

package main

import (
	"fmt"
	"math/rand"
	"os"
	"slices"
	"strconv"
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

func TestHangUpEndsIt(t *testing.T) {
	for _, trap := range []string{"", "trap '' HUP;"} {
		for _, args := range []string{"", "--compat", "--trace"} {
			p := onPTY(t, newUser(t).command("sh", "-c", trap+`exec "$0" `+args, binary)).awaitRawMode()
			p.master.Close()
			// It may notice the end of input, a failed write, the signal or the closed output first.
			if status := p.wait(); !slices.Contains([]int{0, 1, 129, 141}, status) {
				t.Errorf("%s %s: status %d, want 0, 1, 129 or 141", trap, args, status)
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
	p.cmd.Wait()
	wantEqual(t, "status", statusOf(p.cmd), 143)
	wantEqual(t, "settings", p.settings(), p.before)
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
		cmd.Wait()
		wantEqual(t, "status of "+args, statusOf(cmd), 131)
	}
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

func TestCtrlCStopsAShellLoop(t *testing.T) {
	for args, running := range map[string]string{"--compat": "chenxin", "--bench 100000 --effort 1": "games played"} {
		p := onPTY(t, newUser(t).command(need(t, "bash"), "-c", `for i in 1 2; do "$0" `+args+`; echo went on; exit; done`, binary))
		eventually(t, func() bool { return strings.Contains(p.output(), running) }, p.output)
		p.send("\x03").wantExit(130)
	}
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

// Each step is a time in milliseconds and an event: the caller asks, or wants to
// ask but gets no query; an answer comes; a frame is free to go, or is held.
func TestPacingRule(t *testing.T) {
	const start = "-300 ask, 0 answer, 0 ask, 300 answer, "
	for _, c := range []struct {
		name, steps string
		blind, slow bool
	}{
		{"frames do not wait for the first answer", "0 ask, 0 free, 0 quiet, 9000 free, 9000 quiet", true, false},
		{"a first answer counts however late", "0 ask, 9000 free, 9000 answer, 9000 ask", false, false},
		{"four frames may be unanswered", start + "300 ask, 310 ask, 320 ask, 330 free, 330 ask, 340 held, 600 answer, 600 free", false, false},
		{"50 ms over is not late", start + "300 ask, 650 free, 650 answer", false, false},
		{"an overdue answer holds frames", start + "300 ask, 651 held", false, false},
		{"one frame at a time while late", start + "300 ask, 651 answer, 651 free, 651 ask, 652 held", false, true},
		{"four again when prompt", start + "300 ask, 700 answer, 700 ask, 1000 answer, 1000 ask, 1001 free", false, true},
		{"the quickest answer is the measure", start + "300 ask, 400 answer, 400 ask, 700 answer", false, true},
		{"a first answer can turn out to have been late", "0 ask, 300 answer, 300 ask, 301 held, 549 answer", false, true},
		{"given up after 3 s", start + "300 ask, 3299 held, 3300 free, 3300 ask, 3400 free, 3400 quiet, 6300 free, 6300 ask", true, false},
		{"back after a stall", start + "300 ask, 3300 free, 3300 ask, 3301 answer, 3302 answer, 3302 ask, 3600 answer, 3600 ask, 3601 free", false, true},
		{"back after lost answers", start + "300 ask, 3300 free, 3300 ask, 3600 answer, 3600 ask, 3601 free", false, false},
		{"a stray answer is ignored", "0 answer, 0 ask, 0 quiet", true, false},
	} {
		p := pacer{on: true}
		for step := range strings.SplitSeq(c.steps, ", ") {
			var milliseconds int64
			var event string
			fmt.Sscan(step, &milliseconds, &event)
			switch now := time.UnixMilli(milliseconds); event {
			case "ask", "quiet":
				wantEqual(t, c.name+": a query at "+step, p.query(now) == statusQuery, event == "ask")
			case "free", "held":
				wantEqual(t, c.name+": a hold at "+step, p.hold(now) > 0, event == "held")
			default:
				p.answered(now)
			}
		}
		wantEqual(t, c.name+": blind and slow", [2]bool{p.blind(), p.slow}, [2]bool{c.blind, c.slow})
	}
}

func TestOnlyTheFullScreenOverSSHAsks(t *testing.T) {
	for _, c := range []struct {
		env, option string
		asks        bool
	}{
		{overSSH, "--vi", true}, {"SSH_TTY=/dev/pts/1", "--vi", true},
		{"SSH_TTY=", "--vi", false}, {overSSH, "--compat", false}, {overSSH, "--trace", false},
	} {
		p := onPTY(t, newUser(t, c.env).command(binary, c.option)).awaitRawMode()
		eventually(t, func() bool { return strings.Contains(p.output(), " 2") }, p.output)
		p.send("\x03").wait()
		wantEqual(t, fmt.Sprintf("%+v", c), strings.Contains(p.output(), statusQuery), c.asks)
	}
}

func TestASlowLinkSkipsFramesAndEndsOnTheTrueBoard(t *testing.T) {
	keys := playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 40)
	p := openPTY(t, 80, 24).launch(newUser(t, overSSH).command(binary, "--seed", "42")).watch(link{bitsPerSecond: 19200}).see("q quit")
	for _, k := range keys {
		p.send(string(k))
		time.Sleep(10 * time.Millisecond)
	}
	p.seeBoard(played(seed42, keys))
	if frames := strings.Count(p.output(), statusQuery); frames > len(keys)/2 {
		t.Errorf("%d frames for %d keys, want most of them skipped", frames, len(keys))
	}
	output := p.send("uuq").wantExit(0).output()
	last := newEmulator(80, 24)
	last.feed([]byte(output[:strings.Index(output, leaveScreen)]))
	wantEqual(t, "the last frame", boardIn(last.text()), played(seed42, keys+"uu").board)
}

func TestTheFirstFrameShowsThatALinkIsSlow(t *testing.T) {
	t.Parallel()
	start := setup{original, 1, board{2, 4, 8, 16, 32, 64, 128, 256, 512, 4, 8, 0, 2, 0, 16, 0}}
	u := newUser(t, overSSH)
	writeFile(t, u.state("original.game"), string(formatGame(newGame(start))))
	p := openPTY(t, 80, 24).launch(u.command(binary)).watch(link{9600, 300 * time.Millisecond}).see("q quit")
	for _, k := range "jklijk" {
		p.send(string(k))
		time.Sleep(100 * time.Millisecond)
	}
	p.seeBoard(played(start, "jklijk"))
	wantEqual(t, "full frames", strings.Count(p.output(), "\x1b[H"), 1)
}

func TestNoAnswerReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a", "SIGTERM"} {
		for _, when := range []string{"at once", "in play"} {
			t.Run(fmt.Sprintf("%q %s", way, when), func(t *testing.T) {
				t.Parallel()
				u := newUser(t, overSSH)
				shell := u.command("sh", "-mc", `sh -c 'echo $$ >pid; exec "$0" --seed 42' "$0"; echo ba''ck; cat >typed`, binary)
				p := openPTY(t, 80, 24).launch(shell).watch(link{56000, 400 * time.Millisecond}).awaitRawMode()
				if when == "in play" {
					p.see("q quit").send("p++++").see("speed 8")
				}
				if way == "SIGTERM" {
					pid, _ := strconv.Atoi(strings.TrimSpace(readFile(t, u.home+"/pid")))
					check(t, unix.Kill(pid, unix.SIGTERM))
				} else {
					p.master.WriteString(way) // round the link, so ahead of the answers
				}
				eventually(t, func() bool { return strings.Contains(p.output(), "back") }, p.output)
				p.send("end\n\x04").cmd.Wait()
				wantFile(t, u.home+"/typed", "end\n")
			})
		}
	}
}

func TestATerminalThatDoesNotAnswerStillPlaysAndQuits(t *testing.T) {
	for _, silentFromTheStart := range []bool{true, false} {
		t.Run(fmt.Sprint("from the start: ", silentFromTheStart), func(t *testing.T) {
			t.Parallel()
			p := openPTY(t, 80, 24)
			p.mute.Store(silentFromTheStart)
			p.launch(newUser(t, overSSH).command(binary, "--seed", "42")).watch(link{}).see("q quit")
			p.mute.Store(true)
			for n, keys := 1, "jklijk"; n <= len(keys); n++ {
				p.send(keys[n-1 : n]).seeBoard(played(seed42, keys[:n]))
			}
			if frames := strings.Count(p.output(), "\x1b[H"); frames > 1+maxUnanswered {
				t.Errorf("%d full frames, want diffs once it is blind", frames)
			}
			p.send("q").wantExit(0)
		})
	}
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
