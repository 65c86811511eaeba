//go:build linux

package main

import (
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
)

var (
	kills     = flag.Int("kills", 15, "how many kills, and how many hang-ups, to survive")
	allFaults = flag.Bool("faults", false, "kill and fail the program at every system call, not just a few")
)

func (u *user) stateFiles() string {
	files, err := os.ReadDir(u.state(""))
	check(u.t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	return strings.Join(names, " ")
}

func TestNoDrawnMoveIsLost(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for round := range 2 * *kills {
		u := newUser(t)
		file, keys := u.plant(""), playableKeys(seed42, r, "ijkl", 80)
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
		// Each move adds a 2, so the sum of the last whole frame counts the moves.
		drawn, e := 0, newEmulator(80, 24)
		for _, frame := range strings.SplitAfter(p.output(), "q quit") {
			e.feed([]byte(frame))
			if strings.HasSuffix(frame, "q quit") {
				b := boardIn(e.text())
				drawn = b.sum()/2 - 2
			}
		}
		saved := strings.TrimPrefix(readFile(t, file), header42)
		if len(saved) < drawn || !strings.HasPrefix(keys, saved) {
			t.Fatalf("round %d: %d moves drawn, and %q saved; want as many of %q", round, drawn, saved, keys)
		}
		u.play().seeBoard(played(seed42, saved)).send("q").wantExit(0)
	}
}

// TestAFaultAtAnySystemCall has strace kill the program, or fail a call, in a
// run that starts, moves, replaces the game, moves again and quits.
func TestAFaultAtAnySystemCall(t *testing.T) {
	strace := need(t, "strace")
	run := func(t *testing.T, options ...string) (u *user, frames []string) {
		u = newUser(t, "TERM=dumb") // which gets a frame for every key
		u.plant("j")
		writeFile(t, u.state("scores"), readFile(t, "testdata/v1.scores"))
		writeFile(t, u.state("original.best"), "2048 game 1\nrules original\nseed 1\nmoves ")
		p := openPTY(t, 80, 24)
		p.onMaster(func(fd int) { // so that the keys can be typed ahead
			p.before.Lflag &^= unix.ICANON | unix.ECHO
			check(t, unix.IoctlSetTermios(fd, unix.TCSETS, &p.before))
		})
		p.send("knyjkq").launch(u.command(strace, append(options, "-o", "calls", binary)...)).watch(link{}).wait()
		wantEqual(t, "it was taken over", strings.Contains(p.output(), "taken over"), false)
		return u, regexp.MustCompile(`(?s)2048  .*?q quit`).FindAllString(p.output(), -1)
	}
	u, frames := run(t)
	if len(frames) == 0 {
		t.Skip("strace cannot trace here")
	}
	seen := map[string]int{}
	for _, call := range regexp.MustCompile(`(?m)^\w+`).FindAllString(readFile(t, u.home+"/calls"), -1) {
		seen[call]++
		if !*allFaults && !slices.Contains([]string{"renameat", "fsync", "write"}, call) {
			continue
		}
		for _, fault := range []string{"signal=KILL", "error=EIO"} {
			injection := fmt.Sprintf("inject=%s:%s:when=%d", call, fault, seen[call])
			t.Run(injection, func(t *testing.T) {
				t.Parallel()
				u, frames := run(t, "-e", injection)
				u.wantAllThatWasDrawn(frames)
			})
		}
	}
}

func (u *user) wantAllThatWasDrawn(frames []string) {
	t := u.t
	load := func(name string) *game {
		g, err := parseGame(name, readFile(t, u.state(name)))
		check(t, err)
		return g
	}
	old, current := load("original.game"), load("original.game")
	if current.seed != 42 {
		old = load("original.game.old")
		wantEqual(t, "the replaced game's moves", string(old.keys), "jk")
	}
	// The frames are: the start, k, the question, the new deal, j and k. They are
	// owed unless the game could not be opened, or the last of them says "not saved".
	if n := len(frames); n > 0 && strings.Contains(frames[0], "Score 4") && !strings.Contains(frames[n-1], "not saved") {
		wantText(t, string(old.keys), "jk"[:min(n, 2)])
		if n > 3 && (current.seed == 42 || len(current.history) < len(played(current.setup, "jk"[:n-4]).history)) {
			t.Errorf("after %d frames the file has seed %d and the moves %q, want all that was drawn", n, current.seed, current.keys)
		}
	}
	load("original.best")
	u.play().send("q").wantExit(0)
	wantText(t, u.scores(), "original 20512 ", "original 1180 ", "sum 1302 ")
	wantEqual(t, "files after the next start", strings.Replace(u.stateFiles(), " original.game.old", "", 1), "original.best original.game scores")
}

// Without the sync, a power cut could leave the new name on an empty file.
func TestAFileIsSyncedBeforeItGetsItsName(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.home+"/f", header42+"j")
	traced := u.command(need(t, "strace"), "-o", "calls", binary, "--save", "f")
	if got := pipeThrough(t, traced, "ny"); got.status != 0 {
		t.Skipf("strace cannot trace here: %s", got.stderr)
	}
	calls := regexp.MustCompile(`(?m)^(fsync|rename)`).FindAllString(readFile(t, u.home+"/calls"), -1)
	wantEqual(t, "the calls for f.old and f", strings.Join(calls, " "), "fsync rename fsync rename")
}
