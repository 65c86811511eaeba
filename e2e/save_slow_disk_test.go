//go:build linux

// What can happen in the middle of a write, on a disk so slow that one process gives up
// waiting for another.

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

// A slowGame is a game that strace stops at each fsync. It goes on only while a test
// waits for it, so the test decides the order of events.
type slowGame struct {
	*pty
	log      string // strace's
	released int    // how many of its fsyncs have ended
}

// needTracing returns the path of strace, or skips the test.
func (u *user) needTracing() string {
	strace := Need(u.t, "strace")
	if got := pipeThrough(u.t, u.command(strace, Binary(), "--version"), ""); got.status != 0 {
		u.t.Skipf("strace cannot trace here: %s", got.stderr)
	}
	return strace
}

func (u *user) startSlowly(args ...string) *slowGame { return u.startUnder("signal=STOP", args...) }

// startUnder takes what strace is to inject into each fsync.
func (u *user) startUnder(fault string, args ...string) *slowGame {
	log := WriteFile(u.t, u.t.TempDir()+"/calls", "")
	cmd := u.command(u.needTracing(), "-fyo", log, "-e", "fsync", "-e", "inject=fsync:"+fault)
	cmd.Args = append(append(cmd.Args, Binary()), args...)
	g := &slowGame{pty: onPTY(u.t, cmd), log: log}
	u.t.Cleanup(func() {
		if cmd.ProcessState == nil {
			g.signal(unix.SIGKILL)
		}
	})
	return g
}

// signal goes to the process group, as the game is strace's child.
func (g *slowGame) signal(s unix.Signal) { unix.Kill(-g.cmd.Process.Pid, s) }

// heldCall is the log of the fsync that the game is stopped in, if there is one.
func (g *slowGame) heldCall() string {
	calls := strings.Split(ReadFile(g.t, g.log), " fsync(")[1:]
	if len(calls) > g.released && strings.Contains(calls[g.released], "stopped by SIGSTOP") {
		return calls[g.released]
	}
	return ""
}

// release ends the fsync that the game is stopped in.
func (g *slowGame) release() *slowGame {
	g.released++
	g.signal(unix.SIGCONT)
	return g
}

// runUntil ends one fsync after another, until something holds.
func (g *slowGame) runUntil(holds func(heldCall string) bool) *slowGame {
	g.t.Helper()
	step := func() bool {
		call := g.heldCall()
		if holds(call) {
			return true
		}
		if call != "" {
			g.release()
		}
		return false
	}
	Eventually(g.t, step, func() string { return g.text() + ReadFile(g.t, g.log) })
	return g
}

// stallAt types some keys, and leaves the game in the middle of replacing a file.
func (g *slowGame) stallAt(name, keys string) *slowGame {
	g.t.Helper()
	g.send(keys)
	return g.runUntil(func(call string) bool { return strings.Contains(call, "/."+name+".2048-new") })
}

func (g *slowGame) runUntilItShows(text string) *slowGame {
	g.t.Helper()
	return g.runUntil(func(string) bool { return strings.Contains(g.text(), text) })
}

// finish types the last keys, and returns what the game says on leaving.
func (g *slowGame) finish(keys string, status int) string {
	g.t.Helper()
	g.master.WriteString(keys) // which fails if it has left already
	g.runUntil(func(string) bool { return g.hasEnded() }).wantExit(status)
	_, farewell, _ := strings.Cut(g.output(), leaveScreen)
	return farewell
}

func (g *slowGame) finishWithoutWarning(keys string) {
	g.t.Helper()
	WantEqual(g.t, "a warning", strings.Contains(g.finish(keys, 0), "2048:"), false)
}

