package main

import (
	"fmt"
	"math/rand"
	"slices"
	"testing"

	. "2048/internal/testkit"
)

// addTileAsDocumented follows "Tiles" in docs/files.md.
func addTileAsDocumented(b *board, random *stream, fourPercent int) {
	cell := random.next() % 16
	for b[cell] != 0 {
		cell = random.next() % 16
	}
	b[cell] = 2
	if fourPercent > 0 && random.next()%100 < fourPercent {
		b[cell] = 4
	}
}

func TestRuleSetsDealAndScore(t *testing.T) {
	for i, want := range []struct{ tiles, fours int }{{2, 0}, {2, 10}, {2, 50}, {1, 50}} {
		for seed := range uint32(200) {
			g, random := newGame(setup{rules: ruleSets[i], seed: seed}), newStream(seed)
			var b board
			for range want.tiles {
				addTileAsDocumented(&b, &random, want.fours)
			}
			score := 0
			for n := range 40 {
				if g.rules.name == "sum" {
					score = b.sum()
				}
				if g.board != b || g.score != score {
					t.Errorf("%s, seed %d, key %d", g.rules.name, seed, n)
					t.Fatalf("got %v, score %d; want %v, %d", g.board, g.score, b, score)
				}
				d := direction(n) % directions
				g.move(d)
				if points, changed := b.move(d); changed {
					score += points
					addTileAsDocumented(&b, &random, want.fours)
				}
			}
		}
	}
}

func TestMoveThatChangesNothing(t *testing.T) {
	g := newGame(setup{rules: original, start: board{2}})
	before := positionOf(g)
	WantEqual(t, "it moved", g.move(up), false)
	WantEqual(t, "the position", positionOf(g), before)
	WantEqual(t, "there was a move to undo", g.undo(), false)
}

func TestUndoRestoresEverythingBackToTheStart(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for _, rules := range ruleSets {
		g := newGame(setup{rules: rules, seed: r.Uint32()})
		var past []position
		for !g.board.dead() {
			if before := positionOf(g); g.move(direction(r.Intn(4))) {
				past = append(past, before)
			}
		}
		for i, want := range slices.Backward(past) {
			if !g.undo() || positionOf(g) != want {
				t.Fatalf("move %d undone: got %+v, want %+v", i, positionOf(g), want)
			}
		}
	}
}

func TestUndoCannotRerollATile(t *testing.T) {
	s := setup{rules: standard, seed: 42}
	WantEqual(t, "the board after juj", played(s, "juj").board, played(s, "j").board)
}

func TestOnlyTheFirst2048Wins(t *testing.T) {
	for start, want := range map[board]int{
		{1024, 1024}:       1,
		{512, 512, 1024}:   2,
		{512, 512}:         0,
		{1024, 1024, 2048}: 0,
	} {
		g := played(setup{rules: original, start: start}, "jjklij")
		WantEqual(t, fmt.Sprint("the winning move from ", start), g.winningMove(), want)
	}
}

func TestHelpFreezesTheResult(t *testing.T) {
	helped, own := played(seed42, "jkluj?kuuulik?j"), played(seed42, "jkluj")
	WantEqual(t, "the result", helped.result(), own.result())
}
