package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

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
