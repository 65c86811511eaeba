package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"testing"
)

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
