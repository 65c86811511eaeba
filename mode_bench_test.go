package main

import (
	"fmt"
	"strings"
	"testing"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

func TestBenchLinesDoNotDependOnCores(t *testing.T) {
	const firstSeed, games = 5, 8
	var want string
	for seed := uint32(firstSeed); seed < firstSeed+games; seed++ {
		r := newSolver(testTables(), 1).playOut(newGame(setup{rules: standard, seed: seed}))
		want += fmt.Sprintln(seed, r.score, r.largest, r.moves)
	}
	args := strings.Fields("--bench 8 --effort 1 --seed 5 --rules standard")
	for _, cores := range []string{"1", "5"} {
		got := newUser(t, "GOMAXPROCS="+cores).pipe("", args...)
		WantEqual(t, "lines on "+cores+" cores", got.stdout, want)
		WantEqual(t, "status", got.status, 0)
		WantEqual(t, "summary first", strings.HasPrefix(got.stderr, "Games: 8\nMean score: "), true)
	}
}

func TestInterruptedBenchSummarises(t *testing.T) {
	// Or else Ctrl-C throws away the lines that the terminal has yet to read.
	keepOutput := func(s *unix.Termios) { s.Lflag |= unix.NOFLSH }
	cmd := newUser(t).command(binary, "--bench", "100000", "--effort", "1")
	p := openPTY(t, 80, 24).stty(keepOutput).launch(cmd).watch(Link{})
	p.awaitOutput("3 of 100000 games")
	out := p.send("\x03").wantExit(130).output()
	games, _, _ := strings.Cut(out, "Games: ")
	WantText(t, out, "Games: "+decimal(strings.Count(games, "\n"))+"\r\nMean score: ")
}
