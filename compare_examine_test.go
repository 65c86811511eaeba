//go:build linux

// Finding out how much of a copy can be compared.

package main

import "slices"

// examine runs the copy once, to see whether the harness gets its keys and its board.
func (c *comparison) examine() {
	run := c.runCopy(trial{seed: 1, keys: anyMoveKey}, nil)
	if run.notGlibc {
		c.say("This C library is not glibc, so the harness brings glibc's random numbers.")
	}
	c.canPlay = run.usedGetchar() || !run.readInput
	switch {
	case !c.canPlay:
		c.say("This copy does not read its keys with getchar, which is unsupported.")
		c.leaveRulesUncompared("no getchar")
	case !c.has(readsState):
		c.say("The rules cannot be compared: that needs the globals int arr[16] and int total.")
		c.leaveRulesUncompared("no arr or no total")
	case !run.usedGetchar():
		c.leaveRulesUncompared("the copy halts before the first key")
	case run.arrCells != cells:
		c.say("The rules cannot be compared: arr has %d cells, not %d.", run.arrCells, cells)
		c.leaveRulesUncompared("arr has " + decimal(run.arrCells) + " cells")
	default:
		c.canReadBoard = true
	}
}

// checkSeeding finds out whether the seed decides the copy's tiles.
func (c *comparison) checkSeeding() {
	tr := trial{seed: 1, keys: c.keys.translateFrom(portKeys, "ijklijkl")}
	first, second := c.runCopy(tr, nil), c.runCopy(tr, nil)
	sameBoard := func(a, b copyTurn) bool { return a.board == b.board }
	drew := slices.ContainsFunc(first.turns, func(turn copyTurn) bool { return turn.drew })
	dealt := first.usedGetchar() && countTiles(first.turns[0].board) > 0
	dealtWithoutRand := dealt && !drew
	repeats := slices.EqualFunc(first.turns, second.turns, sameBoard)
	if dealtWithoutRand || !repeats {
		c.unseedable = true
		c.say("The harness cannot seed this copy: its tiles do not come from rand or random alone.")
		c.whyUncompared[newTilesPart] = "the harness cannot seed the copy"
	}
}
