package main

import (
	"math/rand"
	"testing"
)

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
			if !g.undo() || g.board != want.board || g.score != want.score || g.random != want.random {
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
