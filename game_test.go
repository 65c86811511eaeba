// Tests of a game and its random numbers, and the sample games that the other tests
// use.

package main

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

var original, standard = ruleSets[0], ruleSets[1]

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

// onlyUp has no other move.
var onlyUp = board{4: 2, 4, 2, 4, 4, 2, 4, 2, 2, 4, 2, 4}

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if c == autoplayMark {
			g.endScoring()
		}
		g.press(key(c))
	}
	return g
}

// playableKeys returns up to n keys of an alphabet, each of which changes the board.
func playableKeys(s setup, r *rand.Rand, alphabet string, n int) string {
	g, canUndo := newGame(s), strings.Contains(alphabet, "u")
	for len(g.keys) < n && (canUndo || !g.board.dead()) {
		g.press(key(alphabet[r.Intn(len(alphabet))]))
	}
	return string(g.keys)
}

// wholeGame is more moves than random play ever lasts for.
const wholeGame = 1_000_000

// A position is all of a game that its future depends on.
type position struct {
	setup
	board        board
	score, moves int
	random       stream
	autoplayed   bool
}

func positionOf(g *game) position {
	return position{g.setup, g.board, g.score, len(g.history), g.random, g.autoplayed}
}

func samePosition(a, b *game) bool { return positionOf(a) == positionOf(b) }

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

func TestAutoplayFreezesTheResult(t *testing.T) {
	autoplayed, own := played(seed42, "jkluj?kuuulik?j"), played(seed42, "jkluj")
	WantEqual(t, "the result", autoplayed.result(), own.result())
}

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

func TestAutoplaysMovesAreMarkedToo(t *testing.T) {
	want := [cells]mark{1: markNew, 4: markMerged}
	WantEqual(t, "the marks", marksOf(played(seed42, "?j")), want)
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
