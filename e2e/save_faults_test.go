//go:build linux

// Saving through kills, failing system calls and full disks.

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"math/rand"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

var (
	kills     = flag.Int("kills", 15, "how many kills, and how many hang-ups, to survive")
	allFaults = flag.Bool("faults", false, "inject faults at every system call, not just a few")
)

func TestNoDrawnMoveIsLost(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for round := range 2 * *kills {
		u := newUser(t)
		file, keys := u.plant(""), playableKeys(r, "ijkl", 80)
		p := u.play()
		typed := make(chan struct{})
		go func() {
			defer close(typed)
			for i := range keys {
				p.master.WriteString(keys[i : i+1])
				time.Sleep(50 * time.Microsecond)
			}
		}()
		time.Sleep(time.Duration(r.Intn(20000)) * time.Microsecond)
		if round%2 == 0 {
			p.cmd.Process.Kill()
		} else {
			p.master.Close()
		}
		p.wait()
		<-typed
		drawn, saved := movesDrawn(p.output()), strings.TrimPrefix(ReadFile(t, file), header42)
		if len(saved) < drawn || !strings.HasPrefix(keys, saved) {
			t.Fatalf("round %d: %q is saved, want at least %d of %q", round, saved, drawn, keys)
		}
		u.play().seeBoard(played(seed42, saved)).send("q").wantExit(0)
	}
}

// movesDrawn goes by the last whole frame. A game starts with two 2s, and each move adds one.
func movesDrawn(output string) (moves int) {
	const endOfFrame = "q quit"
	e := NewEmulator(80, 24)
	for _, frame := range strings.SplitAfter(output, endOfFrame) {
		e.Feed([]byte(frame))
		if strings.HasSuffix(frame, endOfFrame) {
			moves = -2
			for _, tile := range BoardIn(e.Text()) {
				moves += tile / 2
			}
		}
	}
	return moves
}

// A faultyRun is a sitting into which strace injects a fault.
type faultyRun struct {
	name  string
	game  string // the file that it resumes
	keys  string
	until string                         // what it waits to see before it quits
	check func(u *user, frames []string) // besides wantRecordsWhole; may be nil
}

// Between them, these have each moment at which the best game is written.
func faultyRuns() []faultyRun {
	return []faultyRun{
		{name: "resume and n", game: header42 + "j", keys: "jkinyjk", check: wantAllThatWasDrawn},
		{name: "game over", game: nearlyOver.header(), keys: "l"},
		{name: "autoplay", game: header42, keys: "jpy", until: "autoplay not scored"},
		{name: "quit", game: header42, keys: "j"},
	}
}

// play returns the user whose game it was, and the frames that were drawn.
func (run faultyRun) play(t *testing.T, straceOptions ...string) (u *user, frames []string) {
	u = newUser(t, "TERM=dumb") // which gets a frame for every key
	WriteFile(t, u.state("original.game"), run.game)
	WriteFile(t, u.state("scores"), ReadFile(t, Root+"/testdata/v1.scores"))
	WriteFile(t, u.state("original.best"), "2048 game 1\nrules original\nseed 1\nmoves ")
	cmd := u.command(Need(t, "strace"), append(straceOptions, "-o", "calls", Binary())...)
	allowTypingAhead := func(settings *unix.Termios) { settings.Lflag &^= unix.ICANON | unix.ECHO }
	p := openPTY(t, 80, 24).stty(allowTypingAhead).send(run.keys).launch(cmd).watch(Link{})
	ready := func() bool { return p.hasEnded() || strings.Contains(p.output(), run.until) }
	Eventually(t, ready, p.output)
	p.master.WriteString("q") // which fails if the fault has ended it
	p.wait()
	WantEqual(t, "it was taken over", strings.Contains(p.output(), "taken over"), false)
	return u, regexp.MustCompile(`(?s)2048  .*?q quit`).FindAllString(p.output(), -1)
}

// injections has a kill and a failure for each system call in strace's log.
func injections(log string) (all []string) {
	seen := map[string]int{}
	for _, call := range regexp.MustCompile(`(?m)^\w+`).FindAllString(log, -1) {
		seen[call]++
		if !*allFaults && !slices.Contains([]string{"renameat", "fsync", "write"}, call) {
			continue
		}
		for _, fault := range []string{"signal=KILL", "error=EIO"} {
			all = append(all, fmt.Sprintf("inject=%s:%s:when=%d", call, fault, seen[call]))
		}
	}
	return all
}

