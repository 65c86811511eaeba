//go:build linux

package main

import (
	"cmp"
	"math/rand/v2"
	"time"
)

const (
	shortEnoughKeys = 30
	mostRandomKeys  = 200  // random play seldom lasts longer
	mostSolverKeys  = 4000 // about what a pipe or a pty is sure to hold
)

// shorten looks for fewer keys that give a finding of the same kind.
func (c *comparison) shorten(kind findingKind, best *finding) *finding {
	onPTY := best.trial != nil && best.trial.onPTY
	try := func(seed uint32, keys string) bool {
		tr, output := trial{seed, keys, onPTY}, ""
		if kind == screenFinding {
			output = runCompat(c.user, binary, tr)
		}
		found := c.judge(tr, c.runCopy(tr), compatTurns(tr, output))[kind]
		best = cmp.Or(found, best)
		return found != nil
	}
	overSeeds := func(atLeast uint32, keysFor func(seed uint32, most int) string) {
		end := time.Now().Add(c.searchTime)
		for seed := uint32(1); best.keyCount() > 1 && (seed <= atLeast || best.keyCount() > shortEnoughKeys) && time.Now().Before(end); seed++ {
			if keys := keysFor(seed, min(best.keyCount()-1, mostRandomKeys)); keys != "" {
				try(seed, keys)
			}
		}
	}
	if kind == rulesFinding && len(c.wrongLines) > 0 {
		// Short games come first and alone, as many more of them fit in the time.
		overSeeds(2000, func(seed uint32, most int) string {
			return c.keysToWrongLine(seed, min(most, shortEnoughKeys), randomMover(seed))
		})
		overSeeds(0, func(seed uint32, most int) string { return c.keysToWrongLine(seed, most, randomMover(seed)) })
		if best.trial == nil {
			solve := solverMover()
			overSeeds(0, func(seed uint32, _ int) string {
				return c.keysToWrongLine(seed, min(best.keyCount()-1, mostSolverKeys), solve)
			})
		}
	}
	if best.trial == nil {
		return best
	}
	overSeeds(50, randomMoveLetters)

	end := time.Now().Add(c.searchTime)
	for size := (best.keyCount() + 1) / 2; size > 0; size /= 2 {
		for at := 0; at+size <= best.keyCount() && time.Now().Before(end); {
			if keys := best.trial.keys; !try(best.trial.seed, keys[:at]+keys[at+size:]) {
				at += size
			}
		}
	}
	return best
}

// A searchMover picks a move that changes a board on which there is one.
type searchMover func(b board) direction

func randomMover(seed uint32) searchMover {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	return func(b board) direction {
		for {
			if d := direction(r.IntN(int(directions))); b.canMove(d) {
				return d
			}
		}
	}
}

func solverMover() searchMover {
	s := newSolver(testTables(), 2)
	return func(b board) direction {
		d, _ := s.bestMove(b, 0)
		return d
	}
}

// keysToWrongLine returns keys that end in a move that failed the proof, or
// none. It runs no program, so it can try many more seeds than play can.
func (c *comparison) keysToWrongLine(seed uint32, most int, pick searchMover) string {
	g, won := &c.searchGame, false
	g.reset(setup{rules: original, seed: seed})
	for keys := make([]byte, 0, most); len(keys) < most && !g.board.dead(); {
		for d := range directions {
			for position := range side {
				if c.wrongLines[lineMoveOn(&g.board, d, position)] {
					return string(append(keys, moveLetters[d]))
				}
			}
		}
		d := pick(g.board)
		g.move(d)
		keys = append(keys, moveLetters[d])
		if !won && g.board.largest() == winningTile {
			keys, won = append(keys, 'x'), true // for the win prompt
		}
	}
	return ""
}

func randomMoveLetters(seed uint32, count int) string {
	r, keys := rand.New(rand.NewPCG(uint64(seed), 0)), make([]byte, count)
	for i := range keys {
		keys[i] = moveLetters[r.IntN(len(moveLetters))]
	}
	return string(keys)
}
