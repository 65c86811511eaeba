// Tests of the solver and of --bench, and the tuning of its weights.

package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "2048/internal/testkit"
)

var testTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

// withSolverMoves lets the solver make n more moves, and returns all the game's keys.
func withSolverMoves(g *game, n int) string {
	s := newSolver(testTables(), 1)
	for range n {
		d, _ := s.bestMove(g.board, g.rules.fourPercent)
		g.move(d)
	}
	return string(g.keys)
}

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

func TestForgetCutsASearchShort(t *testing.T) {
	// At this effort the search would otherwise outlast the test.
	a := adviser{effort: maxEffort + 4, wake: func() {}}
	a.consider(newGame(setup{rules: standard, start: board{2, 0, 0, 0, 4}}))
	WantEqual(t, "advice during the search", a.advice(), keyNone)
	a.forget()
	WantEqual(t, "advice after forget", a.advice(), keyNone)
	WantEqual(t, "the search was cut off", a.solver.limit < 0, true)
}

func TestAdviceHeedsTheOddsOfAFour(t *testing.T) {
	const effort = 1
	s, g := newSolver(testTables(), effort), newGame(setup{rules: ruleSets[2], seed: 1})
	a := adviser{effort: effort, blocking: true, wake: func() {}}
	mattered := false
	for range 100 {
		want, _ := s.bestMove(g.board, 50)
		withoutFours, _ := s.bestMove(g.board, 0)
		mattered = mattered || want != withoutFours
		a.consider(g)
		WantEqual(t, fmt.Sprint("the advice on ", g.board), a.advice(), want.key())
		a.forget()
		g.move(want)
	}
	WantEqual(t, "the odds changed some move", mattered, true)
}

func TestBenchLinesDoNotDependOnCores(t *testing.T) {
	const firstSeed, games = 5, 8
	var want string
	for seed := uint32(firstSeed); seed < firstSeed+games; seed++ {
		r := newSolver(testTables(), 1).playOut(newGame(setup{rules: standard, seed: seed}))
		want += fmt.Sprintln(seed, r.score, r.largest, r.moves)
	}
	args := strings.Fields("--bench 8 --effort 1 --seed 5 --rules standard")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		lines, summary := printedBy(t, args...)
		WantEqual(t, fmt.Sprint("lines on ", cores, " cores"), lines, want)
		WantEqual(t, "summary first", strings.HasPrefix(summary, "Games: 8\nMean score: "), true)
	}
}

func TestBenchSummary(t *testing.T) {
	results := []result{{score: 100, largest: 16, moves: 10}, {score: 300, largest: 64, moves: 30}}
	const want = "Games: 2\n" +
		"Mean score: 200 (standard error 100)\n" +
		"CPU a move: 10 us\n" +
		"Reached 16: 100%\n" +
		"Reached 64: 50%\n"
	WantEqual(t, "summary", benchSummary(results, 400*time.Microsecond), want)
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
	starts := []board{{8192, 4096}, {8192, 4096, 2048}, {16384, 8192, 2048}, {16384, 8192, 4096}}
	for _, start := range starts {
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
//
//	go test -run Tune -tune 40 -timeout 0 -v
//
// tunes the weights for 40 rounds, from their present values, under the standard rules.
// Single rounds are noisy, so take the mean of the last twenty, and check it with --bench
// on other seeds.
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
			for _, logs := range [][]float64{plus, minus} {
				tried = append(tried, trial{logs, fitness(tuned.scaled(logs), r)})
			}
		}
		slices.SortFunc(tried, func(a, b trial) int { return cmp.Compare(a.fitness, b.fitness) })
		mean := 0.0
		for place, trial := range tried {
			mean += trial.fitness / trials
			pull := 2*float64(place)/(trials-1) - 1 // from -1 for the worst to 1 for the best
			for i, log := range trial.logs {
				centre[i] += log * pull * 2 / trials
			}
		}
		if math.IsNaN(mean) {
			t.Fatal("a trial made no moves")
		}
		fmt.Printf("round %d, fitness %.3f: %+v\n", round, mean, *tuned.scaled(centre))
	}
}
