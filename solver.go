package main

import (
	"math/bits"
	"sync/atomic"
)

const (
	defaultEffort = 6
	maxEffort     = 9

	// The search's values count up from a lost game. A live board is worth
	// enough more that averaging cannot round the difference away.
	lost      = 0
	leastLive = 1 << 10

	// Each new tile divides a branch's reach by its odds, and the branch ends
	// below minReach. So likely and cramped lines are followed the furthest.
	minReach = 16
	maxReach = 1 << 31
)

type cacheEntry struct {
	board packed
	value int32
	// The search's number above the bit length of the reach: an entry serves
	// if its mark is at least the one asked for.
	mark uint32
}

// A solver chooses moves by expectimax. It uses integers only and forgets each
// search before the next, so a board gets the same move on any machine.
type solver struct {
	*tables
	effort int
	stop   atomic.Bool // makes a search return at once, with some legal move

	cache      []cacheEntry
	cacheShift uint
	search     uint32

	fourPercent    uint64
	floor          int32 // the table value that counts as lost
	visited, limit int   // positions; past the limit a search is cut off
}

func newSolver(t *tables, effort int) *solver {
	cacheBits := min(5+2*effort, 19) // at most 8 MiB
	return &solver{tables: t, effort: effort, cache: make([]cacheEntry, 1<<cacheBits), cacheShift: uint(64 - cacheBits)}
}

// budget is how many positions a search may have seen and still go a round
// deeper. Games are lost while many different tiles wait to merge, so each one
// from 8 up earns half as much again.
func (s *solver) budget(b *board) int {
	tiles, budget := uint(0), 11<<(2*s.effort)
	for _, tile := range b {
		tiles |= uint(tile)
	}
	for range min(bits.OnesCount(tiles/8), 9) {
		budget += budget / 2
	}
	return budget / 64
}

// bestMove returns a legal move, if there is one. It deepens until the budget
// is spent or one move is clearly the best.
func (s *solver) bestMove(b board, fourPercent int) (best direction, ok bool) {
	var after [directions]packed
	var values [directions]int32
	s.expand(pack(&b), &after, &values)
	rivals := make([]direction, 0, directions)
	for d := range directions {
		if b.canMove(d) { // the real board, as a packed one with huge tiles is not exact
			if len(rivals) == 0 || values[d] > values[best] {
				best = d
			}
			rivals = append(rivals, d)
		}
	}
	s.search += 64 // leaves six bits of a mark for the reach
	if s.search == 0 {
		clear(s.cache)
	}
	budget := s.budget(&b)
	s.fourPercent, s.floor = uint64(fourPercent), values[best]-s.weights.death
	s.visited, s.limit = 0, 16*budget+100
	for reach := uint64(4 * minReach); len(rivals) > 1 && reach <= maxReach; reach *= 5 {
		leader := rivals[0]
		for _, d := range rivals {
			values[d] = s.expected(after[d], reach)
			if values[d] > values[leader] {
				leader = d
			}
		}
		if s.visited > s.limit {
			break // unfinished, so the last round stands
		}
		best = leader
		if s.visited > budget {
			break
		}
		near := rivals[:0]
		for _, d := range rivals {
			if values[d]+s.weights.rootMargin > values[best] {
				near = append(near, d)
			}
		}
		rivals = near
	}
	return best, len(rivals) > 0
}

// expected is the mean value of a board over the tiles that may appear on it.
func (s *solver) expected(p packed, reach uint64) int32 {
	entry := &s.cache[uint64(p)*0x9e3779b97f4a7c15>>s.cacheShift]
	mark := s.search | uint32(bits.Len64(reach))
	if entry.board == p && entry.mark >= mark {
		return entry.value
	}
	if s.stop.Load() {
		s.limit = -1
	}
	empties := p.empties()
	count := uint64(bits.OnesCount64(uint64(empties)))
	if s.visited > s.limit || count == 0 {
		return leastLive
	}
	// Above 100, the divisor charges for depth itself, so forced lines end too.
	fours, share := s.fourPercent, 160*count
	twoReach, fourReach := reach*(100-fours)/share, reach*fours/share
	if twoReach < minReach && fours <= 10 {
		fours = 0 // too rare to matter at the tip of a branch
	}
	var total uint64
	for ; empties != 0; empties &= empties - 1 {
		two := empties & -empties
		total += (100 - fours) * uint64(s.value(p|two, twoReach))
		if fours > 0 {
			total += fours * uint64(s.value(p|two<<1, fourReach))
		}
	}
	value := int32(total/(100*count)) + 1 // when all is lost, last the longest
	*entry = cacheEntry{p, value, mark}
	return value
}

// value is the worth of a board to the player whose move it is.
func (s *solver) value(p packed, reach uint64) int32 {
	s.visited++
	var after [directions]packed
	var glance [directions]int32
	s.expand(p, &after, &glance)
	top := max(glance[up], glance[left], glance[down], glance[right])
	switch {
	case top == illegal:
		return lost
	case reach < minReach || top < s.floor: // unlikely or ruined
		return max(top-s.floor, leastLive)
	}
	first := up
	for glance[first] != top {
		first++
	}
	best := s.expected(after[first], reach)
	for d := range directions {
		if d != first && glance[d]-s.floor+s.weights.margin > best {
			best = max(best, s.expected(after[d], reach))
		}
	}
	return best
}

// playOut plays a game to its end.
func (s *solver) playOut(g *game) result {
	for {
		d, ok := s.bestMove(g.board, g.rules.fourPercent)
		if !ok {
			return g.result()
		}
		g.move(d)
	}
}
