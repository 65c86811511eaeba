// Tests of the board.

package main

import (
	"fmt"
	"testing"

	. "2048/internal/testkit"
)

// pushRow is the rule of 2048 as a player would state it, with no passes.
func pushRow(row [side]int) (out [side]int, points int) {
	var tiles []int
	for _, tile := range row {
		if tile != 0 {
			tiles = append(tiles, tile)
		}
	}
	for i := 0; len(tiles) > 0; i++ {
		if len(tiles) > 1 && tiles[0] == tiles[1] {
			out[i], tiles = 2*tiles[0], tiles[2:]
			points += out[i]
		} else {
			out[i], tiles = tiles[0], tiles[1:]
		}
	}
	return out, points
}

// lay puts a row on an empty board, its first cell at the wall of d.
func lay(row [side]int, d direction, lane int) (b board) {
	for i, tile := range row {
		if d == down || d == right {
			i = side - 1 - i
		}
		if d == left || d == right {
			b[lane*side+i] = tile
		} else {
			b[i*side+lane] = tile
		}
	}
	return b
}

func TestEveryRowInEveryDirection(t *testing.T) {
	const values = 18 // 0, 2 … 131072
	for n := range values * values * values * values {
		var row [side]int
		for i := range row { // the digits of n
			row[i] = tileOfRank(n % values)
			n /= values
		}
		wantRow, wantPoints := pushRow(row)
		for d := range directions {
			for lane := range side {
				b, want := lay(row, d, lane), lay(wantRow, d, lane)
				points, changed := b.move(d)
				if b != want || points != wantPoints || changed != (wantRow != row) {
					t.Errorf("got %v, %d points, changed %v", b, points, changed)
					t.Fatalf("%v toward %c: want %v, %d points", row, d.key(), want, wantPoints)
				}
			}
		}
	}
}

func TestKnownRows(t *testing.T) {
	for _, c := range []struct {
		from   board
		d      direction
		want   board
		points int
	}{
		{board{8, 8, 16, 0}, left, board{16, 16}, 16},
		{board{0, 4, 4, 4}, right, board{0, 0, 4, 8}, 8},
		{board{2, 2, 2, 2}, left, board{4, 4}, 8},
		{board{32768, 32768}, left, board{65536}, 65536},
	} {
		b := c.from
		points, _ := b.move(c.d)
		move := fmt.Sprintf("%v toward %c", c.from, c.d.key())
		WantEqual(t, move, b, c.want)
		WantEqual(t, "the points for "+move, points, c.points)
	}
}

var deadBoard = board{2, 4, 2, 4, 4, 2, 4, 2, 2, 4, 2, 4, 4, 2, 4, 2}

func TestDeadNeedsNoGapAndNoPair(t *testing.T) {
	if !deadBoard.dead() {
		t.Error("a chequered board is not called dead")
	}
	for cell := range cells {
		for _, tile := range []int{0, 6 - deadBoard[cell]} {
			b := deadBoard
			b[cell] = tile
			if b.dead() {
				t.Errorf("%v is called dead, but has a move", b)
			}
		}
	}
}
