//go:build linux

// This is `make compare`, which docs/compare.md describes. It is a test so that the
// game itself runs no other program. This file goes through the stages, and each
// stage has a compare_*_test.go of its own. In all of them, "theirs" is what the
// copy of the C program did, and "ours" is what the port does.

package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "2048/internal/testkit"
)

var (
	originalSource = flag.String("original", "", "path of the C program's source, to compare with")
	comparedSeeds  = flag.Uint("seeds", 20, "how many seeds to compare, besides the recorded ones")
	recordAnew     = flag.Bool("record", false, "with -original, rewrite the recordings")
)

func TestAgainstOriginal(t *testing.T) {
	if *originalSource == "" {
		t.Skip("needs the C source: make compare ORIGINAL=path/to/2048.c")
	}
	keepIn, err := filepath.Abs("compared")
	Check(t, err)
	c := newComparison(t, os.Stdout, keepIn)
	if !c.compare(*originalSource) {
		t.FailNow()
	}
	if *recordAnew {
		for _, seed := range edgeSeeds {
			writeRecording(t, c.playSeed(seed, true))
		}
	}
}

// A comparison sets one copy of the C program against the Go program.
type comparison struct {
	t    testing.TB
	user *user
	out  io.Writer

	// Settings
	keepIn     string   // the folder for the programs that a report's commands run
	seeds      []uint32 // those to play
	bytesTried []byte   // as keys; the others are taken to mean what they do in the port
	usesPTY    bool
	topRank    int           // of the largest tile in the proof
	searchTime time.Duration // for each of the ways to shorten a finding

	// What is known of the copy
	program      string // built with the harness
	features     []harnessFeature
	keys         *keyTable
	canPlay      bool
	canReadBoard bool
	unseedable   bool
	movePlaces   map[readPlace]bool // the calls of getchar that are its main loop's

	// Results
	found         findings
	wrongLines    map[lineMove]findingKind // all that the proof found
	whyUncompared map[rulePart]string      // a part is here until it has been judged
}

func newComparison(t testing.TB, out io.Writer, keepIn string) *comparison {
	c := &comparison{
		t:          t,
		user:       newUser(t),
		out:        out,
		keepIn:     keepIn,
		seeds:      slices.Clone(edgeSeeds),
		bytesTried: everyByte,
		usesPTY:    true,
		topRank:    rank(131072),
		searchTime: 800 * time.Millisecond,
		keys:       portKeys,
		movePlaces: map[readPlace]bool{},
		wrongLines: map[lineMove]findingKind{},
		whyUncompared: map[rulePart]string{
			keysPart:     "the copy halts on a key",
			movesPart:    "no move was played",
			pointsPart:   "no right move was played",
			newTilesPart: "no right move was played",
			winPart:      "no game reached 2048",
			gameOverPart: "no game reached its end",
		},
	}
	for seed := range uint32(*comparedSeeds) {
		c.seeds = append(c.seeds, seed+1)
	}
	return c
}

func (c *comparison) say(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", args...) }

func (c *comparison) markCompared(parts ...rulePart) {
	for _, part := range parts {
		delete(c.whyUncompared, part)
	}
}

func (c *comparison) leaveRulesUncompared(reason string) {
	for _, part := range ruleParts {
		c.whyUncompared[part] = reason
	}
}

// compare writes the whole report, and returns whether the programs agree.
func (c *comparison) compare(source string) bool {
	if !c.build(source) {
		return false
	}
	c.examine()
	if c.canReadBoard {
		c.learnKeys()
		c.checkSeeding()
		c.compareKeys()
		c.proveMoves()
		c.proveGameOver()
	}
	var tally playTally
	if c.canPlay {
		tally = c.playSeeds()
	}
	c.reportFindings()
	if !c.giveVerdicts() {
		return false
	}
	c.say("The programs agree on %v.", tally)
	return true
}
