// --bench: the solver plays many games, and they are summed up.

package main

import (
	"cmp"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// bench prints a line for each game in the order of their seeds, and a summary.
// After a signal it prints those that finished.
func bench(first setup, games uint32, effort int) error {
	signals := make(chan os.Signal, 1)
	catchEndingSignals(signals)
	defer signal.Stop(signals)
	finished := startGames(first, games, effort)
	lines := benchLines{nextSeed: first.seed, waiting: map[uint32]result{}}
	var results []result
	var cpu time.Duration // up to the last result, so games that are cut short cost nothing
	var signalErr error
	for uint32(len(results)) < games && signalErr == nil && lines.err == nil {
		showProgress(decimal(len(results)) + " of " + decimal(games) + " games played")
		select {
		case g := <-finished:
			cpu = cpuTime()
			results = append(results, g.result)
			lines.waiting[g.seed] = g.result
		case s := <-signals:
			signal.Stop(signals)
			signalErr = killedBy(s.(unix.Signal))
		}
		showProgress("")
		lines.printReady()
	}
	lines.printRest()
	outputAside(benchSummary(results, cpu))
	return cmp.Or(signalErr, lines.err)
}

// A benchGame is a game that the solver has played to its end.
type benchGame struct {
	seed uint32
	result
}

// startGames plays the games on every core, and delivers them as they end.
func startGames(first setup, games uint32, effort int) <-chan benchGame {
	shared := newTables(&tuned)
	finished := make(chan benchGame)
	var started atomic.Uint64
	work := func() {
		s := newSolver(shared, effort)
		for {
			index := started.Add(1) - 1
			if index >= uint64(games) {
				return
			}
			start := first
			start.seed += uint32(index)
			finished <- benchGame{start.seed, s.playOut(newGame(start))}
		}
	}
	cores := uint32(runtime.GOMAXPROCS(0))
	for range min(cores, games) {
		go work()
	}
	return finished
}

// benchLines prints results in the order of their seeds.
type benchLines struct {
	nextSeed uint32
	waiting  map[uint32]result // by seed, for the game of an earlier one
	err      error             // of the output
}

// printReady prints the results that no unfinished game comes before.
func (l *benchLines) printReady() {
	for l.err == nil {
		r, ready := l.waiting[l.nextSeed]
		if !ready {
			return
		}
		fields := []string{
			decimal(l.nextSeed), decimal(r.score), decimal(r.largest), decimal(r.moves),
		}
		l.err = output([]byte(strings.Join(fields, " ") + "\n"))
		delete(l.waiting, l.nextSeed)
		l.nextSeed++
	}
}

// printRest skips the games that have not finished.
func (l *benchLines) printRest() {
	for len(l.waiting) > 0 && l.err == nil {
		l.nextSeed++
		l.printReady()
	}
}

func cpuTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // cannot fail for RUSAGE_SELF
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func showProgress(text string) {
	const width = 50 // enough to cover any earlier text
	if term.IsTerminal(stderr) {
		outputAside("\r" + padRight(text, width) + "\r")
	}
}

func benchSummary(results []result, cpu time.Duration) string {
	if len(results) == 0 {
		return "No game finished.\n"
	}
	var moves float64
	for _, r := range results {
		moves += float64(r.moves)
	}
	microsecondsAMove := float64(cpu.Microseconds()) / max(moves, 1)
	return "Games: " + decimal(len(results)) + "\n" +
		"Mean score: " + meanScore(results) + "\n" +
		"CPU a move: " + rounded(microsecondsAMove) + " us\n" +
		tilesReached(results)
}

func rounded(x float64) string { return decimal(int(math.Round(x))) }

// meanScore comes with its standard error, if there are games enough to have one.
func meanScore(results []result) string {
	var sum, sumOfSquares float64
	for _, r := range results {
		score := float64(r.score)
		sum += score
		sumOfSquares += score * score
	}
	games := float64(len(results))
	mean := sum / games
	if games == 1 {
		return rounded(mean)
	}
	variance := max(0, sumOfSquares/games-mean*mean)
	standardError := math.Sqrt(variance / (games - 1))
	return rounded(mean) + " (standard error " + rounded(standardError) + ")"
}

// tilesReached has a line for each tile that was some game's largest. It gives
// the share of the games that got at least so far.
func tilesReached(results []result) string {
	var gamesByRank [32]int // of their largest tile
	for _, r := range results {
		gamesByRank[rank(r.largest)]++
	}
	text := ""
	atLeast := len(results)
	for tileRank, games := range gamesByRank {
		if games > 0 {
			percent := 100 * float64(atLeast) / float64(len(results))
			text += "Reached " + decimal(1<<tileRank) + ": " + rounded(percent) + "%\n"
		}
		atLeast -= games
	}
	return text
}
