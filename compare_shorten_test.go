//go:build linux

// Looking for fewer keys that show a finding.

package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	shortEnoughKeys = 30
	mostRandomKeys  = 200  // random play seldom lasts longer
	mostSolverKeys  = 4000 // about what a pipe or a pty is sure to hold
)

// A keySearch looks for a clearer example of one kind of finding.
type keySearch struct {
	c     *comparison
	best  *finding
	onPTY bool
	game  *game // reused, as making a game costs more than a short search
}

// shorten returns the clearest example that it can find in the time.
func (c *comparison) shorten(f *finding) *finding {
	if f.kind == wrongKeys {
		return f // it has two keys at most
	}
	s := &keySearch{c: c, best: f, onPTY: f.inC != nil && f.inC.onPTY, game: newGame(seed42)}
	if c.unseedable && f.hasGame() && f.keyCount() > 0 {
		f.inC = nil // its keys would play another game each time
	}
	failedTheProof := slices.Contains(slices.Collect(maps.Values(c.wrongLines)), f.kind)
	if failedTheProof && !c.unseedable {
		s.aimAtWrongLines()
	}
	if s.best.hasGame() {
		s.overSeeds(50, randomMoveLetters)
		s.dropKeys()
		s.useSmallLetters()
	} else {
		s.plantBoard()
	}
	return s.best
}

// find runs a trial, and returns its finding of the kind that is sought, if it has one.
func (s *keySearch) find(tr trial) *finding {
	tr.onPTY = s.onPTY
	run := s.c.runCopy(tr, nil)
	if s.best.kind == wrongScreen || !s.c.canReadBoard {
		return s.c.judge(run)[s.best.kind]
	}
	return s.c.judgeRules(run).found[s.best.kind] // which saves running the Go program
}

// try runs a trial, and reports whether it gave a clearer example.
func (s *keySearch) try(tr trial) bool {
	f := s.find(tr)
	if f == nil || !f.clearerThan(s.best) {
		return false
	}
	s.best = f
	return true
}

// overSeeds tries the port's keys that keysOn gives for one seed after another.
// Once the example is short enough, it stops at the seed atLeast.
func (s *keySearch) overSeeds(atLeast uint32, keysOn func(seed uint32, most int) string) {
	deadline := time.Now().Add(s.c.searchTime)
	for seed := uint32(1); time.Now().Before(deadline); seed++ {
		count := s.best.keyCount()
		goodEnough := count <= shortEnoughKeys && seed > atLeast
		if count <= 1 || goodEnough {
			return
		}
		if keys := keysOn(seed, count-1); keys != "" {
			s.try(trial{seed: seed, keys: s.c.keys.translateFrom(portKeys, keys)})
		}
	}
}

// aimAtWrongLines looks for games that reach a move which failed the proof.
func (s *keySearch) aimAtWrongLines() {
	// Short games come first and alone, as many more of them fit in the time.
	s.overSeeds(2000, func(seed uint32, most int) string {
		return s.keysToWrongLine(seed, min(most, shortEnoughKeys), randomMover(seed))
	})
	s.overSeeds(0, func(seed uint32, most int) string {
		return s.keysToWrongLine(seed, min(most, mostRandomKeys), randomMover(seed))
	})
	if !s.best.hasGame() {
		solve := solverMover()
		s.overSeeds(0, func(seed uint32, most int) string {
			return s.keysToWrongLine(seed, min(most, mostSolverKeys), solve)
		})
	}
}

// keysToWrongLine returns keys that end in a move that failed the proof, or
// none. It runs no program, so it can try many more seeds than play can.
func (s *keySearch) keysToWrongLine(seed uint32, most int, pick searchMover) string {
	const answerToPrompt = 'x'
	g := s.game
	g.reset(setup{rules: original, seed: seed})
	var keys []byte
	for won := false; len(keys) < most && !g.board.dead(); {
		if d, found := s.wrongMoveOn(&g.board); found {
			return string(append(keys, moveLetters[d]))
		}
		d := pick(g.board)
		g.move(d)
		keys = append(keys, moveLetters[d])
		if !won && g.board.largest() == winningTile {
			won = true
			keys = append(keys, answerToPrompt)
		}
	}
	return ""
}

func (s *keySearch) wrongMoveOn(b *board) (d direction, found bool) {
	for d := range directions {
		for position := range side {
			kind, wrong := s.c.wrongLines[lineMoveOn(b, d, position)]
			if wrong && kind == s.best.kind {
				return d, true
			}
		}
	}
	return 0, false
}

// dropKeys leaves out ever smaller stretches of the best example's keys.
func (s *keySearch) dropKeys() {
	deadline := time.Now().Add(s.c.searchTime)
	for size := (s.best.keyCount() + 1) / 2; size > 0; size /= 2 {
		for at := 0; at+size <= s.best.keyCount() && time.Now().Before(deadline); {
			shorter := *s.best.inC
			shorter.keys = shorter.keys[:at] + shorter.keys[at+size:]
			if !s.try(shorter) {
				at += size
			}
		}
	}
}

// useSmallLetters replaces capitals and odd bytes, unless the finding needs them.
func (s *keySearch) useSmallLetters() {
	plain := *s.best.inC
	plain.keys = ""
	for _, letter := range []byte(s.best.inC.keys) {
		plain.keys += string(s.c.keys.keysFor(s.c.keys[letter])[:1])
	}
	if f := s.find(plain); f != nil && !s.best.clearerThan(f) {
		s.best = f
	}
}

// plantBoard is for a finding that no game repeats. It starts from the board before it.
func (s *keySearch) plantBoard() {
	tr := trial{seed: 1, plant: s.best.before}
	const mostPresses = 3 // a move, and an answer to each prompt
	for presses := 1; presses <= mostPresses; presses++ {
		for _, letter := range moveLetters {
			tr.keys = s.c.keys.translateFrom(portKeys, strings.Repeat(string(letter), presses))
			s.try(tr)
		}
	}
}

// A searchMover picks a move that changes a board on which there is one.
type searchMover func(b board) direction

func randomMover(seed uint32) searchMover {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return func(b board) direction {
		for {
			if d := direction(random.IntN(int(directions))); b.canMove(d) {
				return d
			}
		}
	}
}

func solverMover() searchMover {
	const effort = 2 // quick, and enough to win most games
	s := newSolver(testTables(), effort)
	return func(b board) direction {
		d, _ := s.bestMove(b, original.fourPercent)
		return d
	}
}

func randomMoveLetters(seed uint32, most int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	keys := make([]byte, min(most, mostRandomKeys))
	for i := range keys {
		keys[i] = moveLetters[random.IntN(len(moveLetters))]
	}
	return string(keys)
}
