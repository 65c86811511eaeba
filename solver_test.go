package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"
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
			if _, changed := want.move(d); after[d] != exact(want) || changed != (values[d] != illegal) {
				t.Fatalf("%v toward %c: %016x, want %016x", b, d.key(), after[d], exact(want))
			}
		}
	}
}

func TestHugeTilesMergeInThePackedBoardToo(t *testing.T) {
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
		if d, ok := s.bestMove(b, ruleSets[i%3].fourPercent); ok == b.dead() || ok && !canMove(b, d) {
			t.Fatalf("%v: got %c, %v; want a legal move if there is one", b, d.key(), ok)
		}
	}
	doomed := board{8, 16, 32, 64, 128, 256, 512, 1024, 8, 16, 32, 64, 128, 256, 512, 0}
	if d, ok := s.bestMove(doomed, 10); !ok || !canMove(doomed, d) {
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
			} else if canMove(b, other) && !survives(other) && survives(d) {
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
	used.search -= 64 * 100 // so that the count wraps on the way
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

func TestForgetCutsASearchShort(t *testing.T) {
	// At this effort the search would otherwise outlast the test.
	a := adviser{effort: maxEffort + 4, wake: func() {}}
	a.consider(newGame(setup{rules: standard, start: board{2, 0, 0, 0, 4}}))
	wantEqual(t, "advice during the search", a.advice(), keyNone)
	a.forget()
	wantEqual(t, "advice after forget", a.advice(), keyNone)
	wantEqual(t, "the search was cut off", a.solver.limit < 0, true)
}

func TestBenchLinesDoNotDependOnCores(t *testing.T) {
	var want strings.Builder
	for seed := range uint32(8) {
		r := newSolver(testTables(), 1).playOut(newGame(setup{rules: standard, seed: seed + 5}))
		want.WriteString(decimal(seed+5) + " " + decimal(r.score) + " " + decimal(r.largest) + " " + decimal(r.moves) + "\n")
	}
	for _, cores := range []string{"1", "5"} {
		got := newUser(t, "GOMAXPROCS="+cores).pipe("", "--bench", "8", "--effort", "1", "--seed", "5", "--rules", "standard")
		if got.stdout != want.String() || got.status != 0 || !strings.HasPrefix(got.stderr, "Games: 8\nMean score: ") {
			t.Errorf("%s cores: got %+v, want the lines\n%s", cores, got, &want)
		}
	}
}

func TestBenchSummary(t *testing.T) {
	got := benchSummary([]result{{score: 100, largest: 16, moves: 10}, {score: 300, largest: 64, moves: 30}}, 400)
	wantEqual(t, "summary", got, "Games: 2\nMean score: 200 (standard error 100)\nCPU a move: 10 us\nReached 16: 100%\nReached 64: 50%\n")
}

var tuneRounds = flag.Int("tune", 0, "rounds of tuning the solver's weights")

func (w *weights) all() (all []*int32) {
	for _, l := range []*lineWeights{&w.edge, &w.inner} {
		all = append(all, &l.empty, &l.pair, &l.disorder, &l.endMass, &l.middleMass)
	}
	return append(all, &w.death, &w.margin, &w.rootMargin)
}

// scaled multiplies each weight by e to the power of its entry in logs.
func (w weights) scaled(logs []float64) *weights {
	for i, weight := range w.all() {
		*weight = int32(float64(*weight) * math.Exp(logs[i]))
	}
	return &w
}

// fitness is how long the solver lasts, less a charge for its work. The games
// start late, where they are decided, and use no seed below 2^31.
func fitness(w *weights, r *rand.Rand) float64 {
	s, moves, work := newSolver(newTables(w), 2), 0, 0
	for _, start := range []board{{8192, 4096}, {8192, 4096, 2048}, {16384, 8192, 2048}, {16384, 8192, 4096}} {
		g := newGame(setup{rules: standard, seed: r.Uint32() | 1<<31, start: start})
		for ; !g.board.dead(); moves++ {
			d, _ := s.bestMove(g.board, standard.fourPercent)
			g.move(d)
			work += s.visited
		}
	}
	return math.Log(float64(moves)) - 0.2*math.Log(float64(work)/float64(moves))
}

// TestTune is an evolution strategy: each round tries random changes in
// opposite pairs, and steps toward the ones that ranked higher.
func TestTune(t *testing.T) {
	if *tuneRounds == 0 {
		t.Skip("a tool; give -tune=ROUNDS")
	}
	const trials, spread = 128, 0.3
	type trial struct {
		logs    []float64
		fitness float64
	}
	r, centre := rand.New(rand.NewSource(1)), make([]float64, len(tuned.all()))
	for round := range *tuneRounds {
		var tried []trial
		for range trials / 2 {
			plus, minus := slices.Clone(centre), slices.Clone(centre)
			for i := range centre {
				change := spread * r.NormFloat64()
				plus[i], minus[i] = plus[i]+change, minus[i]-change
			}
			tried = append(tried, trial{plus, fitness(tuned.scaled(plus), r)}, trial{minus, fitness(tuned.scaled(minus), r)})
		}
		slices.SortFunc(tried, func(a, b trial) int { return cmp.Compare(a.fitness, b.fitness) })
		mean := 0.0
		for place, trial := range tried {
			mean += trial.fitness / trials
			for i, log := range trial.logs {
				centre[i] += log * (2*float64(place)/(trials-1) - 1) * 2 / trials
			}
		}
		if math.IsNaN(mean) {
			t.Fatal("a trial made no moves")
		}
		fmt.Printf("round %d, fitness %.3f: %+v\n", round, mean, *tuned.scaled(centre))
	}
}
