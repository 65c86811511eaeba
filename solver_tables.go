package main

import "math/bits"

// A packed board has each cell's rank in four bits, so a row is a 16-bit index
// into the tables. It is private to the search.
type packed uint64

const topRank = 15

// pack keeps 32768 and above within four bits, with room to merge, by closing
// the highest gaps among the ranks. Tiles that differ still differ.
func pack(b *board) (p packed) {
	present := uint32(0b111) // new tiles keep their ranks
	for _, tile := range b {
		present |= 1 << rank(tile)
	}
	top := bits.Len32(present) - 1
	for gap := top; gap > 0; gap-- {
		if present&(1<<gap) == 0 && gap+bits.OnesCount32(present>>gap) < topRank {
			present |= 1<<(gap+1) - 1 // there is room for the gaps from here down
		}
	}
	for i, tile := range b {
		p |= packed(min(bits.OnesCount32(present&(1<<rank(tile)-1)), topRank)) << (4 * i)
	}
	return p
}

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

// lineWeights say what a row or column is worth. Tiles weigh their rank cubed.
type lineWeights struct {
	empty      int32 // for each empty cell
	pair       int32 // for each two equal tiles with nothing between them
	disorder   int32 // against each step that breaks the line's rise or fall
	endMass    int32 // against the weight of its first and last tiles
	middleMass int32 // against that of the other two
}

type weights struct {
	edge, inner lineWeights
	death       int32 // how far below the present a lost game lies
	margin      int32 // how much a move that looks worse might yet gain
	rootMargin  int32 // the same, for a move that has been searched
}

// tuned comes from TestTune.
var tuned = weights{
	edge:  lineWeights{empty: 3600, pair: 5500, disorder: 347, endMass: 144, middleMass: 89},
	inner: lineWeights{empty: 890, pair: 10900, disorder: 371, endMass: 93, middleMass: 110},
	death: 1260000, margin: 315000, rootMargin: 270000,
}

func (w *lineWeights) value(ranks [side]int32) (value int32) {
	var rises, falls, before, lastTile int32
	for i, r := range ranks {
		mass := r * r * r
		if i == 0 || i == side-1 {
			value -= w.endMass * mass
		} else {
			value -= w.middleMass * mass
		}
		if i > 0 {
			rises, falls = rises+max(mass-before, 0), falls+max(before-mass, 0)
		}
		before = mass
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

type rowMoves [1 << 16]uint16

func (m *rowMoves) apply(p packed) packed {
	return packed(m[uint16(p)]) | packed(m[uint16(p>>16)])<<16 | packed(m[uint16(p>>32)])<<32 | packed(m[p>>48])<<48
}

// tables hold every row's moves and values. They are built on first use, and
// only read after that.
type tables struct {
	left, right rowMoves
	edge, inner [1 << 16]int32
	weights     weights
}

func newTables(w *weights) *tables {
	t := &tables{weights: *w}
	mirror := func(row uint16) uint16 { return row>>12 | row>>4&0xf0 | row<<4&0xf00 | row<<12 }
	for first := 0; first < len(t.left); first += side {
		var b board // the real game moves four rows at a time
		for i := range side {
			var ranks [side]int32
			for x := range ranks {
				ranks[x] = int32(first+i) >> (4 * x) & 15
				b[i*side+x] = tileOfRank(int(ranks[x]))
			}
			t.edge[first+i], t.inner[first+i] = w.edge.value(ranks), w.inner.value(ranks)
		}
		b.move(left)
		for cell, tile := range b {
			t.left[first+cell/side] |= uint16(min(rank(tile), topRank)) << (cell % side * 4)
		}
	}
	for row, moved := range &t.left {
		t.right[mirror(uint16(row))] = mirror(moved)
	}
	return t
}

func (t *tables) rowsValue(p packed) int32 {
	return t.edge[uint16(p)] + t.inner[uint16(p>>16)] + t.inner[uint16(p>>32)] + t.edge[p>>48]
}

const illegal = -1 << 30

// expand gives the board after each move and its value at a glance, which is
// illegal if the move changes nothing. It is unrolled because the search
// spends most of its time here.
func (t *tables) expand(p packed, after *[directions]packed, values *[directions]int32) {
	columns := p.transposed()
	u, l, d, r := t.left.apply(columns), t.left.apply(p), t.right.apply(columns), t.right.apply(p)
	after[up], after[left], after[down], after[right] = u.transposed(), l, d.transposed(), r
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
