//go:build linux

// This file is `make compare`, which docs/original.md describes. It builds a
// copy of the C program, runs it, finds differences, shortens the keys that
// lead to them, and reports. It is a test so that the game runs no other program.

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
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
	has           map[copyPart]bool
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
		has: map[copyPart]bool{}, wrongLines: map[lineMove]bool{},
	}
	for seed := range uint32(*comparedSeeds) {
		c.seeds = append(c.seeds, seed+1)
	}
	return c
}

func (c *comparison) say(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", args...) }

// compare writes the whole report, and returns whether the programs agree.
func (c *comparison) compare(source string) bool {
	c.say("Building %s with %s.", printable(source), printable(strings.Join(cCompiler(), " ")))
	if err := c.buildCopy(source); err != nil {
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

// Building the copy

// Running the two programs

// Finding differences

// The proof

// Shortening a finding

// Reporting

func (c *comparison) report(found *finding) {
	c.say("\n%s", strings.TrimSuffix(found.text, "\n"))
	if found.trial == nil {
		c.say("The proof set this board up directly. The search found no keys that reach it.")
		return
	}
	// Renaming leaves a program that an earlier report's command is running intact.
	kept := filepath.Join(c.keepIn, filepath.Base(c.program))
	check(c.t, os.Chmod(writeFile(c.t, kept+".new", readFile(c.t, c.program)), 0o755))
	check(c.t, os.Rename(kept+".new", kept))
	if found.trial.onPTY {
		c.say("A pipe does not show this. Leave out the printf, and type its keys:")
	} else {
		c.say("To see it in each program:")
	}
	keys, command := printfEscaped(found.trial.keys), asShellWord(kept)
	if strings.Contains(found.text, copyHung) {
		command = "timeout --foreground 2 " + command
	}
	c.say("  printf '%s' | 2048 --compat --seed %d", keys, found.trial.seed)
	c.say("  printf '%s' | SEED=%d %s", keys, found.trial.seed, command)
}

// giveVerdicts returns whether both verdicts are "agree".
func (c *comparison) giveVerdicts() bool {
	halted := c.findings[haltFinding] != nil
	rulesDiffer := halted || c.findings[rulesFinding] != nil
	screenDiffers := halted || c.screensDiffer
	verdict := map[bool]string{false: "agree", true: "differ"}
	c.say("")
	if screenDiffers && !halted && c.findings[screenFinding] == nil {
		c.say("The screens are the same until the boards or the scores differ.")
	}
	if c.has[copyState] || halted {
		c.say("Rules: %s", verdict[rulesDiffer])
	}
	if !c.has[copyState] {
		c.say("The rules cannot be compared: that needs the globals int arr[16] and int total.")
	}
	c.say("Screen: %s", verdict[screenDiffers])
	return c.has[copyState] && !rulesDiffer && !screenDiffers
}

func printfEscaped(keys string) (escaped string) {
	for _, letter := range []byte(keys) {
		if 'a' <= letter && letter <= 'z' || 'A' <= letter && letter <= 'Z' {
			escaped += string(letter)
		} else {
			escaped += fmt.Sprintf(`\%03o`, letter)
		}
	}
	return escaped
}

func asShellWord(path string) string {
	if regexp.MustCompile(`^[\w/.-]+$`).MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func nameOfLetter(letter byte) string {
	meaning := "no move"
	if d, ok := directionOfLetter(letter); ok {
		meaning = english.directions[d]
	}
	return "'" + printable(string([]byte{letter})) + "' (" + meaning + ")"
}

// rulesDetail shows the last of the earlier turns, if any, and what each program made of it.
func rulesDetail(earlier []comparedTurn, theirs, ours turnState) string {
	if len(earlier) == 0 {
		return inColumns(stateColumns([]string{"C", "Go"}, theirs, ours)...)
	}
	before := earlier[len(earlier)-1]
	remark := map[string]string{
		compatWin:  "In Go, that key only answers the win prompt.\n",
		compatOver: "In Go, the game was over and that key starts the next.\n",
	}
	return remark[before.prompt] + inColumns(stateColumns([]string{"Before", "C", "Go"}, before.turnState, theirs, ours)...)
}

// stateColumns gives a title, a board and a score for each state.
func stateColumns(titles []string, states ...turnState) (columns [][]string) {
	width := 3
	for _, state := range states {
		width = max(width, len(decimal(state.board.largest())))
	}
	for i, state := range states {
		column := []string{titles[i]}
		for row := range slices.Chunk(state.board[:], side) {
			text := ""
			for _, tile := range row {
				text += padLeft(decimal(tile), width) + " "
			}
			column = append(column, text)
		}
		columns = append(columns, append(column, "score "+decimal(state.score)))
	}
	return columns
}

// screenDetail shows two frames, and then their first differing line byte for byte.
func screenDetail(theirs, ours string) string {
	const frameLines = 29 // with the two lines of game over
	same := 0
	for same < min(len(theirs), len(ours)) && theirs[same] == ours[same] {
		same++
	}
	lineStart := strings.LastIndexByte(ours[:same], '\n') + 1
	excerpt := func(frame string) string {
		line := strings.SplitAfterN(frame[lineStart:], "\n", 2)[0]
		return cmp.Or(cutToWidth(printable(line), 72), "(nothing)")
	}
	return inColumns(append([]string{"C"}, firstLines(theirs, frameLines)...), append([]string{"Go"}, firstLines(ours, frameLines)...)) +
		fmt.Sprintf("The first difference is in line %d:\n  C:  %s\n  Go: %s\n", 1+strings.Count(ours[:same], "\n"), excerpt(theirs), excerpt(ours))
}

// inColumns sets titled columns side by side, and stars each row in which the
// last two differ. It leaves out NULs and returns, which take no room on a screen.
func inColumns(columns ...[]string) string {
	const widest = 37 // a frame's width
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	rows, previous := make([]string, height), []string(nil)
	marks := slices.Repeat([]string{"  "}, height)
	invisible := strings.NewReplacer("\x00", "", "\r", "")
	for i, column := range columns {
		column = slices.Concat(column, make([]string, height-len(column)))
		indent := 0
		for _, row := range rows {
			indent = max(indent, textWidth(row)+3*min(i, 1))
		}
		for y, text := range column {
			rows[y] = padRight(rows[y], indent) + cutToWidth(printable(invisible.Replace(text)), widest)
			if i > 0 && i == len(columns)-1 && y > 0 && text != previous[y] {
				marks[y] = "* "
			}
		}
		previous = column
	}
	text := "\n"
	for y, row := range rows {
		text += strings.TrimRight(marks[y]+row, " ") + "\n"
	}
	return text + "\n"
}

func firstLines(text string, most int) []string {
	all := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", most+1)
	return all[:min(most, len(all))]
}

func cutToWidth(text string, width int) string {
	for i, r := range text {
		width -= runeWidth(r)
		if width < 0 {
			return text[:i]
		}
	}
	return text
}

// Recording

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
