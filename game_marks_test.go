package main

import (
	"math/rand"
	"slices"
	"testing"

	. "2048/internal/testkit"
)

func TestMergesAreMarkedWhereTheyEndUp(t *testing.T) {
	for _, c := range []struct {
		start  board
		key    string
		merged []int
	}{
		{board{2, 2, 2, 2}, "j", []int{0, 1}},
		{board{2, 2, 4, 0}, "j", []int{0}},
		{board{4, 2, 0, 2}, "j", []int{1}},
		{board{0, 4, 4, 4}, "l", []int{3}},
		{board{0: 8, 8: 8, 1: 2}, "k", []int{12}},
		{board{0, 2, 4}, "j", nil},
	} {
		var merged []int
		for cell, m := range marksOf(played(setup{rules: original, start: c.start}, c.key)) {
			if m == markMerged {
				merged = append(merged, cell)
			}
		}
		if !slices.Equal(merged, c.merged) {
			t.Errorf("%v, %s: the cells %v are marked, want %v", c.start, c.key, merged, c.merged)
		}
	}
}

func TestMarksAccountForEachMove(t *testing.T) {
	r, g := rand.New(rand.NewSource(1)), newGame(setup{rules: standard, seed: 1})
	WantEqual(t, "the marks of a deal", marksOf(g), [cells]mark{})
	for !g.board.dead() {
		before, marksBefore := g.board, marksOf(g)
		d := direction(r.Intn(4))
		if !g.move(d) {
			continue
		}
		var sums [markMerged + 1]int
		for cell, m := range marksOf(g) {
			sums[m] += g.board[cell]
		}
		WantEqual(t, "the merged tiles, against the points", sums[markMerged], g.lastPoints())
		WantEqual(t, "the new tile", sums[markNew], g.board.sum()-before.sum())
		g.undo()
		WantEqual(t, "the marks after an undo", marksOf(g), marksBefore)
		g.move(d)
	}
}
