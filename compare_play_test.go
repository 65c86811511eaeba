//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// comparisonKeys is 3,000 move keys, and other bytes among them. A solver, if
// there is one, plays first, as random play never reaches the win prompt.
func comparisonKeys(seed uint32, solve searchMover) string {
	r, g := rand.New(rand.NewPCG(uint64(seed), 0)), newGame(setup{rules: original, seed: seed})
	var keys []byte
	for range 3000 {
		if solve != nil && g.board.largest() < winningTile && !g.board.dead() {
			d := solve(g.board)
			g.move(d)
			keys = append(keys, moveLetters[d])
			continue
		}
		const terminalsOwn = "\x03\x11\x13\x1a\x1c" // Ctrl-C, Q, S, Z and \
		if other := byte(r.IntN(256)); r.IntN(8) == 0 && strings.IndexByte(terminalsOwn, other) < 0 {
			keys = append(keys, other)
		}
		keys = append(keys, "ijklIJKL"[r.IntN(8)])
	}
	return string(keys)
}

// playTrial notes the trial's findings, and returns them with the Go program's output.
func (c *comparison) playTrial(tr trial) (found [findingKinds]*finding, output string) {
	output = runCompat(c.user, binary, tr)
	run, ours := c.runCopy(tr), compatTurns(tr, output)
	found = c.judge(tr, run, ours)
	for kind := range findingKinds {
		c.note(kind, found[kind])
	}
	samePrint := func(a, b comparedTurn) bool { return a.printed == b.printed }
	c.screensDiffer = c.screensDiffer || !slices.EqualFunc(run.turns, ours, samePrint)
	return found, output
}

// playSeeds plays every seed, and returns how much play that was.
func (c *comparison) playSeeds() string {
	solve := solverMover()
	var frames, wins, overs, onPTYs int
	var halted time.Duration
	for i, seed := range c.seeds {
		if halted >= copySilenceLimit {
			c.say("Play ends after %d of %d seeds, as the C program keeps halting.", i, len(c.seeds))
			break
		}
		if i%max(10, len(c.seeds)/20) == 0 {
			c.say("Playing seed %d of %d.", i+1, len(c.seeds))
		}
		thorough := i < c.thorough || i%20 == 19
		tr := trial{seed: seed, keys: comparisonKeys(seed, nil)}
		if thorough {
			tr.keys = comparisonKeys(seed, solve)
		}
		start := time.Now()
		found, output := c.playTrial(tr)
		if thorough && found == [findingKinds]*finding{} {
			tr.onPTY = true
			found, _ = c.playTrial(tr)
			onPTYs++
		}
		if found[haltFinding] != nil {
			halted += time.Since(start)
		}
		frames += strings.Count(output, compatClear)
		wins += strings.Count(output, compatWin)
		overs += strings.Count(output, compatOver)
	}
	return fmt.Sprintf("%d seeds (%d also on a pty): %d frames, %d wins, %d game overs", len(c.seeds), onPTYs, frames, wins, overs)
}
