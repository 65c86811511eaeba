//go:build linux

// Playing the copy on each seed.

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "2048/internal/testkit"
)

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
		found := c.judge(run)
		screenAgrees := found[wrongScreen] == nil && found[copyHalts] == nil
		if c.usesPTY && thorough && screenAgrees {
			run.onPTY = true
			for kind, f := range c.judge(c.runCopy(run.trial, nil)) {
				found[kind] = cmp.Or(found[kind], f)
			}
			tally.onPTY++
		}
		c.found.add(found[:]...)
		if found[copyHalts] != nil {
			timeInHalts += time.Since(start)
		}
	}
	return tally
}

// playSeed plays at random. A thorough game also goes for the win, which random play never reaches.
func (c *comparison) playSeed(seed uint32, thorough bool) copyRun {
	tr := trial{seed: seed, keys: c.keys.translateFrom(portKeys, mixedKeys(seed))}
	switch {
	case thorough && c.canReadBoard:
		return c.runCopy(tr, c.pilotToWins())
	case slices.Contains(edgeSeeds, seed):
		// With no board to steer by, these keys win as long as the copy plays as the port does.
		tr.keys = ReadFile(c.t, recordingPath(seed)+".keys")
	}
	return c.runCopy(tr, nil)
}

// mixedKeys is 3,000 random move keys of the port's, with other bytes among them.
func mixedKeys(seed uint32) string {
	const moveKeys = "ijklIJKL"
	const terminalsOwn = "\x03\x11\x13\x1a\x1c" // Ctrl-C, Q, S, Z and \
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var keys []byte
	for range 3000 {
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