func TestATakeoverWhileTheNewGameIsBeingWritten(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"original.game": nil, "f": {"--save", "f"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			file := u.state(name)
			if args != nil {
				file = u.home + "/" + name
			}
			WriteFile(t, file, header42)
			first := u.startSlowly(args...).runUntilItShows("q quit")
			first.send("j").see("Score 4 ")
			first.stallAt(name, "ny")
			second := u.startSlowly(args...).stallAt(name, "")
			first.runUntilItShows("Score 0 ")
			second.runUntilItShows("Score 4 ")
			WantText(t, first.finish("ijklq", 1), "taken over")
			second.finishWithoutWarning("kq")
			WantFile(t, file, header42+"jk")
		})
	}
}

// There is no file yet whose time could tell the first process.
func TestATakeoverOfAGameThatHasNoFileYet(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first := u.startSlowly().stallAt("original.game", "")
	second := u.startSlowly().stallAt("original.game", "")
	first.runUntilItShows("q quit")
	WantText(t, first.finish("ijklq", 1), "taken over")
	second.runUntilItShows("q quit")
	second.finishWithoutWarning("jlq")
	WantEqual(t, "the file has moves", u.saved("original.game").keys != "", true)
}

func TestATakeoverDoesNotHideADamagedFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plantSetup(nearlyOver)
	first := u.startSlowly().runUntilItShows("q quit")
	WriteFile(t, u.state("scores"), "nonsense")
	first.stallAt("scores", "l")
	u.play()
	WantText(t, first.finish("x", 1), "moved to scores.bad")
}

func TestAFailedWriteLeavesAnothersNewFileAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first := u.startUnder("signal=STOP:error=EIO", "--save", "f").stallAt("f", "")
	second := u.startSlowly("--save", "f").stallAt("f", "")
	first.finish("", 1)
	second.runUntilItShows("q quit").finish("q", 0)
	WantText(t, ReadFile(t, u.home+"/f"), "2048 game 1")
}

func TestAMoveIsNotDrawnIfItsGameWasTakenOverMeanwhile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plantSetup(nearlyOver)
	first := u.startSlowly().runUntilItShows("q quit").stallAt("scores", "l")
	u.play().seeBoard(played(nearlyOver, ""))
	WantText(t, first.finish("x", 1), "taken over")
	WantEqual(t, "the last board drawn", BoardIn(first.textBeforeLeaving()), nearlyOver.start)
	WantFile(t, u.state("original.game"), nearlyOver.header())
}

func TestAProcessThatWakesLateLeavesTheOldGameAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plant("")
	first := u.startSlowly().runUntilItShows("q quit").stallAt("scores", "jny")
	u.play().send("klnyq").wantExit(0)
	WantText(t, first.finish("x", 1), "taken over")
	WantFile(t, u.state("original.game.old"), header42+"jkl")
}

// stallTwoRuleSets plays two slow games, and leaves both writing their scores after n.
// It also returns what their files held before that.
func (u *user) stallTwoRuleSets() (slow [2]*slowGame, saved [2]savedGame) {
	for i, rules := range []string{"original", "standard"} {
		s := setup{rules: rules, seed: 42}
		u.plantSetup(s)
		want := played(s, movesOf42(20))
		slow[i] = u.startSlowly("--rules", rules).runUntilItShows("q quit")
		slow[i].send(want.keys).seeBoard(want)
		saved[i] = u.saved(rules + ".game")
	}
	for _, g := range slow {
		g.stallAt("scores", "ny")
	}
	return slow, saved
}

func (u *user) wantInTheRecords(games ...savedGame) {
	u.t.Helper()
	for _, g := range games {
		WantText(u.t, ReadFile(u.t, u.state("scores")), fmt.Sprint(g.setup.rules, " ", g.score, " "))
		WantEqual(u.t, "the best game's moves", u.saved(g.setup.rules+".best").keys, g.keys)
	}
}

func TestTwoScoresAreWrittenAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	slow, saved := u.stallTwoRuleSets()
	for _, g := range slow {
		g.runUntilItShows("Score 0 ")
	}
	for _, g := range slow {
		g.finishWithoutWarning("q")
	}
	u.wantInTheRecords(saved[:]...)
}