func TestAFaultAtAnySystemCall(t *testing.T) {
	for _, run := range faultyRuns() {
		u, frames := run.play(t)
		if len(frames) == 0 {
			t.Skip("strace cannot trace here")
		}
		for _, injection := range injections(ReadFile(t, u.home+"/calls")) {
			t.Run(run.name+"/"+injection, func(t *testing.T) {
				t.Parallel()
				u, frames := run.play(t, "-e", injection)
				if run.check != nil {
					run.check(u, frames)
				}
				u.wantRecordsWhole()
			})
		}
	}
}

// wantAllThatWasDrawn checks the run that plays jki, replaces the game, and plays jk.
func wantAllThatWasDrawn(u *user, frames []string) {
	const oldKeys, newKeys = "jjki", "jk"
	const framesBeforeNewKeys = len(oldKeys) + 2 // with the question and the new deal
	current := u.saved("original.game")
	old, replaced := current, current.setup.seed != 42
	if replaced {
		old = u.saved("original.game.old")
		WantEqual(u.t, "the replaced game's moves", old.keys, oldKeys)
	}
	n := len(frames)
	opened := n > 0 && strings.Contains(frames[0], "Score 4")
	if !opened || strings.Contains(frames[n-1], "not saved") {
		return // the player has been told
	}
	WantText(u.t, old.keys, oldKeys[:min(n, len(oldKeys))])
	if n >= framesBeforeNewKeys {
		WantEqual(u.t, "the game was replaced", replaced, true)
		drawn := played(current.setup, newKeys[:n-framesBeforeNewKeys])
		WantText(u.t, current.keys, drawn.keys)
	}
}

// wantRecordsWhole wants the next start to make good whatever was left undone.
func (u *user) wantRecordsWhole() {
	u.saved("original.best") // which is whole even before that
	p := u.play()
	best := u.saved("original.best").countedScore
	for _, name := range strings.Fields(u.stateFiles()) {
		if strings.HasPrefix(name, "original.game") && u.saved(name).countedScore > best {
			u.t.Errorf("%s beats the best game, which has %d", name, best)
		}
	}
	p.send("q").wantExit(0)
	WantText(u.t, u.scores(), "original 20512 ", "original 1180 ", "sum 1302 ")
	files := strings.Replace(u.stateFiles(), " original.game.old", "", 1)
	WantEqual(u.t, "files after the next start", files, "original.best original.game scores")
}

func TestAStartIgnoresScoresThatAKillCutShort(t *testing.T) {
	u := newUser(t)
	const scores = "2048 scores 1\noriginal 20 8 9 0 2026-01-01 1234\n"
	WriteFile(t, u.state("scores"), scores)
	WriteFile(t, u.state(".scores.2048-new"), strings.TrimSuffix(scores, "34\n"))
	u.play().send("q").wantExit(0)
	WantFile(t, u.state("scores"), scores)
	WantEqual(t, "files", u.stateFiles(), "original.game scores")
}

// Without the sync, a power cut could leave the new name on an empty file.
func TestAFileIsSyncedBeforeItGetsItsName(t *testing.T) {
	u := newUser(t)
	WriteFile(t, u.home+"/f", header42+"j")
	traced := u.command(Need(t, "strace"), "-o", "calls", Binary(), "--save", "f")
	if got := pipeThrough(t, traced, "ny"); got.status != 0 {
		t.Skipf("strace cannot trace here: %s", got.stderr)
	}
	log := ReadFile(t, u.home+"/calls")
	calls := regexp.MustCompile(`(?m)^(fsync|rename)`).FindAllString(log, -1)
	WantEqual(t, "the calls for f.old and f", strings.Join(calls, " "), "fsync rename fsync rename")
}

