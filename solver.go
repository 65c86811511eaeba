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
	stop  atomic.Bool // makes a search return at once, with some legal move
	limit int         // of positions a move; most moves take a quarter of it or less

	cache      []cacheEntry
	cacheShift uint
	search     uint32

	fourPercent uint64
	floor       int32 // the table value that counts as lost
	allowance   int   // positions until the search is cut off
}

func newSolver(t *tables, effort int) *solver {
	cacheBits := min(4+2*effort, 19) // at most 8 MiB
	return &solver{tables: t, limit: 64 << (2 * effort), cache: make([]cacheEntry, 1<<cacheBits), cacheShift: uint(64 - cacheBits)}
}

// bestMove returns a legal move, if there is one. It deepens until the budget
// is spent or one move is clearly the best.
func (s *solver) bestMove(b board, fourPercent int) (best direction, ok bool) {
	var after [directions]packed
	var values [directions]int32
	s.expand(pack(&b), &after, &values)
	rivals := make([]direction, 0, directions)
	for d := range directions {
		if b.canMove(d) {
			if rivals = append(rivals, d); len(rivals) == 1 || values[d] > values[best] {
				best = d
			}
		}
	}
	if s.search += 64; s.search == 0 {
		clear(s.cache)
	}
	s.fourPercent, s.floor, s.allowance = uint64(fourPercent), values[best]-s.weights.death, s.limit
	for reach := uint64(4 * minReach); len(rivals) > 1 && reach <= maxReach; reach *= 4 {
		leader := rivals[0]
		for _, d := range rivals {
			if values[d] = s.expected(after[d], reach); values[d] > values[leader] {
				leader = d
			}
		}
		if s.allowance < 0 {
			break // unfinished, so the last round stands
		}
		if best = leader; s.limit-s.allowance > s.limit/16 {
			break // the next round would cost several times as much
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
		s.allowance = -1
	}
	empties := p.empties()
	count := uint64(bits.OnesCount64(uint64(empties)))
	if s.allowance < 0 || count == 0 {
		return leastLive
	}
	// Dividing by more than 100 ends even a line of forced tiles.
	fours, share := s.fourPercent, 110*count
	twoReach, fourReach := reach*(100-fours)/share, reach*fours/share
	if twoReach < minReach && count > 2 && fours <= 10 {
		fours = 0 // rare, and with this much room not deadly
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
	s.allowance--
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
