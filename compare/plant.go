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
			play(c.largeTileTrial(top, n), n%ptyEvery == 0)
		}
	}
	if c.found.countIn(winPart)+c.found.countIn(gameOverPart) > 0 {
		return // where the two meet, a fault in one could be blamed on the other
	}
	for _, letter := range c.bytesTried {
		play(c.promptTrial(letter), false)
	}
}

// largeTileTrial is a few moves on a crowded board. The first joins two tiles of the rank
// top, and the next two go back and forth. No game joins two of its largest, so their
// boards go to the size below.
func (c *comparison) largeTileTrial(top, number int) trial {
	const randomMoves = 18
	seed := top*c.plants + number
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	j := nthJoin(seed, min(tileOfRank(top), largestInAGame/2))

	plant := turnState{board: j.board(random)}
	mostPoints := (rank(j.tile) - 1) * plant.board.sum()
	plant.score = 4 * random.IntN(mostPoints/4) // as each join gives a multiple of 4
	forth, back := moveLetters[j.toward], moveLetters[(j.toward+2)%directions]
	keys := string([]byte{forth, back, forth}) + mixedKeys(uint32(seed), randomMoves)
	return trial{seed: uint32(seed), keys: c.keys.translateFrom(portKeys, keys), plant: plant}
}

// A plannedJoin is what the first move on a planted board is to do.
type plannedJoin struct {
	tile      int
	toward    direction
	position  int // of the line
	near, far int // the two places in it, from the wall
}

// nthJoin goes through each direction, each line and each two places in it, as n grows.
func nthJoin(n, tile int) plannedJoin {
	const ways = int(directions)
	pairs := [...][2]int{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}, {0, 3}}
	pair := pairs[n/ways/side%len(pairs)]
	return plannedJoin{tile, direction(n % ways), n / ways % side, pair[0], pair[1]}
}

// board lays out the tiles that matter most first. Small ones take the place of any that
// could help to make a tile that no game has, at which a correct copy may halt.
//
// A correct copy may learn of its largest tile and of its win only as tiles join. So no
// tile is larger than the join makes, and two 1024s join too if it makes 2048 or more.
func (j plannedJoin) board(random *rand.Rand) (b board) {
	const smallSizes, roomForSmallTiles = 5, 1024 // the new ones included
	var laid [cells]bool
	lay := func(cell uint8, tile int) {
		if b.sum()+tile > 2*largestInAGame-roomForSmallTiles {
			tile = tileOfRank(1 + random.IntN(smallSizes))
		}
		if !laid[cell] {
			b[cell], laid[cell] = tile, true
		}
	}
	// The lines come in two halves of the board, so the third and the fourth are side by side.
	all := &lines[j.toward]
	line, second := all[j.position], all[j.position^1]
	third, fourth := all[j.position^2], all[j.position^3]

	lay(line[j.near], j.tile)
	lay(line[j.far], j.tile)
	for _, between := range line[j.near+1 : j.far] {
		lay(between, 0)
	}
	if halfWin := winningTile / 2; j.tile >= halfWin {
		lay(second[0], halfWin)
		lay(second[1], halfWin)
	}
	// A faulty move may join a neighbour as well. From line to line, that is half as large.
	if j.near > 0 {
		lay(line[j.near-1], 2*j.tile>>j.position)
	} else if j.far < side-1 {
		lay(line[j.far+1], 2*j.tile>>j.position)
	}
	rest := randomCrowdedBoard(random, rank(j.tile))
	if random.IntN(2) == 0 {
		// Going back and forth fills this board, until just one pair keeps off game over.
		rest = randomDeadBoard(random, rank(j.tile))
		lay(third[j.near], 2*j.tile)
		lay(fourth[j.near], 2*j.tile)
	}
	for _, cell := range random.Perm(cells) {
		lay(uint8(cell), tileOfRank(int(rest[cell])))
	}
	return b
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
