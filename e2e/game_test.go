//go:build linux

// The games that tests expect to see. They come from --trace, which has no screen
// and no file, and whose own results the unit tests and the scripts pin.

package e2e

import (
	"fmt"
	"log"
	"math/rand"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

type board = [16]int

// A setup is what a game starts from.
type setup struct {
	rules string
	seed  uint32
	start board // all empty when the seed deals the first tiles
}

var seed42 = setup{rules: "original", seed: 42}

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = setup{"original", 9, board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}}

func (s setup) cells() string { return strings.Trim(fmt.Sprint(s.start), "[]") }

// header is the setup's game file, up to its first move.
func (s setup) header() string {
	text := fmt.Sprintf("2048 game 1\nrules %s\nseed %d\n", s.rules, s.seed)
	if s.start != (board{}) {
		text += "board " + s.cells() + "\n"
	}
	return text + "moves "
}

// A game is what a trace has led to.
type game struct {
	board board
	score int
	keys  string // those that changed the board
}

func readTrace(trace string) (g game) {
	for line := range strings.Lines(trace) {
		before, fields := g.board, strings.Fields(line)
		g.score, _ = strconv.Atoi(fields[1])
		for cell := range g.board {
			g.board[cell], _ = strconv.Atoi(fields[2+cell])
		}
		if fields[0] != "-" && g.board != before {
			g.keys += fields[0]
		}
	}
	return g
}

// played returns the game after the given keys.
func played(s setup, keys string) game {
	cmd := exec.Command(Binary(), "--trace", "--rules", s.rules, "--seed", fmt.Sprint(s.seed))
	if s.start != (board{}) {
		cmd.Args = append(cmd.Args, "--board", s.cells())
	}
	cmd.Stdin = strings.NewReader(keys)
	trace, err := cmd.Output()
	if err != nil {
		log.Panicf("%v: %v", cmd, err) // no test can do without it
	}
	return readTrace(string(trace))
}

func (g game) isOver() bool {
	return played(setup{rules: "original", start: g.board}, "ijkl").keys == ""
}

// scoreLine is a game of seed 42 that has no undos of its own, as user.scores gives it.
func (g game) scoreLine(undos int) string {
	return fmt.Sprint("original ", g.score, slices.Max(g.board[:]), len(g.keys), undos, 42)
}

// playableKeys returns up to n keys of an alphabet, each of which changes seed 42's board.
func playableKeys(r *rand.Rand, alphabet string, n int) string {
	keys := played(seed42, RandomKeys(r, alphabet, 4*n)).keys
	return keys[:min(n, len(keys))]
}

func movesOf42(n int) string { return playableKeys(rand.New(rand.NewSource(1)), "ijkl", n) }

// wholeGame is more moves than random play lasts for.
const wholeGame = 1000

// A savedGame is what a game file holds.
type savedGame struct {
	game
	setup        setup // without its board
	autoplayed   bool
	countedScore int // up to autoplay
}

// load reads a file that the game has written, and wants it to replay.
func (u *user) load(path string) (g savedGame) {
	u.t.Helper()
	replay := u.pipe("", "--replay", path)
	if replay.status != 0 {
		u.t.Fatal(replay.stderr)
	}
	g.game = readTrace(replay.stdout)
	header, moves, _ := strings.Cut(ReadFile(u.t, path), "moves ")
	_, err := fmt.Sscanf(header, "2048 game 1\nrules %s\nseed %d", &g.setup.rules, &g.setup.seed)
	Check(u.t, err)
	ownKeys, _, autoplayed := strings.Cut(moves, "?")
	ownLines := strings.SplitAfter(replay.stdout, "\n")[:1+len(ownKeys)]
	g.autoplayed, g.countedScore = autoplayed, readTrace(strings.Join(ownLines, "")).score
	return g
}

// saved loads a game file of the state folder.
func (u *user) saved(name string) savedGame {
	u.t.Helper()
	return u.load(u.state(name))
}

// solverMoves returns a whole game of seed 42, which lasts far longer than a random one.
func solverMoves(t testing.TB) string {
	u := newUser(t)
	u.play("--seed", "42", "--effort", "1", "--diff", "--save", "game").send("p++++").see("Game over")
	return u.load(u.home + "/game").keys
}
