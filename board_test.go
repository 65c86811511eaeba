package main

import (
	"math/rand"
	"testing"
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
		for i, rest := 0, n; i < side; i, rest = i+1, rest/values {
			row[i] = 1 << (rest % values) &^ 1
		}
		want, wantPoints := pushRow(row)
		for d := range directions {
			for lane := range side {
				b := lay(row, d, lane)
				points, changed := b.move(d)
				if b != lay(want, d, lane) || points != wantPoints || changed != (want != row) {
					t.Fatalf("%v toward %c, lane %d: %v, %d points, changed %v; want %v, %d points",
						row, d.key(), lane, b, points, changed, lay(want, d, lane), wantPoints)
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
		if points, _ := b.move(c.d); b != c.want || points != c.points {
			t.Errorf("%v toward %c: %v with %d points, want %v with %d", c.from, c.d.key(), b, points, c.want, c.points)
		}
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

func TestRuleSetsDealAndScore(t *testing.T) {
	for i, want := range []struct{ tiles, fours int }{{2, 0}, {2, 10}, {2, 50}, {1, 50}} {
		for seed := range uint32(200) {
			g, random := newGame(setup{rules: ruleSets[i], seed: seed}), newStream(seed)
			var b board
			draw := func() {
				cell := random.next() % 16
				for b[cell] != 0 {
					cell = random.next() % 16
				}
				b[cell] = 2
				if want.fours > 0 && random.next()%100 < want.fours {
					b[cell] = 4
				}
			}
			for range want.tiles {
				draw()
			}
			for n, score := 0, 0; n < 40; n++ {
				if g.rules.name == "sum" {
					score = b.sum()
				}
				if g.board != b || g.score != score {
					t.Fatalf("%s, seed %d, key %d: %v, score %d; want %v, %d", g.rules.name, seed, n, g.board, g.score, b, score)
				}
				g.move(direction(n % 4))
				if points, changed := b.move(direction(n % 4)); changed {
					score += points
					draw()
				}
			}
		}
	}
}

func TestMoveThatChangesNothing(t *testing.T) {
	g := newGame(setup{rules: original, start: board{2}})
	random := g.random
	if g.move(up) || g.board != (board{2}) || g.random != random || g.undo() {
		t.Errorf("got %v after %d draws; want no tile, no draw and nothing to undo", g.board, g.random.drawn-random.drawn)
	}
}

func TestUndoRestoresEverythingBackToTheStart(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for _, rules := range ruleSets {
		g := newGame(setup{rules: rules, seed: r.Uint32()})
		var past []game
		for !g.board.dead() {
			before := *g
			if g.move(direction(r.Intn(4))) {
				past = append(past, before)
			}
		}
		for i := len(past) - 1; i >= 0; i-- {
			want := past[i]
			if !g.undo() || g.board != want.board || g.score != want.score || g.random != want.random || g.newest != want.newest {
				t.Fatalf("%s, move %d undone: %v, score %d; want %v, %d, and the stream as it was", rules.name, i, g.board, g.score, want.board, want.score)
			}
		}
	}
}

func TestUndoCannotRerollATile(t *testing.T) {
	s := setup{rules: standard, seed: 42}
	if once, again := played(s, "j"), played(s, "juj"); once.board != again.board {
		t.Errorf("after juj: %v, want %v as after j", again.board, once.board)
	}
}

func TestOnlyTheFirst2048Wins(t *testing.T) {
	for start, want := range map[board]bool{{1024, 1024}: true, {512, 512}: false, {1024, 1024, 2048}: false} {
		if got := played(setup{rules: original, start: start}, "j").justWon(); got != want {
			t.Errorf("%v, left: won %v, want %v", start, got, want)
		}
	}
}

func TestHelpFreezesTheResult(t *testing.T) {
	s := setup{rules: original, seed: 42}
	if got, want := played(s, "jkluj?kuuulik?j").result(), played(s, "jkluj").result(); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}
