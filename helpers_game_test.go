package main

import (
	"math/rand"
	"strings"
	"sync"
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
