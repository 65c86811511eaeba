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
	WantEqual(t, "the saved game is over and helped", g.isOver() && g.helped, true)
}

func TestKeysAreAnsweredDuringASearch(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--effort", "9").send("?").see("Thinking")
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
		p.seeBoard(played(seed42, ""))
	}
}

func TestKeysAreHeardAtTopSpeed(t *testing.T) {
	u := newUser(t)
	WriteFile(t, u.home+"/f", header42+strings.Repeat("ju", 1<<20))
	p := u.play("--replay", "f", "--diff", "--color", "never").send("++++").see("Replay, speed 8")
	p.send("w").see("Replay 0/").send("q").wantExit(0)
}
