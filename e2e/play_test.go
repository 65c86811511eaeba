//go:build linux

// Keys and frames in a game or a replay.

package e2e

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

func TestAReportDeclinesNoQuestionAndCtrlCQuitsAtOne(t *testing.T) {
	const cursorReport, mouseClick = "\x1b[2;5R", "\x1b[M   "
	p := newUser(t).play("--seed", "42").send("an").see("New game?")
	p.send(cursorReport + mouseClick + "y").see("Score 0")
	p.send("asn").see("New game?").send("\x03").wantExit(0)
}

func TestAutoplayPlaysAWholeGame(t *testing.T) {
	u := newUser(t)
	p := u.play("--seed", "1", "--effort", "1", "--diff", "--rules", "even", "--save", "game")
	p.send("p++++").see("Game over")
	g := u.load(u.home + "/game")
	WantEqual(t, "the saved game is over and autoplayed", g.isOver() && g.autoplayed, true)
}

func TestKeysAreAnsweredDuringASearch(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--effort", "9").send("?").awaitOutput("Thinking")
	p.send("a?s?d").seeBoard(played(seed42, "jkl")).send("?\x03").wantExit(0)
}

func TestPlainFramesHaveNoScoresMergesOrNewBest(t *testing.T) {
	u := newUser(t, "TERM=dumb")
	u.plant("")
	WriteFile(t, u.state("scores"), "2048 scores 1\noriginal 2 2 1 0 2026-01-01 7")
	out := u.play().send("taq").wantExit(0).output()
	WantEqual(t, "frames", strings.Count(out, "q quit"), 2)
	WantText(t, out, " Score 4 +4                  Best 4\r\n", "|   4    |", "p auto  q quit")
}

func TestPlainFramesComeOnlyForTheGamesKeys(t *testing.T) {
	frames := func(keys string) int {
		return strings.Count(newUser(t).pipe(keys, "--seed", "42").stdout, "q quit")
	}
	WantEqual(t, "with keys that change nothing", frames("uy+"), 4)
	WantEqual(t, "with other keys", frames("tx\x0c\x1a"), 1)
}

func TestKeysThatComeTogetherGetOneFrame(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("jkl\x1b[A").seeBoard(played(seed42, "jkli"))
	WantEqual(t, "frames, with the first", p.fullFrames(), 2)
}

func TestKeysAreSavedWhileTheTerminalTakesNothing(t *testing.T) {
	u := newUser(t)
	file := u.plant("")
	p := u.play()
	p.flow(unix.TCOOFF)
	const keys = "jkl"
	for i, k := range keys {
		p.send(string(k))
		AwaitText(t, func() string { return ReadFile(t, file) }, header42+keys[:i+1])
	}
	p.flow(unix.TCOON)
	p.seeBoard(played(seed42, keys))
	WantEqual(t, "frames, with the first", p.fullFrames(), 2)
}

func TestCtrlLAndSIGCONTRedrawEverything(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--diff")
	pressCtrlL := func() { p.send("\x0c") }
	sendSIGCONT := func() { p.cmd.Process.Signal(unix.SIGCONT) }
	for _, redraw := range []func(){pressCtrlL, sendSIGCONT} {
		p.screen.Resize(80, 24)
		redraw()
		p.seeNo("#").seeBoard(played(seed42, ""))
	}
}

func TestKeysAreHeardAtTopSpeed(t *testing.T) {
	u := newUser(t)
	WriteFile(t, u.home+"/f", header42+strings.Repeat("ju", 1<<20))
	p := u.play("--replay", "f", "--diff", "--color", "never").send("++++").see("Replay, speed 8")
	p.send("w").see("Replay 0/").send("q").wantExit(0)
}

func TestEscCancelsAndDoesNothingElse(t *testing.T) {
	t.Parallel()
	for _, env := range []string{"SSH_TTY=", overSSH} {
		p := newUser(t, env).play("--seed", "42", "--effort", "1").send("a?").see("Hint: ")
		before := p.output()
		p.send("\x1b")
		time.Sleep(3 * escapePatience)
		WantEqual(t, "frames for Esc alone", p.fullFrames(), strings.Count(before, startFrame))

		p.send("n").see("New game?").send("\x1b").seeNo("New game?").see("Hint: ")
		p.send("yt").see("goes back").send("\x1b").seeBoard(played(seed42, "j"))
		p.send("n\x1bys").seeBoard(played(seed42, "jk")) // too quick for the clock to tell
		p.send("p++++").see("speed 8").send("\x1b").see("? hint")
		p.send("n").see("New game?").send("\x1b[200~\x1by\x1b")
		time.Sleep(3 * escapePatience)
		p.send("[201~y").see("Score 0")
	}
}

func TestTheKeyAfterEscIsNotLost(t *testing.T) {
	t.Parallel()
	p := newUser(t).play("--seed", "42", "--effort", "1")
	for range 2 {
		p.send("P").see("speed 4").send("\x1b").see("? hint") // with Caps Lock on
	}
	p.send("t").see("goes back").send("\x1b").seeNo("goes back")
	p.send("\x1b]11;rgb:dd/aa/qq\x1b\\").send("t").see("goes back") // a whole reply is no key
	p.send("\x1b").seeNo("goes back").send("]1q").wantExit(0)
}

func TestEscCancelsWhileItIsHeldDown(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("an").see("New game?")
	goneAfterARepeat := func() bool { return !strings.Contains(p.send("\x1b").text(), "New game?") }
	Eventually(t, goneAfterARepeat, p.text)
}

func TestInAPipeEscIsNoKey(t *testing.T) {
	frames := func(keys string) string { return newUser(t).pipe(keys, "--seed", "42").stdout }
	WantEqual(t, "the frames", frames("an\x1bs\x1b"), frames("ans"))
}

// As letters, the A would move left and the D right.
func TestASequenceThatIsSplitAfterItsEscIsNeverLetters(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{escapePatience / 5, 3 * escapePatience} {
		p := newUser(t).play("--seed", "42")
		for _, rest := range []string{"[A", "[2;5R", "OD"} {
			p.send("\x1b")
			time.Sleep(delay)
			p.send(rest)
		}
		p.seeBoard(played(seed42, "ij"))
	}
}

func TestAnIdleGameNeverWakes(t *testing.T) {
	t.Parallel()
	p := newUser(t).play("--seed", "42").send("an").see("New game?").send("\x1b").seeNo("New game?")
	stillAsleep := func() bool {
		before := p.procValue("status", "\nvoluntary_ctxt_switches")
		time.Sleep(5 * escapePatience)
		return p.procValue("status", "\nvoluntary_ctxt_switches") == before
	}
	Eventually(t, stillAsleep, func() string { return "it keeps waking" })
}
