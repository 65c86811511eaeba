//go:build linux

// Playing the copy on planted boards, for what its games seldom or never reach. This goes
// through its own keys, so it judges the code that runs, whatever that is called.

package main

import (
	"math/rand/v2"
	"time"
)

// playPlants comes after the games and the proof, whose examples are the clearer ones.
func (c *comparison) playPlants() {
	const ptyEvery = 20 // boards
	c.say("Playing on planted boards, with tiles up to %d.", tileOfRank(c.proofRank))
	var timeInHalts time.Duration
	play := func(tr trial, alsoOnPTY bool) {
		if timeInHalts >= copySilenceLimit {
			return
		}
		start := time.Now()
		found := c.judgeWithPTY(c.runCopy(tr, nil), alsoOnPTY)
		c.found.addNew(found)
		if found.of(copyHalts) != nil {
			timeInHalts += time.Since(start)
		}
	}
	for top := crowdSizes; top <= c.proofRank; top++ {
		for n := range c.plants {
			play(c.largeTileTrial(uint32(top*c.plants+n), top), n%ptyEvery == 0)
		}
	}
	if c.found.countIn(winPart)+c.found.countIn(gameOverPart) > 0 {
		return // where the two meet, a fault in one could be blamed on the other
	}
	for _, letter := range c.bytesTried {
		play(c.promptTrial(letter), false)
	}
}

// largeTileTrial is a few moves on a crowded board, whose largest tiles have the rank top.
//
// A correct copy may learn of its largest tile and of its win only as tiles join. So the
// first move joins two of the largest, and also two 1024s if it is to make 2048 or more.
func (c *comparison) largeTileTrial(seed uint32, top int) trial {
	const moves = 20
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	ranks := randomCrowdedBoard(random, top)
	if random.IntN(2) == 0 {
		ranks = randomDeadBoard(random, top) // which soon comes to game over
	}
	d := direction(random.IntN(int(directions)))
	line := lines[d][random.IntN(side)]
	ranks[line[0]], ranks[line[1]] = uint8(top), uint8(top)
	if halfWin := uint8(rank(winningTile / 2)); uint8(top) >= halfWin {
		ranks[line[2]], ranks[line[3]] = halfWin, halfWin
	}

	plant := turnState{board: proofQuestion{ranks: ranks}.board()}
	plant.score = random.IntN(top * plant.board.sum()) // a game would have about the most
	keys := string(moveLetters[d]) + mixedKeys(seed, moves)
	return trial{seed: seed, keys: c.keys.translateFrom(portKeys, keys), plant: plant}
}

// promptTrial wins and ends a game with one move, and gives both prompts the same answer.
func (c *comparison) promptTrial(answer byte) trial {
	lastMoveIsLeft := board{
		1024, 1024, 8, 16,
		8, 32, 64, 128,
		16, 64, 128, 256,
		32, 128, 256, 512,
	}
	move := c.keys.translateFrom(portKeys, string(moveLetters[left]))
	keys := move + string([]byte{answer, answer}) + move
	return trial{seed: 1, keys: keys, plant: turnState{board: lastMoveIsLeft}}
}
