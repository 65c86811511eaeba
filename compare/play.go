//go:build linux

// Playing the copy: first on each seed, to find differences, and then in search of fewer
// keys that show each of them.

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// playSeeds plays and judges each seed. The first few, and some later ones, are played
// thoroughly, and then once more on a pty.
func (c *comparison) playSeeds() (tally playTally) {
	const thoroughEvery = 20 // seeds
	progressEvery := max(10, len(c.seeds)/20)
	var timeInHalts time.Duration
	for i, seed := range c.seeds {
		if timeInHalts >= copySilenceLimit {
			c.say("Play ends after %d of %d seeds, as the copy keeps halting.", i, len(c.seeds))
			break
		}
		if i%progressEvery == 0 {
			c.say("Playing seed %d of %d.", i+1, len(c.seeds))
		}
		start := time.Now()
		thorough := i < len(edgeSeeds) || (i+1)%thoroughEvery == 0
		run := c.playSeed(seed, thorough)
		tally.count(run)
		if c.usesPTY && thorough {
			tally.onPTY++
		}
		found := c.judgeWithPTY(run, thorough)
		c.found.add(found...)
		if found.of(copyHalts) != nil {
			timeInHalts += time.Since(start)
		}
	}
	return tally
}

// judgeWithPTY judges a run. If asked, it adds what only a terminal shows of the same keys.
func (c *comparison) judgeWithPTY(run copyRun, alsoOnPTY bool) findings {
	winPlaces, overPlaces := maps.Clone(c.winPlaces), maps.Clone(c.overPlaces)
	found := c.judge(run)
	if alsoOnPTY && c.usesPTY && found.of(copyHalts) == nil {
		c.winPlaces, c.overPlaces = winPlaces, overPlaces // or hindsight could change a judgement
		run.onPTY = true
		found.addNew(c.judge(c.runCopy(run.trial, nil)))
	}
	return found
}

// playSeed plays at random. A thorough game also goes for the win, which random play
// never reaches.
func (c *comparison) playSeed(seed uint32, thorough bool) copyRun {
	tr := trial{seed: seed, keys: c.keys.translateFrom(portKeys, mixedKeys(seed, c.moves))}
	switch {
	case thorough && c.canReadBoard:
		return c.runCopy(tr, c.pilotToWins())
	case slices.Contains(edgeSeeds, seed):
		// With no board to steer by, these keys win as long as the copy plays as the port does.
		tr.keys = c.recordedKeys(seed)
	}
	return c.runCopy(tr, nil)
}

// mixedKeys is random move keys of the port's, with other bytes among them.
func mixedKeys(seed uint32, moves int) string {
	const moveKeys = "ijklIJKL"
	const terminalsOwn = "\x03\x11\x13\x1a\x1c" // Ctrl-C, Q, S, Z and \
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var keys []byte
	for range moves {
		other := byte(random.IntN(256))
		if random.IntN(8) == 0 && strings.IndexByte(terminalsOwn, other) < 0 {
			keys = append(keys, other)
		}
		keys = append(keys, moveKeys[random.IntN(len(moveKeys))])
	}
	return string(keys)
}

// pilotToWins lets the solver steer the copy's own board to 2048. It does so in
// two games, as the prompt has to come in the first of them only.
func (c *comparison) pilotToWins() pilot {
	solve := solverMover()
	var previous board
	wins := 0
	return func(b board) (letter byte, chosen bool) {
		stuck := b == previous // so the solver would only repeat itself
		won := b.largest() >= winningTile
		if won && previous.largest() < winningTile {
			wins++
		}
		previous = b
		if wins == 2 || won || stuck || b.dead() {
			return 0, false
		}
		letters := c.keys.keysFor(keyMeaning(solve(b)))
		if len(letters) == 0 {
			return 0, false
		}
		return letters[0], true
	}
}

// A playTally says how much play there has been.
type playTally struct{ seeds, onPTY, frames, wins, gameOvers int }

func (tally *playTally) count(run copyRun) {
	tally.seeds++
	for _, turn := range run.turns {
		tally.frames += strings.Count(turn.printed, compatClear)
		tally.wins += strings.Count(turn.printed, compatWin)
		tally.gameOvers += strings.Count(turn.printed, compatOver)
	}
}

func (tally playTally) String() string {
	return fmt.Sprintf("%d seeds (%d also on a pty): %d frames, %d wins, %d game overs",
		tally.seeds, tally.onPTY, tally.frames, tally.wins, tally.gameOvers)
}

// Looking for fewer keys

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
	s := &keySearch{c: c, best: f, game: newGame(setup{rules: original})}
	s.onPTY = f.inC != nil && f.inC.onPTY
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
		return s.c.judge(run).like(s.best)
	}
	return s.c.judgeRules(run).found.like(s.best) // which saves running the Go program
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

// Choosing moves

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

var solverTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

func solverMover() searchMover {
	const effort = 2 // quick, and enough to win most games
	s := newSolver(solverTables(), effort)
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
