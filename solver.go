// The solver behind hints, autoplay and --bench. First comes the search, then the
// tables that it looks its boards up in, and last the adviser, which runs it beside
// the main loop.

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

// A solver chooses moves by expectimax: the best of the player's moves, and the mean
// over the tiles that may appear. It uses integers only and forgets each search before
// the next, so a board gets the same move on any machine.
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

type cacheEntry struct {
	board packed
	value int32
	stamp uint32 // the search's number times searchStep, plus the bit length of the reach
}

// searchStep is more than any bit length, so stamps sort by search, and then by reach.
const searchStep = 64

func newSolver(t *tables, effort int) *solver {
	cacheBits := min(5+2*effort, 19) // at most 8 MiB
	return &solver{
		tables:     t,
		effort:     effort,
		cache:      make([]cacheEntry, 1<<cacheBits),
		cacheShift: uint(64 - cacheBits),
	}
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

// value is the worth of a board to the player whose move it is. It skips a move that
// looks far worse than one that it has searched.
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

// A packed board has each cell's rank in four bits, so a row is a 16-bit index
// into the tables. It is private to the search.
type packed uint64

const topRank = 15

// pack keeps 32768 and above within four bits, with room to merge. It skips the
// highest of the ranks that are missing from the board, so tiles that differ still
// differ. For example, 65536 beside small tiles is packed as if it were 16384.
// Two tiles can then look one merge closer than they are.
func pack(b *board) (p packed) {
	// A bit for each rank that is not skipped. New tiles need 0 to 2 as they are.
	kept := uint32(0b111)
	for _, tile := range b {
		kept |= 1 << rank(tile)
	}
	for r := bits.Len32(kept) - 1; r > 0; r-- {
		missing := kept&(1<<r) == 0
		topIfKept := r + bits.OnesCount32(kept>>r)
		if missing && topIfKept < topRank {
			kept |= 1<<(r+1) - 1 // there is room for all ranks from here down
		}
	}
	for cell, tile := range b {
		keptBelow := bits.OnesCount32(kept & (1<<rank(tile) - 1))
		p |= packed(min(keptBelow, topRank)) << (4 * cell)
	}
	return p
}

// transposed turns rows into columns: first within each 2x2 block, then block by block.
func (p packed) transposed() packed {
	swap := (p ^ p>>12) & 0x0000f0f00000f0f0
	p ^= swap ^ swap<<12
	swap = (p ^ p>>24) & 0x00000000ff00ff00
	return p ^ swap ^ swap<<24
}

// empties has the lowest bit of each empty cell set.
func (p packed) empties() packed {
	p |= p >> 2
	return ^(p | p>>1) & 0x1111111111111111
}

// tables hold every row's moves and values. They are built on first use, and
// only read after that.
type tables struct {
	left, right rowMoves
	edge, inner [1 << 16]int32
	weights     weights
}

// rowMoves gives each packed row as it is after a move.
type rowMoves [1 << 16]uint16

func (m *rowMoves) apply(p packed) packed {
	return packed(m[uint16(p)]) |
		packed(m[uint16(p>>16)])<<16 |
		packed(m[uint16(p>>32)])<<32 |
		packed(m[p>>48])<<48
}

func newTables(w *weights) *tables {
	t := &tables{weights: *w}
	// The moves are the real game's, which takes four rows at a time.
	for firstRow := 0; firstRow < len(t.left); firstRow += side {
		var b board
		for y := range side {
			row := firstRow + y
			var ranks [side]int32
			for x := range ranks {
				ranks[x] = int32(row) >> (4 * x) & topRank
				b[y*side+x] = tileOfRank(int(ranks[x]))
			}
			t.edge[row] = w.edge.value(ranks)
			t.inner[row] = w.inner.value(ranks)
		}
		b.move(left)
		for cell, tile := range b {
			x, y := cell%side, cell/side
			t.left[firstRow+y] |= uint16(min(rank(tile), topRank)) << (4 * x)
		}
	}
	for row, moved := range &t.left {
		t.right[mirrored(uint16(row))] = mirrored(moved)
	}
	return t
}

// mirrored reverses the four cells of a packed row.
func mirrored(row uint16) uint16 { return row>>12 | row>>4&0xf0 | row<<4&0xf00 | row<<12 }

const illegal = -1 << 30

// expand gives the board after each move and its value at a glance, which is
// illegal if the move changes nothing. It is unrolled because the search
// spends most of its time here.
func (t *tables) expand(p packed, after *[directions]packed, values *[directions]int32) {
	columns := p.transposed()
	u, d := t.left.apply(columns), t.right.apply(columns) // both still transposed
	l, r := t.left.apply(p), t.right.apply(p)
	after[up], after[down] = u.transposed(), d.transposed()
	after[left], after[right] = l, r
	values[up] = ifMoved(u, columns, t.rowsValue(u)+t.rowsValue(after[up]))
	values[left] = ifMoved(l, p, t.rowsValue(l)+t.rowsValue(l.transposed()))
	values[down] = ifMoved(d, columns, t.rowsValue(d)+t.rowsValue(after[down]))
	values[right] = ifMoved(r, p, t.rowsValue(r)+t.rowsValue(r.transposed()))
}

func ifMoved(after, before packed, value int32) int32 {
	if after == before {
		return illegal
	}
	return value
}

func (t *tables) rowsValue(p packed) int32 {
	return t.edge[uint16(p)] + t.inner[uint16(p>>16)] + t.inner[uint16(p>>32)] + t.edge[p>>48]
}

type weights struct {
	edge, inner lineWeights
	death       int32 // how far below the present a lost game lies
	margin      int32 // how much a move that looks worse might yet gain
	rootMargin  int32 // the same, for a move that has been searched
}

// lineWeights say what a row or column is worth. Tiles weigh their rank cubed.
type lineWeights struct {
	empty      int32 // for each empty cell
	pair       int32 // for each two equal tiles with nothing between them
	disorder   int32 // against each step that breaks the line's rise or fall
	endMass    int32 // against the weight of its first and last tiles
	middleMass int32 // against that of the other two
}

// tuned comes from TestTune.
var tuned = weights{
	edge:  lineWeights{empty: 3600, pair: 5500, disorder: 347, endMass: 144, middleMass: 89},
	inner: lineWeights{empty: 890, pair: 10900, disorder: 371, endMass: 93, middleMass: 110},
	death: 1260000, margin: 315000, rootMargin: 270000,
}

func (w *lineWeights) value(ranks [side]int32) (value int32) {
	var rises, falls, lastMass, lastTile int32
	for i, r := range ranks {
		mass := r * r * r
		if i == 0 || i == side-1 {
			value -= w.endMass * mass
		} else {
			value -= w.middleMass * mass
		}
		if i > 0 {
			rises += max(mass-lastMass, 0)
			falls += max(lastMass-mass, 0)
		}
		lastMass = mass
		if r == 0 {
			value += w.empty
			continue
		}
		if r == lastTile {
			value += w.pair
		}
		lastTile = r
	}
	return value - w.disorder*min(rises, falls)
}

// An adviser runs the solver beside the main loop, so that keys are answered
// during a search. It deals with one board at a time.
type adviser struct {
	effort   int
	blocking bool   // each search is waited for, so that piped keys see it in order
	wake     func() // tells the main loop that a search has ended

	solver    *solver // made on first use, as its tables take time and memory
	searching bool
	ended     chan any  // carries what a search panicked with, which is nil as a rule
	found     direction // written by the search; read only after it has ended
	known     key       // the best move, once a search has ended
}

// consider starts a search, unless one has been started. The game must not be
// over, and its board must be the same until the next forget.
func (a *adviser) consider(g *game) {
	if a.searching || a.known != keyNone {
		return
	}
	if a.solver == nil {
		a.solver = newSolver(newTables(&tuned), a.effort)
		a.ended = make(chan any, 1)
	}
	a.searching = true
	a.solver.stop.Store(false)
	go a.search(g.board, g.rules.fourPercent)
	if a.blocking {
		a.collect()
	}
}

func (a *adviser) search(b board, fourPercent int) {
	defer a.wake()
	defer func() { a.ended <- recover() }()
	a.found, _ = a.solver.bestMove(b, fourPercent)
}

// collect waits for the search to end.
func (a *adviser) collect() {
	if panicked := <-a.ended; panicked != nil {
		panic(panicked) // on this goroutine it restores the terminal
	}
	a.searching = false
	a.known = a.found.key()
}

// advice returns the best move, or keyNone while it is not known.
func (a *adviser) advice() key {
	if len(a.ended) > 0 {
		a.collect()
	}
	return a.known
}

// forget drops the advice, and cuts short any search for it.
func (a *adviser) forget() {
	if a.searching {
		a.solver.stop.Store(true)
		a.collect()
	}
	a.known = keyNone
}
