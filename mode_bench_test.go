package main

import (
	"strings"
	"testing"
)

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

func TestInterruptedBenchSummarises(t *testing.T) {
	p := onPTY(t, newUser(t).command(binary, "--bench", "100000", "--effort", "1"))
	eventually(t, func() bool { return strings.Contains(p.output(), "3 of 100000 games") }, p.output)
	out := p.send("\x03").wantExit(130).output()
	games, _, _ := strings.Cut(out, "Games: ")
	wantText(t, out, "Games: "+decimal(strings.Count(games, "\n"))+"\r\nMean score: ")
}
