package main

import (
	"math/rand"
	"testing"
)

var original, standard = ruleSets[0], ruleSets[1]

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if key(c) == keyHint {
			g.markHelped()
		}
		g.press(key(c))
	}
	return g
}

// randomKeys picks n bytes from an alphabet.
func randomKeys(r *rand.Rand, alphabet string, n int) string {
	keys := make([]byte, n)
	for i := range keys {
		keys[i] = alphabet[r.Intn(len(alphabet))]
	}
	return string(keys)
}

// The values were printed by glibc 2.36.
func TestStreamIsGlibcRand(t *testing.T) {
	for seed, want := range map[uint32][3]int{
		0:          {1804289383, 846930886, 1681692777},
		1:          {1804289383, 846930886, 1681692777},
		42:         {71876166, 708592740, 1483128881},
		2147483647: {1065668062, 2142264300, 1066566375},
		2147483648: {1336741213, 1210407648, 1447044896},
		4294967295: {254925627, 1205188300, 366127624},
	} {
		s := newStream(seed)
		if got := [3]int{s.next(), s.next(), s.next()}; got != want {
			t.Errorf("seed %d: %v, want %v", seed, got, want)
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
				if b[cell] = 2; want.fours > 0 && random.next()%100 < want.fours {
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
		t.Error("it must add no tile, draw no number and leave nothing to undo")
	}
}

func TestUndoRestoresEverythingBackToTheStart(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for _, rules := range ruleSets {
		g := newGame(setup{rules: rules, seed: r.Uint32()})
		var past []game
		for !g.board.dead() {
			if before := *g; g.move(direction(r.Intn(4))) {
				past = append(past, before)
			}
		}
		for i := len(past) - 1; i >= 0; i-- {
			want := past[i]
			if !g.undo() || g.board != want.board || g.score != want.score || g.random != want.random || g.newest != want.newest {
				t.Fatalf("%s: move %d was not undone whole", rules.name, i)
			}
		}
	}
}

func TestUndoCannotRerollATile(t *testing.T) {
	s := setup{rules: standard, seed: 42}
	if once, again := played(s, "j"), played(s, "juj"); once.board != again.board {
		t.Errorf("%v, then %v", once.board, again.board)
	}
}

func TestOnlyTheFirst2048Wins(t *testing.T) {
	for start, want := range map[board]bool{{1024, 1024}: true, {512, 512}: false, {1024, 1024, 2048}: false} {
		if got := played(setup{rules: original, start: start}, "j").justWon(); got != want {
			t.Errorf("%v, left: won %v", start, got)
		}
	}
}

func TestHelpFreezesTheResult(t *testing.T) {
	s := setup{rules: original, seed: 42}
	if got, want := played(s, "jkluj?kuuulik?j").result(), played(s, "jkluj").result(); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}
