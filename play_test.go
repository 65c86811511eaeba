//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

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
		p := onPTY(t, newUser(t, c.env).command(binary, c.option))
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
	whilePlaying, _, _ := strings.Cut(p.send("uuq").wantExit(0).output(), leaveScreen)
	last := NewEmulator(80, 24)
	last.Feed([]byte(whilePlaying))
	WantEqual(t, "the last frame", BoardIn(last.Text()), played(seed42, keys+"uu").board)
}

func TestTheFirstFrameShowsThatALinkIsSlow(t *testing.T) {
	t.Parallel()
	start := setup{original, 1, board{2, 4, 8, 16, 32, 64, 128, 256, 512, 4, 8, 0, 2, 0, 16, 0}}
	u := newUser(t, overSSH)
	u.plantSetup(start)
	slow := Link{BitsPerSecond: 9600, RoundTrip: 300 * time.Millisecond}
	p := openPTY(t, 80, 24).launch(u.command(binary)).watch(slow).see("q quit")
	p.typeEvery(100*time.Millisecond, "jklijk").seeBoard(played(start, "jklijk"))
	WantEqual(t, "full frames", p.fullFrames(), 1)
}

func TestKeysThatComeTogetherGetOneFrame(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("jkl\x1b[A").seeBoard(played(seed42, "jkli"))
	WantEqual(t, "frames, with the first", p.fullFrames(), 2)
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
	Eventually(t, func() bool { return !strings.Contains(p.text(), "speed") }, p.text)
	WantEqual(t, "the board that it stopped on", BoardIn(p.text()), shown)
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

func TestAutoplayIsSlowOnATerminalThatNeverAnswers(t *testing.T) {
	t.Parallel()
	u, p := newUser(t, overSSH), openPTY(t, 80, 24)
	p.mute.Store(true)
	p.launch(u.command(binary, "--save", "game", "--effort", "1")).watch(Link{}).see("q quit")
	start := time.Now()
	p.send("p++++").see("speed 8")
	time.Sleep(300 * time.Millisecond)
	p.send("pq").wantExit(0)
	g, err := parseGame("", ReadFile(t, u.home+"/game"))
	Check(t, err)
	if most := 1 + int(time.Since(start)/(120*time.Millisecond)); len(g.history) > most {
		t.Errorf("%d moves, want at most the %d of speed 4", len(g.history), most)
	}
}

func TestPlainFramesComeOnlyForTheGamesKeys(t *testing.T) {
	frames := func(keys string) int {
		return strings.Count(newUser(t).pipe(keys, "--seed", "42").stdout, "q quit")
	}
	WantEqual(t, "with keys that change nothing", frames("uy+"), 4)
	WantEqual(t, "with other keys", frames("tx\x0c\x1a"), 1)
}
