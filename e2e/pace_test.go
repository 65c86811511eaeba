//go:build linux

// Pacing: the game on a slow or silent link, and what it leaves for the shell.

package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

// The game's own numbers, which the tests have to wait for or count to.
const (
	queryNumbers        = 16
	lateness            = 50 * time.Millisecond
	firstProbeDelay     = 2 * time.Second
	firstAnswerPatience = time.Second
	answerPatience      = 3 * time.Second
	escapePatience      = 100 * time.Millisecond
	exitPatience        = time.Second
)

const overSSH = "SSH_CONNECTION=127.0.0.1 1 127.0.0.1 22"

// overLink starts a game of seed 42 as sshd would.
func (p *pty) overLink(l Link) *pty {
	return p.launch(newUser(p.t, overSSH).command(Binary(), "--seed", "42")).watch(l)
}

func (p *pty) queries() int { return strings.Count(p.output(), askPosition) }

func (p *pty) fullFrames() int { return strings.Count(p.output(), startFrame) }

// awaitQueries waits until the game has asked so many.
func (p *pty) awaitQueries(n int) *pty {
	p.t.Helper()
	Eventually(p.t, func() bool { return p.queries() >= n }, p.output)
	return p
}

// provoke types keys, and waits for the query that they lead to.
func (p *pty) provoke(keys string) *pty {
	p.t.Helper()
	before := p.queries()
	return p.send(keys).awaitQueries(before + 1)
}

// awaitStart waits for the first frame, and for the query that follows the first
// answer. Those can come in either order.
func (p *pty) awaitStart() *pty {
	p.t.Helper()
	p.awaitQueries(2).awaitOutput(startFrame)
	Eventually(p.t, func() bool { return strings.HasSuffix(p.output(), askPosition) }, p.output)
	return p
}

// loseAnswers gives the answers that are due at the start, and no more.
func (p *pty) loseAnswers() *pty {
	p.awaitStart().mute.Store(true)
	return p
}

// answerLastQuery counts on the numbers not having come round again.
func (p *pty) answerLastQuery() { p.send(fmt.Sprintf("\x1b[2;%dR", p.queries())) }

func TestOnlyTheFullScreenOverSSHAsks(t *testing.T) {
	for _, c := range []struct {
		env, option string
		asks        bool
	}{
		{overSSH, "--vi", true},
		{"SSH_TTY=/dev/pts/1", "--vi", true},
		{"SSH_TTY=", "--vi", false},
		{overSSH, "--compat", false},
		{overSSH, "--trace", false},
	} {
		p := onPTY(t, newUser(t, c.env).command(Binary(), c.option))
		p.awaitRawMode().awaitOutput(" 2").send("\x03").wait()
		WantEqual(t, fmt.Sprintf("%+v", c), p.queries() > 0, c.asks)
	}
}

func TestASlowLinkSkipsFramesAndEndsOnTheTrueBoard(t *testing.T) {
	keys := movesOf42(40)
	p := openPTY(t, 80, 24).overLink(Link{BitsPerSecond: 19200}).see("q quit")
	p.typeEvery(10*time.Millisecond, keys).seeBoard(played(seed42, keys))
	if frames := p.queries(); frames > len(keys)/2 {
		t.Errorf("%d frames for %d keys, want most of them skipped", frames, len(keys))
	}
	last := p.send("uuq").wantExit(0).textBeforeLeaving()
	WantEqual(t, "the last frame", BoardIn(last), played(seed42, keys+"uu").board)
}

func TestTheFirstFrameShowsThatALinkIsSlow(t *testing.T) {
	t.Parallel()
	start := setup{"original", 1, board{2, 4, 8, 16, 32, 64, 128, 256, 512, 4, 8, 0, 2, 0, 16, 0}}
	u := newUser(t, overSSH)
	u.plantSetup(start)
	slow := Link{BitsPerSecond: 9600, RoundTrip: 300 * time.Millisecond}
	p := openPTY(t, 80, 24).launch(u.command(Binary())).watch(slow).see("q quit")
	p.typeEvery(100*time.Millisecond, "jklijk").seeBoard(played(start, "jklijk"))
	WantEqual(t, "full frames", p.fullFrames(), 1)
}

