package main

import "math/bits"

// A packed board has each cell's rank in four bits, so a row is a 16-bit index
// into the tables. It is private to the search.
type packed uint64

const topRank = 15

// pack keeps 32768 and above within four bits, with room to merge. It skips the
// highest of the ranks that are missing from the board, so tiles that differ still
// differ. For example, 65536 beside small tiles is packed as if it were 16384.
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

// rowMoves gives each packed row as it is after a move.
type rowMoves [1 << 16]uint16

func (m *rowMoves) apply(p packed) packed {
	return packed(m[uint16(p)]) |
		packed(m[uint16(p>>16)])<<16 |
		packed(m[uint16(p>>32)])<<32 |
		packed(m[p>>48])<<48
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

func (t *tables) rowsValue(p packed) int32 {
	return t.edge[uint16(p)] + t.inner[uint16(p>>16)] + t.inner[uint16(p>>32)] + t.edge[p>>48]
}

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
