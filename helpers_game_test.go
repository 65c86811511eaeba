package main

import (
	"fmt"
	"math/rand"
	"os"
	"slices"
	"strings"
	"sync"

	. "2048/internal/testkit"
)

var original, standard = ruleSets[0], ruleSets[1]

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

// onlyUp has no other move.
var onlyUp = board{4: 2, 4, 2, 4, 4, 2, 4, 2, 2, 4, 2, 4}

var testTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if c == helpMark {
			g.markHelped()
		}
		g.press(key(c))
	}
	return g
}

// playableKeys returns up to n keys of an alphabet, each of which changes the board.
func playableKeys(s setup, r *rand.Rand, alphabet string, n int) string {
	g, canUndo := newGame(s), strings.Contains(alphabet, "u")
	for len(g.keys) < n && (canUndo || !g.board.dead()) {
		g.press(key(alphabet[r.Intn(len(alphabet))]))
	}
	return string(g.keys)
}

// A position is all of a game that its future depends on.
type position struct {
	setup
	board        board
	score, moves int
	random       stream
	helped       bool
}

func positionOf(g *game) position {
	return position{g.setup, g.board, g.score, len(g.history), g.random, g.helped}
}

func samePosition(a, b *game) bool { return positionOf(a) == positionOf(b) }

func (u *user) stateFiles() string {
	files, err := os.ReadDir(u.state(""))
	Check(u.t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	return strings.Join(names, " ")
}

// scores returns the rows of --scores, each without its date.
func (u *user) scores() string {
	const dateColumn = 5
	var rows []string
	_, table, _ := strings.Cut(u.pipe("", "--scores").stdout, "\n") // without its titles
	for line := range strings.Lines(table) {
		fields := slices.Delete(strings.Fields(line), dateColumn, dateColumn+1)
		rows = append(rows, strings.Join(fields, " "))
	}
	return strings.Join(rows, "\n")
}

// savedGame reads a game file of the state folder.
func (u *user) savedGame(name string) *game {
	u.t.Helper()
	g, err := parseGame(name, ReadFile(u.t, u.state(name)))
	Check(u.t, err)
	return g
}

// plantSetup gives the user a game to resume, with no moves yet.
func (u *user) plantSetup(s setup) {
	WriteFile(u.t, u.state(s.rules.name+gameSuffix), string(formatGame(newGame(s))))
}

// scoreLine is a result of seed 42, as user.scores gives it.
func scoreLine(r result) string {
	return fmt.Sprint("original ", r.score, r.largest, r.moves, r.undos, 42)
}

// movesOf42 returns up to n moves for seed 42, each of which changes the board.
func movesOf42(n int) string {
	return playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", n)
}

// wholeGame is more moves than random play ever lasts for.
const wholeGame = 1_000_000

// withSolverMoves lets the solver make n more moves, and returns all the game's keys.
func withSolverMoves(g *game, n int) string {
	s := newSolver(testTables(), 1)
	for range n {
		d, _ := s.bestMove(g.board, g.rules.fourPercent)
		g.move(d)
	}
	return string(g.keys)
}