func TestATerminalThatNeverAnswersGetsDiffs(t *testing.T) {
	t.Parallel()
	p := openPTY(t, 80, 24)
	p.mute.Store(true)
	p.overLink(Link{}).see("q quit")
	const keys = "jklijk"
	for i, k := range keys {
		p.send(string(k)).seeBoard(played(seed42, keys[:i+1]))
	}
	WantEqual(t, "full frames", p.fullFrames(), 1)
	p.send("q").wantExit(0)
}

func TestATerminalThatFallsSilentStillGetsTheTrueBoard(t *testing.T) {
	t.Parallel()
	p := openPTY(t, 80, 24).overLink(Link{}).loseAnswers()
	p.provoke("j")
	time.Sleep(2 * lateness)
	p.send("kl").seeBoard(played(seed42, "jkl")).send("q").wantExit(0)
}

// Probes come after 2 s and 6 s, and the third would come after 14 s.
func TestARedrawCutsALongSilenceShort(t *testing.T) {
	t.Parallel()
	for name, redraw := range map[string]func(p *pty, n int){
		"Ctrl-L":   func(p *pty, _ int) { p.send("\x0c") },
		"a resize": func(p *pty, n int) { p.setSize(80, 25+n%2) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := openPTY(t, 80, 26).overLink(Link{}).loseAnswers().provoke("j")
			time.Sleep(2 * lateness)
			p.provoke("k").provoke("l")
			before, start := p.fullFrames(), time.Now()
			for n := 0; time.Since(start) < 5*firstProbeDelay/2; n++ {
				redraw(p, n)
				time.Sleep(20 * time.Millisecond)
			}
			most := 1 + int(time.Since(start)/firstProbeDelay)
			if got := p.fullFrames() - before; got < 1 || got > most {
				t.Errorf("a storm of redraws got %d frames, want 1 to %d", got, most)
			}
		})
	}
}

// The cursor cannot go where a query would put it in a larger window.
func TestATinyWindowsAnswersAreUnderstood(t *testing.T) {
	for _, size := range [][2]int{{10, 5}, {80, 1}, {1, 1}} {
		p := openPTY(t, size[0], size[1]).overLink(Link{}).awaitStart()
		for range 3 * queryNumbers { // too many for probes to get through
			p.provoke("\x0c")
		}
		p.send("q").wantExit(0)
	}
}

func TestAutoplayMakesNoMoveThatItCannotShow(t *testing.T) {
	t.Parallel()
	p := openPTY(t, 80, 24).overLink(Link{}).loseAnswers().send("p").see("speed")
	time.Sleep(firstProbeDelay / 4)
	shown := BoardIn(p.text())
	p.send("p").answerLastQuery()
	p.seeNo("speed")
	WantEqual(t, "the board that it stopped on", BoardIn(p.text()), shown)
}

func TestAutoplayIsSlowOnATerminalThatNeverAnswers(t *testing.T) {
	t.Parallel()
	u, p := newUser(t, overSSH), openPTY(t, 80, 24)
	p.mute.Store(true)
	p.launch(u.command(Binary(), "--save", "game", "--effort", "1")).watch(Link{}).see("q quit")
	start := time.Now()
	p.send("p++++").see("speed 8")
	time.Sleep(300 * time.Millisecond)
	p.send("pq").wantExit(0)
	moves := len(u.load(u.home + "/game").keys)
	if most := 1 + int(time.Since(start)/(120*time.Millisecond)); moves > most {
		t.Errorf("%d moves, want at most the %d of speed 4", moves, most)
	}
}

// A job is a game over SSH, under a shell that then takes down what is typed.
type job struct {
	*pty
	home string
}

func (p *pty) launchJob() job {
	const script = `sh -c 'echo $$ >pid; exec "$0" --seed 42' "$0"; echo ba''ck; cat >typed`
	u := newUser(p.t, overSSH)
	return job{p.launch(u.command("sh", "-mc", script, Binary())), u.home}
}

func (j job) terminate() {
	pid, err := strconv.Atoi(strings.TrimSpace(ReadFile(j.t, j.home+"/pid")))
	Check(j.t, err)
	Check(j.t, unix.Kill(pid, unix.SIGTERM))
}

// leftForTheShell waits for the game to leave, and returns the input that it has not read.
func (j job) leftForTheShell() string {
	j.awaitOutput("back").send("\n\x04").cmd.Wait()
	return strings.TrimSuffix(ReadFile(j.t, j.home+"/typed"), "\n")
}

func TestNoAnswerReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a", "SIGTERM"} {
		for _, when := range []string{"at once", "in play"} {
			t.Run(fmt.Sprintf("%q %s", way, when), func(t *testing.T) {
				t.Parallel()
				j := openPTY(t, 80, 24).launchJob()
				j.watch(Link{BitsPerSecond: 56000, RoundTrip: 400 * time.Millisecond})
				j.awaitRawMode()
				if when == "in play" {
					j.see("q quit").send("p++++").see("speed 8")
				}
				if way == "SIGTERM" {
					j.terminate()
				} else {
					j.master.WriteString(way) // round the link, so ahead of the answers
				}
				WantEqual(t, "left for the shell", j.leftForTheShell(), "")
			})
		}
	}
}

func TestTheWatchdogWaitsForAnswers(t *testing.T) {
	t.Parallel()
	j := openPTY(t, 80, 24).launchJob()
	j.watch(Link{}).loseAnswers().provoke("j")
	j.terminate()
	time.Sleep(exitPatience + 300*time.Millisecond)
	j.answerLastQuery()
	WantEqual(t, "left for the shell", j.leftForTheShell(), "")
}

// A game that has stopped waiting leaves the next key to the shell.
func TestLeavingDoesNotWaitInVain(t *testing.T) {
	for name, leave := range map[string]func(*pty){
		"for a lost answer": func(p *pty) {
			p.mute.Store(false)
			p.provoke("q")
		},
		"after a second Ctrl-C": func(p *pty) { p.provoke("\x03").send("\x03") },
		"after Ctrl-Z, Ctrl-C":  func(p *pty) { p.provoke("\x1a").send("\x03") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			leave(j.watch(Link{}).loseAnswers().provoke("j"))
			time.Sleep(answerPatience / 2)
			j.send("ls")
			WantEqual(t, "left for the shell", j.leftForTheShell(), "ls")
		})
	}
}

func TestAnswersThatKeepComingCannotHoldTheGame(t *testing.T) {
	for name, interrupt := range map[string]func(job){
		"Ctrl-C":  func(j job) { j.send("\x03") },
		"SIGTERM": job.terminate,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			j.watch(Link{}).loseAnswers().provoke("j").provoke("q")
			leftAfterAnAnswer := func() bool {
				time.Sleep(100 * time.Millisecond)
				return strings.Contains(j.send("\x1b[2;70R").output(), leaveScreen)
			}
			for start := time.Now(); time.Since(start) < answerPatience+time.Second; {
				if leftAfterAnAnswer() {
					t.Fatal("it left while answers were coming")
				}
			}
			interrupt(j)
			Eventually(t, leftAfterAnAnswer, j.output)
		})
	}
}

func TestWhatIsTypedAfterLeavingReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a"} {
		t.Run(strconv.Quote(way), func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			j.mute.Store(true)
			j.watch(Link{}).see("q quit")
			time.Sleep(firstAnswerPatience)
			j.send(way).awaitOutput(leaveScreen).send("ls")
			WantEqual(t, "left for the shell", j.leftForTheShell(), "ls")
		})
	}
}

func TestAnUnmarkedPasteNeverReachesTheShell(t *testing.T) {
	const block = 4096 // that the game reads at once
	for name, paste := range map[string]string{
		"short":                   "a quick note\rtouch ran\r",
		"of several blocks":       "a quick note\r" + strings.Repeat("touch ran\r", block/3),
		"with q at a block's end": strings.Repeat("x", block-2) + "qtouch ran\r",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			j.mute.Store(true) // so that no wait for an answer swallows the paste
			j.watch(Link{}).see("q quit")
			time.Sleep(firstAnswerPatience)
			j.send(paste).awaitOutput(leaveScreen).send("ls")
			WantEqual(t, "left for the shell", j.leftForTheShell(), "ls")
		})
	}
}

// With no shell, the game comes straight back from the suspend, once it has
// waited in vain for its answers. The third probe would then be 5 s away.
func TestAnswersLostInASuspendHoldUpNoFrame(t *testing.T) {
	t.Parallel()
	p := openPTY(t, 80, 24).overLink(Link{}).loseAnswers().provoke("j")
	time.Sleep(2 * lateness)
	p.provoke("k").provoke("\x1a") // the first two probes
	asked := p.queries()
	p.awaitOutput(leaveScreen + enterScreen)
	resumed := time.Now()
	p.awaitQueries(asked + 1)
	if held := time.Since(resumed); held > 2*firstProbeDelay {
		t.Errorf("the first frame after the suspend was held for %v", held)
	}
}