// The first process has no further try once it has quit.
func TestAScoreIsKeptThoughEachWriteOfItIsTakenOver(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	slow, saved := u.stallTwoRuleSets()
	slow[0].runUntilItShows("Score 0 ").stallAt("scores", "q")
	slow[1].release().stallAt("scores", "q") // its second try
	WantText(t, slow[0].finish("", 0), "scores: another process took over the write")
	slow[1].finish("", 0)
	u.wantInTheRecords(saved[:]...)
}

func TestAStartSavesTheScoreThatAStalledProcessWasWriting(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plant("")
	u.startSlowly().runUntilItShows("q quit").stallAt("scores", "jq")
	u.play("--rules", "sum")
	WantText(t, ReadFile(t, u.state("scores")), "original 4 4 1 0 ")
}

// A start that gets the lock takes the temporary file for a killed process's.
func TestAScoreIsKeptThoughAStartClearsItsLastWrite(t *testing.T) {
	t.Parallel()
	for name, restart := range map[string]func(*user) *slowGame{
		"the file is gone": func(u *user) *slowGame {
			return u.startSlowly().runUntilItShows("q quit")
		},
		"another is in its place": func(u *user) *slowGame {
			return u.startSlowly().runUntilItShows("q quit").stallAt("scores", movesOf42(20)+"q")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.plant("")
			u.plantSetup(setup{rules: "standard", seed: 42})
			lockless := u.startSlowly("--rules", "standard").runUntilItShows("q quit")
			first := u.startSlowly().runUntilItShows("q quit").stallAt("original.best", "jq")
			lockless.stallAt("scores", movesOf42(20)+"q")
			first.finish("", 0)
			restarted := restart(u)
			lockless.finishWithoutWarning("")
			restarted.finish("q", 0)
			u.wantInTheRecords(u.saved("original.game"), u.saved("standard.game"))
		})
	}
}

func TestScoresThatWereRemovedAfterAKillStayRemoved(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plant("")
	scores := WriteFile(t, u.state("scores"), "2048 scores 1\noriginal 20 8 9 0 2026-01-01 1\n")
	killed := u.startSlowly().runUntilItShows("q quit").stallAt("scores", "jq")
	killed.signal(unix.SIGKILL)
	killed.wait()
	Check(t, os.Remove(scores))
	u.play()
	WantText(t, ReadFile(t, scores), "original 4 4 1 0 ")
	WantEqual(t, "--scores", u.scores(), "original 4 4 1 0 42 under way")
}

// A sync tool may remove it, or anything else that tidies the folder.
func TestAWriteIsTriedAgainIfItsTemporaryFileIsRemoved(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"scores", "original.best", "original.game.old", "original.game"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.plant("")
			g := u.startSlowly().runUntilItShows("q quit")
			g.send("j").see("Score 4 ")
			g.stallAt(name, "ny")
			Check(t, os.Remove(u.state("."+name+".2048-new")))
			g.runUntilItShows("Score 0 ").see(" saved").see("was removed")
			g.send("t")
			g.runUntilItShows("goes back")

			WantEqual(t, "the game is a new one", u.saved("original.game").setup != seed42, true)
			WantFile(t, u.state("original.game.old"), header42+"j")
			u.wantInTheRecords(u.saved("original.game.old"))
			g.finishWithoutWarning("q")
		})
	}
}

func TestAFailedLookAtTheNewFileIsNotBlamedOnAnotherProcess(t *testing.T) {
	u := newUser(t)
	file := WriteFile(t, u.home+"/f", header42+"j")
	cmd := u.command(u.needTracing(), "-fo", os.DevNull, "-P", ".f.old.2048-new")
	cmd.Args = append(cmd.Args, "-e", "inject=%%stat:error=EIO", Binary(), "--save", "f")
	WantText(t, pipeThrough(t, cmd, "ny").stderr, "not saved: f.old: input/output error")
	WantFile(t, file, header42+"j")
}
