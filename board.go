// The board and its one operation, a move: slide, merge, slide. Here, in game.go and
// in compat.go, a comment that says "In C" names the counterpart in the C program.

package main

import (
	"math/bits"
	"slices"
)

const (
	side  = 4
	cells = side * side
)

// A board holds tile values row by row. Zero is an empty cell.
// In C: arr.
type board [cells]int

type direction uint8

const (
	up direction = iota
	left
	down
	right
	directions // how many there are
)

// moveLetters are the original's keys, indexed by direction. Files and traces
// use them too.
const moveLetters = "ijkl"

// lines lists the cells of each row or column, starting at the wall that the
// tiles move toward, so that one routine serves all four directions.
var lines = [directions][side][side]uint8{
	up:    {{0, 4, 8, 12}, {1, 5, 9, 13}, {2, 6, 10, 14}, {3, 7, 11, 15}},
	left:  {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}, {12, 13, 14, 15}},
	down:  {{12, 8, 4, 0}, {13, 9, 5, 1}, {14, 10, 6, 2}, {15, 11, 7, 3}},
	right: {{3, 2, 1, 0}, {7, 6, 5, 4}, {11, 10, 9, 8}, {15, 14, 13, 12}},
}

// move makes the original's three passes. It returns the sum of the merged
// tiles and whether anything changed.
// In C: move_up_pre, move_down_pre, move_left_pre and move_right_pre, for which
// is_move and is_merge say whether anything changed.
func (b *board) move(d direction) (points int, changed bool) {
	before := *b
	b.slide(d)
	points = b.merge(d)
	b.slide(d)
	return points, *b != before
}

// slide packs the tiles of each line against the wall.
// In C: move_up, move_down, move_left and move_right, with move_go.
func (b *board) slide(d direction) {
	for _, line := range &lines[d] {
		free := 0
		for _, cell := range &line {
			tile := b[cell]
			b[cell] = 0
			b[line[free]] = tile
			if tile != 0 {
				free++
			}
		}
	}
}

// merge joins equal neighbours, those nearest the wall first. The gap that a
// merge leaves is what keeps a tile from merging twice.
// In C: merge, and the loops that call it.
func (b *board) merge(d direction) (points int) {
	for _, line := range &lines[d] {
		for i := range side - 1 {
			near, far := line[i], line[i+1]
			if b[near] != 0 && b[near] == b[far] {
				b[near] *= 2
				b[far] = 0
				points += b[near]
			}
		}
	}
	return points
}

// canMove reports whether a move toward d would change the board.
func (b *board) canMove(d direction) bool {
	trial := *b
	_, changed := trial.move(d)
	return changed
}

// dead reports whether the board has no gap and no equal neighbours.
// In C: is_dead.
func (b *board) dead() bool {
	for cell, tile := range b {
		equalsLeft := cell%side > 0 && tile == b[cell-1]
		equalsAbove := cell >= side && tile == b[cell-side]
		if tile == 0 || equalsLeft || equalsAbove {
			return false
		}
	}
	return true
}

// largest is the board's largest tile.
// In C: the loop of max_num.
func (b *board) largest() int { return slices.Max(b[:]) }

func (b *board) sum() (total int) {
	for _, tile := range b {
		total += tile
	}
	return total
}

// rank is a tile's power of two: 1 for a 2, 11 for 2048, 0 for an empty cell.
func rank(tile int) int { return bits.Len(uint(tile) >> 1) }

// tileOfRank is the inverse of rank.
func tileOfRank(r int) int {
	if r == 0 {
		return 0
	}
	return 1 << r
}
