package main

import (
	"math/rand"
	"testing"

	. "2048/internal/testkit"
)

// randomBoard has ranks from least to most, and up to three empty cells or many.
func randomBoard(r *rand.Rand, least, most int) (b board) {
	for i := range b {
		b[i] = 1 << (least + r.Intn(most-least+1))
	}
	for range []int{0, 0, 1, 3, 15}[r.Intn(5)] {
		b[r.Intn(cells)] = 0
	}
	return b
}

func TestPackedMovesAgreeWithTheBoard(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	exact := func(b board) (p packed) {
		for i, tile := range b {
			p |= packed(rank(tile)) << (4 * i)
		}
		return p
	}
	for range 50000 {
		most := 1 + r.Intn(14)
		b := randomBoard(r, 1+r.Intn(most), most)
		var after [directions]packed
		var values [directions]int32
		testTables().expand(pack(&b), &after, &values)
		for d := range directions {
			want := b
			_, changed := want.move(d)
			legal := values[d] != illegal
			if after[d] != exact(want) || legal != changed {
				t.Fatalf("%v toward %c: %016x, want %016x", b, d.key(), after[d], exact(want))
			}
		}
	}
}

func TestHugeTilesMergeInThePackedBoardToo(t *testing.T) {
	WantEqual(t, "65536 beside small tiles", pack(&board{65536, 8, 2}), pack(&board{16384, 8, 2}))
	for _, b := range []board{{32768, 32768}, {131072, 131072, 65536, 32768, 16384, 8, 4, 2}} {
		p := pack(&b)
		if after := testTables().left.apply(p); after&15 != p&15+1 {
			t.Errorf("%v: %016x becomes %016x, want a merge", b, p, after)
		}
	}
	b := board{32768, 32768, 4, 2, 2, 4, 8, 16, 4, 8, 16, 32, 8, 16, 32, 0}
	if d, _ := newSolver(testTables(), 3).bestMove(b, 10); d != left && d != right {
		t.Errorf("played %c, want a move that merges the pair", d.key())
	}
}

func TestALegalMoveComesBackWheneverThereIsOne(t *testing.T) {
	r, s := rand.New(rand.NewSource(1)), newSolver(testTables(), 1)
	for i := range 20000 {
		b := randomBoard(r, 1+r.Intn(15), 15+r.Intn(7))
		s.stop.Store(i%10 == 0)
		d, ok := s.bestMove(b, ruleSets[i%3].fourPercent)
		if ok == b.dead() || ok && !b.canMove(d) {
			t.Fatalf("%v: got %c, %v; want a legal move if there is one", b, d.key(), ok)
		}
	}
	doomed := board{8, 16, 32, 64, 128, 256, 512, 1024, 8, 16, 32, 64, 128, 256, 512, 0}
	if d, ok := s.bestMove(doomed, 10); !ok || !doomed.canMove(d) {
		t.Error("when every move loses, one must still be played")
	}
}

func TestALiveBoardOutranksADeadOne(t *testing.T) {
	r, s := rand.New(rand.NewSource(1)), newSolver(testTables(), 3)
	s.bestMove(board{2, 2}, 10) // from this rosy a board, all of those below are ruins
	for range 20000 {
		b := randomBoard(r, 1, 14)
		if value := s.value(pack(&b), 0); (value > lost) == b.dead() {
			t.Fatalf("%v is worth %d, want more than %d only if it is alive", b, value, lost)
		}
	}
}

func TestItAvoidsAMoveThatIsSureToLose(t *testing.T) {
	r, s, traps := rand.New(rand.NewSource(1)), newSolver(testTables(), 2), 0
	g := new(game)
	for range 20000 {
		b := randomBoard(r, 1, 9)
		survives := func(d direction) bool {
			g.reset(setup{rules: original, start: b})
			return g.move(d) && !g.board.dead() // a full board leaves the new tile no choice
		}
		d, ok := s.bestMove(b, 0)
		for other := range directions {
			if ok && survives(other) && !survives(d) {
				t.Fatalf("%v: %c loses at once", b, d.key())
			} else if b.canMove(other) && !survives(other) && survives(d) {
				traps++
			}
		}
	}
	if traps == 0 {
		t.Error("no board had a trap")
	}
}

func TestAMoveDoesNotDependOnEarlierSearches(t *testing.T) {
	used, g := newSolver(testTables(), 3), newGame(setup{rules: standard, seed: 1})
	used.searchStamp -= searchStep * 100 // so that the count wraps on the way
	for i := range 600 {
		used.stop.Store(i%2 == 0)
		used.bestMove(g.board, 50)
		used.stop.Store(false)
		got, _ := used.bestMove(g.board, 10)
		if want, _ := newSolver(testTables(), 3).bestMove(g.board, 10); got != want {
			t.Fatalf("%v: got %c, want %c as from a fresh solver", g.board, got.key(), want.key())
		}
		g.move(got)
	}
}
