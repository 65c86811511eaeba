package main

import (
	"math/bits"
	"slices"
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

	// The search goes in rounds of growing reach.
	firstReach  = 4 * minReach
	reachGrowth = 5
)

type cacheEntry struct {
	board packed
	value int32
	stamp uint32 // the search's number times searchStep, plus the bit length of the reach
}

// searchStep is more than any bit length, so stamps sort by search, and then by reach.
const searchStep = 64

// A solver chooses moves by expectimax. It uses integers only and forgets each
// search before the next, so a board gets the same move on any machine.
type solver struct {
	*tables
	effort int
	stop   atomic.Bool // makes a search return at once, with some legal move

	cache       []cacheEntry
	cacheShift  uint
	searchStamp uint32 // the present search's number times searchStep

	fourPercent    uint64
	floor          int32 // the table value that counts as lost
	visited, limit int   // positions; past the limit a search is cut off
}

func newSolver(t *tables, effort int) *solver {
	cacheBits := min(5+2*effort, 19) // at most 8 MiB
	return &solver{
		tables:     t,
		effort:     effort,
		cache:      make([]cacheEntry, 1<<cacheBits),
		cacheShift: uint(64 - cacheBits),
	}
}

// budget is how many positions a search may have seen and still go a round
// deeper. Games are lost while many different tiles wait to merge, so each one
// from 8 up earns half as much again.
func (s *solver) budget(b *board) int {
	var present uint // a bit for each tile
	for _, tile := range b {
		present |= uint(tile)
	}
	const base, mostBonuses = 11, 9
	different := bits.OnesCount(present / 8)
	sixtyFourths := base << (2 * s.effort) // of a position, so that halving loses little
	for range min(different, mostBonuses) {
		sixtyFourths += sixtyFourths / 2
	}
	return sixtyFourths / 64
}

// bestMove returns a legal move, if there is one. It deepens until the budget
// is spent or one move is clearly the best.
func (s *solver) bestMove(b board, fourPercent int) (best direction, ok bool) {
	rivals := make([]direction, 0, directions)
	for d := range directions {
		if b.canMove(d) { // the real board, as a packed one with huge tiles is not exact
			rivals = append(rivals, d)
		}
	}
	if len(rivals) == 0 {
		return 0, false
	}
	var after [directions]packed
	var values [directions]int32
	s.expand(pack(&b), &after, &values)
	best = leader(rivals, &values)

	budget := s.budget(&b)
	s.beginSearch(fourPercent, values[best], budget)
	for reach := uint64(firstReach); len(rivals) > 1 && reach <= maxReach; reach *= reachGrowth {
		for _, d := range rivals {
			values[d] = s.expected(after[d], reach)
		}
		if s.visited > s.limit {
			break // unfinished, so the last round stands
		}
		best = leader(rivals, &values)
		if s.visited > budget {
			break
		}
		hopeless := values[best] - s.weights.rootMargin
		rivals = slices.DeleteFunc(rivals, func(d direction) bool { return values[d] <= hopeless })
	}
	return best, true
}

// leader is the first of the moves that have the highest value.
func leader(moves []direction, values *[directions]int32) direction {
	best := moves[0]
	for _, d := range moves {
		if values[d] > values[best] {
			best = d
		}
	}
	return best
}

// beginSearch outdates the cache, and sets the bounds of a new search.
func (s *solver) beginSearch(fourPercent int, presentValue int32, budget int) {
	s.searchStamp += searchStep
	if s.searchStamp == 0 { // it has wrapped round
		clear(s.cache)
	}
	s.fourPercent = uint64(fourPercent)
	s.floor = presentValue - s.weights.death
	s.visited = 0
	s.limit = 16*budget + 100 // lets nearly every round that has begun finish
}

// expected is the mean value of a board over the tiles that may appear on it.
func (s *solver) expected(p packed, reach uint64) int32 {
	const scatter = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, a good hash
	entry := &s.cache[uint64(p)*scatter>>s.cacheShift]
	stamp := s.searchStamp | uint32(bits.Len64(reach))
	if entry.board == p && entry.stamp >= stamp {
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
	// Dividing by more than 100% charges for depth itself, so forced lines end too.
	const depthPercent, rareFours = 160, 10
	divisor := depthPercent * count
	fours := s.fourPercent
	twoReach := reach * (100 - fours) / divisor
	fourReach := reach * fours / divisor
	if twoReach < minReach && fours <= rareFours {
		fours = 0 // too rare to matter at the tip of a branch
	}
	var total uint64
	for ; empties != 0; empties &= empties - 1 {
		two := empties & -empties // the lowest bit, which is a 2 in that cell
		four := two << 1
		total += (100 - fours) * uint64(s.value(p|two, twoReach))
		if fours > 0 {
			total += fours * uint64(s.value(p|four, fourReach))
		}
	}
	value := int32(total/(100*count)) + 1 // when all is lost, last the longest
	*entry = cacheEntry{p, value, stamp}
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
		atBest := glance[d] - s.floor + s.weights.margin
		if d != first && atBest > best {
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
