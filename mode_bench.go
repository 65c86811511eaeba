package main

import (
	"cmp"
	"math"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

type benchGame struct {
	index uint32
	result
}

// startGames plays the games on every core, and delivers them as they end.
func startGames(first setup, games uint32, effort int) <-chan benchGame {
	t, finished := newTables(&tuned), make(chan benchGame)
	var started atomic.Uint64
	for range min(uint32(runtime.GOMAXPROCS(0)), games) {
		go func() {
			s, start := newSolver(t, effort), first
			for index := started.Add(1) - 1; index < uint64(games); index = started.Add(1) - 1 {
				start.seed = first.seed + uint32(index)
				finished <- benchGame{uint32(index), s.playOut(newGame(start))}
			}
		}()
	}
	return finished
}

// bench prints a line for each game in the order of their seeds. After a signal
// it prints those that finished.
func bench(first setup, games uint32, effort int) error {
	signals := make(chan os.Signal, 1)
	catchEndingSignals(signals)
	var signalErr, outputErr error
	var results []result
	var usage unix.Rusage          // when the last game ended: a signal must not charge for those that it cuts short
	waiting := map[uint32]result{} // for the game of an earlier seed
	finished := startGames(first, games, effort)
	for next := uint32(0); next < games && signalErr == nil && outputErr == nil; {
		showProgress(decimal(len(results)) + " of " + decimal(games) + " games played")
		select {
		case g := <-finished:
			results, waiting[g.index] = append(results, g.result), g.result
			_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // cannot fail for RUSAGE_SELF
		case s := <-signals:
			signal.Stop(signals)
			signalErr = killedBy(s.(unix.Signal))
		}
		showProgress("")
		for ; len(waiting) > 0 && outputErr == nil; next++ {
			if r, ready := waiting[next]; ready {
				delete(waiting, next)
				line := decimal(first.seed+next) + " " + decimal(r.score) + " " + decimal(r.largest) + " " + decimal(r.moves)
				outputErr = output([]byte(line + "\n"))
			} else if signalErr == nil {
				break
			}
		}
	}
	outputAside(benchSummary(results, float64(usage.Utime.Nano()+usage.Stime.Nano())/1000))
	return cmp.Or(signalErr, outputErr)
}

func showProgress(text string) {
	if term.IsTerminal(stderr) {
		outputAside("\r" + padRight(text, 50) + "\r")
	}
}

func benchSummary(results []result, cpuMicroseconds float64) string {
	if len(results) == 0 {
		return "No game finished.\n"
	}
	var moves, scores, squares float64
	var reached [32]float64 // games by the rank of their largest tile
	for _, r := range results {
		moves += float64(r.moves)
		scores += float64(r.score)
		squares += float64(r.score) * float64(r.score)
		reached[rank(r.largest)]++
	}
	whole := func(x float64) string { return decimal(int(x + 0.5)) }
	n := float64(len(results))
	mean := scores / n
	text := "Games: " + whole(n) + "\nMean score: " + whole(mean)
	if n > 1 {
		text += " (standard error " + whole(math.Sqrt(max(0, squares/n-mean*mean)/(n-1))) + ")"
	}
	text += "\nCPU a move: " + whole(cpuMicroseconds/max(moves, 1)) + " us\n"
	atLeast := n
	for r, games := range reached {
		if games > 0 {
			text += "Reached " + decimal(1<<r) + ": " + whole(100*atLeast/n) + "%\n"
		}
		atLeast -= games
	}
	return text
}
