//go:build linux

// Compare sets a copy of the C program against the port. It is the command behind
// `make compare`, which docs/compare.md describes, and it runs in the project's top
// folder. Throughout, "theirs" is what the copy did, and "ours" is what the port does.
//
// The game is a package main, which cannot be imported. So each port_*.go here is a
// symbolic link to one of the game's own files, and the copy is held against the very
// code that ships. Driving the built game would take many minutes for the proof. The
// links are for the board, the random numbers, the game, --compat and the solver, and
// for input.go and text.go, which those need. Much of that code is not used here, so
// staticcheck.conf turns off the check for unused code.
//
// This file goes through the stages of a comparison.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"2048/internal/testpty"
)

const (
	originalData = "testdata/original" // the harness and the recordings
	builtFolder  = "compared"          // where make builds the game and this command
	usage        = "usage: compare -original FILE [-seeds N] [-record], or -show board|all"
)

// errNoAgreement needs no message, as the report has said why.
var errNoAgreement = errors.New("the programs do not agree")

func main() {
	err := runCommand(os.Args[1:])
	if errors.Is(err, errNoAgreement) {
		os.Exit(1)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", printable(err.Error()))
		os.Exit(2)
	}
}

func runCommand(args []string) error {
	const mostSeeds = 1_000_000
	flags := flag.NewFlagSet("compare", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // it would repeat an argument's control codes
	source := flags.String("original", "", "the path of the C program's source")
	seeds := flags.String("seeds", "20", "how many seeds to play, besides the recorded ones")
	record := flags.Bool("record", false, "if the programs agree, rewrite the recordings")
	way := flags.String("show", "", "compare nothing, but show a program's output in this way")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; %s", err, usage)
	}
	if flags.NArg() > 0 || *source == "" && *way == "" {
		return errors.New(usage)
	}
	if *way != "" {
		return show(*way, os.Stdin, os.Stdout)
	}
	lastSeed, err := parseNumber(*seeds, 0, mostSeeds)
	if err != nil {
		return fmt.Errorf("the number of seeds: %w", err)
	}
	return runComparison(*source, lastSeed, *record)
}

func runComparison(source string, lastSeed uint32, record bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	built, err := filepath.Abs(builtFolder)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp(built, "home")
	if err != nil {
		return fmt.Errorf("%w; start with make compare, in the project's top folder", err)
	}
	defer os.RemoveAll(home)

	testpty.LetSignalsReachChildren() // the port is ended with Ctrl-C
	c := newComparison(os.Stdout, paths{
		data:   originalData,
		game:   filepath.Join(built, "2048"),
		self:   self,
		keepIn: built,
		home:   home,
	})
	for seed := range lastSeed {
		c.seeds = append(c.seeds, seed+1)
	}
	if err := c.compare(source); err != nil || !record {
		return err
	}
	return c.recordAnew()
}

// The paths are where a comparison finds and leaves things.
type paths struct {
	data   string // the folder of the harness and the recordings
	game   string // the built port
	self   string // this command, for -show
	keepIn string // the folder for the built copy, which a report's commands run
	home   string // an empty folder, for the build and the runs
}

// A comparison sets one copy of the C program against the Go program.
type comparison struct {
	paths
	out io.Writer

	// Settings
	seeds      []uint32 // those to play
	moves      int      // to play on each
	bytesTried []byte   // as keys; the others are taken to mean what they do in the port
	usesPTY    bool
	proofRank  int           // of the largest tile in the proof and on planted boards
	samples    int           // how many boards the proof picks, where it cannot try them all
	plants     int           // how many boards are played for each size of tile
	searchTime time.Duration // for each of the ways to shorten a finding

	// What is known of the copy
	program      string   // built with the harness
	names        []string // those that it has, of the ones that the harness uses
	keys         *keyTable
	canPlay      bool
	canReadBoard bool
	unseedable   bool
	writesFiles  bool
	movePlaces   map[readPlace]bool // the calls of getchar that are its main loop's
	winPlaces    map[readPlace]bool // those that have read the answer to a win
	overPlaces   map[readPlace]bool // and those that have read the answer to game over

	// Results
	found         findings
	wrongLines    map[lineMove]findingKind // all that the proof found
	whyUncompared map[rulePart]string      // a part is here until it has been judged

	provedMoves, provedGameOver bool // whether each proof ran to its end

	// err is the first failure that is not the copy's, such as a program that cannot be
	// started. From then on nothing is run and nothing is said, so the stages need not
	// check for it. In the end, compare returns it.
	err error
}

