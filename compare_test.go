//go:build linux

// This file is `make compare`, which docs/original.md describes. It builds a
// copy of the C program, runs it, finds differences, shortens the keys that
// lead to them, and reports. It is a test so that the game runs no other program.

package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	originalSource = flag.String("original", "", "path of the C program's source, to compare with")
	comparedSeeds  = flag.Uint("seeds", 20, "how many seeds to compare, besides those of the recordings")
	recordAnew     = flag.Bool("record", false, "with -original, rewrite the recordings in testdata/original")

	edgeSeeds = []uint32{0, 1 << 31, 1<<32 - 1}
)

func TestAgainstOriginal(t *testing.T) {
	if *originalSource == "" {
		t.Skip("needs the C source: make compare ORIGINAL=path/to/2048.c")
	}
	keep, err := filepath.Abs("compared")
	check(t, err)
	c := newComparison(t, os.Stdout, keep)
	if !c.compare(*originalSource) {
		t.FailNow()
	}
	if *recordAnew {
		c.record()
	}
}

// A comparison sets one copy of the C program against the Go program.
type comparison struct {
	t             testing.TB
	user          *user
	out           io.Writer
	keepIn        string        // the folder for the C program that a report's commands run
	seeds         []uint32      // those to play
	thorough      int           // how many of the first seeds also get the solver and a pty
	topRank       int           // of the largest tile in the proof
	searchTime    time.Duration // for each of the ways to shorten a finding
	program       string        // the copy, built with the harness
	has           map[harnessFeature]bool
	wrongLines    map[lineMove]bool // what the proof found
	searchGame    game              // reused, as making a game costs more than a short search
	findings      [findingKinds]*finding
	screensDiffer bool // even if only after the rules did
}

func newComparison(t testing.TB, out io.Writer, keepIn string) *comparison {
	c := &comparison{
		t: t, user: newUser(t), out: out, keepIn: keepIn,
		seeds: slices.Clone(edgeSeeds), thorough: len(edgeSeeds),
		topRank: rank(131072), searchTime: 800 * time.Millisecond,
		has: map[harnessFeature]bool{}, wrongLines: map[lineMove]bool{},
	}
	for seed := range uint32(*comparedSeeds) {
		c.seeds = append(c.seeds, seed+1)
	}
	return c
}

func (c *comparison) say(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", args...) }

// compare writes the whole report, and returns whether the programs agree.
func (c *comparison) compare(source string) bool {
	text, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		c.say("The source is missing: there is no file %s.", printable(source))
		return false
	}
	if err != nil {
		c.say("The source cannot be read: %s.", printable(err.Error()))
		return false
	}
	c.say("Building %s with %s.", printable(source), printable(strings.Join(cCompiler(), " ")))
	if err := c.buildCopy(source, text); err != nil {
		c.say("The copy does not compile: %v", err)
		return false
	}
	first := c.runCopy(trial{seed: 1, keys: "j"})
	if len(first.turns) == 0 && first.tookKeys {
		c.say("This copy does not read its keys with getchar, which is unsupported.")
		return false
	}
	if first.ownRandom {
		c.say("This C library is not glibc, so the harness brings glibc's sequence of random numbers.")
	}
	if len(first.turns) > 0 {
		c.proveMoves()
		c.proveGameOver()
	}
	played := c.playSeeds()
	for kind, found := range c.findings {
		if found != nil {
			c.report(c.shorten(findingKind(kind), found))
		}
	}
	if !c.giveVerdicts() {
		return false
	}
	c.say("The programs agree on %s.", played)
	return true
}

func recordingPath(seed uint32) string { return "testdata/original/" + decimal(seed) }

func (c *comparison) record() {
	for _, seed := range edgeSeeds {
		keys := comparisonKeys(seed, solverMover())
		var zipped bytes.Buffer
		w, err := gzip.NewWriterLevel(&zipped, gzip.BestCompression)
		check(c.t, err)
		for _, turn := range c.runCopy(trial{seed: seed, keys: keys}).turns {
			io.WriteString(w, turn.printed)
		}
		check(c.t, w.Close())
		writeFile(c.t, recordingPath(seed)+".keys", keys)
		writeFile(c.t, recordingPath(seed)+".out.gz", zipped.String())
	}
}