// onSmallDisk returns a user whose home is a small tmpfs.
func onSmallDisk(t *testing.T) *user {
	u := newUser(t)
	if err := unix.Mount("tmpfs", u.home, "tmpfs", 0, "size=256k"); err != nil {
		t.Skipf("cannot mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { unix.Unmount(u.home, unix.MNT_DETACH) })
	return u
}

func (u *user) fillDisk() (free func()) {
	filler := u.home + "/filler"
	if err := os.WriteFile(filler, make([]byte, 1<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		u.t.Fatalf("filling the disk gave %v, want no space", err)
	}
	return func() { Check(u.t, os.Remove(filler)) }
}

func TestTheFileCatchesUpAfterAFullDisk(t *testing.T) {
	u := onSmallDisk(t)
	// The file fills its block, so that the next move needs a new one.
	page := strings.Repeat("\n", os.Getpagesize()-len(header42)-1) + header42 + "j"
	file := WriteFile(t, u.state("original.game"), page)
	p := u.play()
	free := u.fillDisk()
	for n, keys := 1, "kli"; n <= len(keys); n++ {
		time.Sleep(15 * time.Millisecond) // so that each failed write moves the file's time on
		p.send(keys[n-1 : n]).seeBoard(played(seed42, "j"+keys[:n])).see("not being saved")
	}
	free()
	p.send("j").seeBoard(played(seed42, "jklij"))
	WantFile(t, file, page+"klij")
}

func TestNewGamesOnAFullDiskLoseNothing(t *testing.T) {
	u, keys := onSmallDisk(t), movesOf42(60)
	file := u.plant(keys[:8])
	p := u.play()
	free := u.fillDisk()
	p.send(keys[8:] + "ny").see("not being saved").send("asdwnynp").see("Autoplay?")
	WantFile(t, file, header42+keys)
	WantFile(t, u.state("original.best"), header42+keys[:8])
	free()
	p.send("x").seeNo("being")
	p.cmd.Process.Kill()
	WantFile(t, u.state("original.best"), header42+keys)
	WantText(t, u.scores(), played(seed42, keys).scoreLine(0))
	WantEqual(t, "files", u.stateFiles(), "original.best original.game original.game.old scores")
}

func TestAScoreMadeOnAFullDiskCounts(t *testing.T) {
	u, keys := onSmallDisk(t), movesOf42(70)
	u.plant(keys[:8])
	u.play().send("q").wantExit(0)
	free := u.fillDisk()
	out := u.play().send(keys[8:] + "q").wantExit(0).output()
	WantText(t, out, "Scores not saved")
	WantEqual(t, "it claims a place", strings.Contains(out, "Place"), false)
	free()
	want := played(seed42, keys).scoreLine(0)
	WantEqual(t, "--scores", u.scores(), want+" under way")
	p := u.play()
	WantFile(t, u.state("original.best"), header42+keys)
	p.send("nyq").wantExit(0)
	WantEqual(t, "--scores after n", u.scores(), want)
}

func TestAGameOverOnAFullDiskStaysDue(t *testing.T) {
	u := onSmallDisk(t)
	u.plantSetup(nearlyOver)
	p := u.play()
	free := u.fillDisk()
	p.send("d").see("Scores not saved")
	free()
	p.send("u").see("Score 0")
	WantText(t, ReadFile(t, u.state("scores")), "original 2048 2048 1 0 ")
	WantEqual(t, "the best game's moves", u.saved("original.best").keys, "l")
}

func TestAGameResumedOnAFullDiskStaysDue(t *testing.T) {
	u := onSmallDisk(t)
	u.plant("j")
	free := u.fillDisk()
	p := u.play().see("Scores not saved").send("k").seeBoard(played(seed42, "jk"))
	WantEqual(t, "files", u.stateFiles(), "original.game")
	free()
	p.send("l").seeBoard(played(seed42, "jkl"))
	WantFile(t, u.state("original.best"), header42+"j")
}

func TestABestGameThatIsStillDueGetsItsLastMoves(t *testing.T) {
	u := onSmallDisk(t)
	u.plant("j")
	free := u.fillDisk()
	p := u.play().see("Scores not saved").send("k").seeBoard(played(seed42, "jk"))
	free()
	p.send("q").wantExit(0)
	WantFile(t, u.state("original.best"), header42+"jk")
}

func TestTakeoverNeedsNeitherTheLockNorRoom(t *testing.T) {
	t.Parallel()
	u := onSmallDisk(t)
	path := u.plant("j")
	old := u.play()
	u.fillDisk()
	stall(t, path)
	u.play()
	WantText(t, old.send("k").wantExit(1).output(), "taken over")
}

func TestAScoreWithNeitherTheLockNorRoomHoldsNothingUp(t *testing.T) {
	t.Parallel()
	u := onSmallDisk(t)
	path := u.plant("j")
	u.fillDisk()
	stall(t, path)
	p := u.play().see("Scores not saved").send("k").seeBoard(played(seed42, "jk"))
	_, farewell, _ := strings.Cut(p.send("q").wantExit(0).output(), leaveScreen)
	WantText(t, farewell, "Scores not saved: scores: no space left on device")
}

func TestANamedGameWithNoRoomSaysSo(t *testing.T) {
	u := onSmallDisk(t)
	u.fillDisk()
	got := u.pipe("as", "--save", "f")
	WantEqual(t, "standard error", got.stderr, "2048: not saved: f: no space left on device\n")
}