func newComparison(out io.Writer, where paths) *comparison {
	return &comparison{
		paths:      where,
		out:        out,
		seeds:      slices.Clone(edgeSeeds),
		moves:      3000,
		bytesTried: everyByte,
		usesPTY:    true,
		proofRank:  rank(largestInAGame),
		samples:    2000,
		plants:     64,
		searchTime: 800 * time.Millisecond,
		keys:       portKeys,
		movePlaces: map[readPlace]bool{},
		winPlaces:  map[readPlace]bool{},
		overPlaces: map[readPlace]bool{},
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
}

// compare writes the whole report. It returns nil only if the programs agree.
func (c *comparison) compare(source string) error {
	if err := c.build(source); err != nil {
		return err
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
	if c.canReadBoard {
		c.playPlants()
	}
	c.reportFindings()
	if !c.giveVerdicts() {
		return cmp.Or(c.err, errNoAgreement)
	}
	c.say("The programs agree on %v.", tally)
	return c.err
}

// examine runs the copy once, to see whether the harness gets its keys and its board.
func (c *comparison) examine() {
	run := c.runCopy(trial{seed: 1, keys: anyMoveKey}, nil)
	if run.notGlibc {
		c.say("This C library is not glibc, so the harness brings glibc's random numbers.")
	}
	c.canPlay = run.usedGetchar() || !run.readInput
	switch missing := c.lacks(stateNames); {
	case !c.canPlay:
		c.say("This copy does not read its keys with getchar, which is unsupported.")
		c.leaveRulesUncompared("no getchar")
	case len(missing) > 0:
		c.say("The rules cannot be compared: that needs %s.", describeGlobals(missing))
		c.leaveRulesUncompared("no " + strings.Join(missing, " and no "))
	case !run.usedGetchar():
		c.leaveRulesUncompared("the copy halts before the first key")
	case run.arrCells != cells:
		c.say("The rules cannot be compared: arr has %d cells, not %d.", run.arrCells, cells)
		c.leaveRulesUncompared("arr has " + decimal(run.arrCells) + " cells")
	default:
		c.canReadBoard = true
	}
}

// describeGlobals says how some of the stateNames have to be declared.
func describeGlobals(names []string) string {
	declarations := "int " + strings.Join(names, " and int ")
	declarations = strings.Replace(declarations, "arr", "arr[16]", 1)
	if len(names) > 1 {
		return "the globals " + declarations
	}
	return "the global " + declarations
}

// checkSeeding finds out whether the seed decides the copy's tiles. If they depend on time
// as well as on rand, that can change from one comparison to the next.
func (c *comparison) checkSeeding() {
	tr := trial{seed: 1, keys: c.keys.translateFrom(portKeys, "ijklijkl")}
	first, second := c.runCopy(tr, nil), c.runCopy(tr, nil)
	sameBoard := func(a, b copyTurn) bool { return a.board == b.board }
	drew := slices.ContainsFunc(first.turns, func(turn copyTurn) bool { return turn.drew })
	dealt := first.usedGetchar() && countTiles(first.turns[0].board) > 0
	dealtWithoutRand := dealt && !drew
	repeats := slices.EqualFunc(first.turns, second.turns, sameBoard)
	if dealtWithoutRand || !repeats {
		c.unseedable = true
		c.say("The harness cannot seed this copy: its tiles do not come from rand or random alone.")
		c.whyUncompared[newTilesPart] = "the harness cannot seed the copy"
	}
}

func (c *comparison) say(format string, args ...any) {
	if c.err == nil {
		_, c.err = fmt.Fprintf(c.out, format+"\n", args...)
	}
}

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
