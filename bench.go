package main

import (
	"cmp"
	"math"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// playOut lets the solver play a game to its end.
func (s *solver) playOut(g *game) result {
	for {
		d, ok := s.bestMove(g.board, g.rules.fourPercent)
		if !ok {
			return g.result()
		}
		g.move(d)
	}
}

type benchGame struct {
	index uint32
	result
	cpu time.Duration // so far: an interrupt must not charge for the games that it cuts short
}

// startGames plays the games on every core, and delivers them as they end.
func startGames(o *options) <-chan benchGame {
	t, finished := newTables(&tuned), make(chan benchGame)
	var started atomic.Uint64
	for range min(uint32(runtime.GOMAXPROCS(0)), o.games) {
		go func() {
			s, start := newSolver(t, o.effort), o.setup
			for index := started.Add(1) - 1; index < uint64(o.games); index = started.Add(1) - 1 {
				start.seed = o.setup.seed + uint32(index)
				finished <- benchGame{uint32(index), s.playOut(newGame(start)), cpuTime()}
			}
		}()
	}
	return finished
}

func cpuTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // cannot fail for RUSAGE_SELF
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func bench(o *options) error {
	interrupts := make(chan os.Signal, 1)
	notify(interrupts)
	watched := isTerminal(stderr)
	progress := func(text string) {
		if watched {
			_ = writeAll(stderr, []byte("\r"+padRight(text, 50)+"\r"))
		}
	}
	var total tally
	var interrupted, unwritten error
	waiting := map[uint32]result{} // for the game of an earlier seed
	finished := startGames(o)
	for next := uint32(0); next < o.games && interrupted == nil && unwritten == nil; {
		progress(decimal(total.games) + " of " + decimal(o.games) + " games played")
		select {
		case g := <-finished:
			total.add(g)
			waiting[g.index] = g.result
		case s := <-interrupts:
			signal.Stop(interrupts)
			interrupted = killedBy(s.(unix.Signal))
		}
		progress("")
		for ; len(waiting) > 0 && unwritten == nil; next++ {
			if r, ready := waiting[next]; ready {
				delete(waiting, next)
				unwritten = output([]byte(decimal(o.setup.seed+next) + " " + decimal(r.score) + " " + decimal(r.largest) + " " + decimal(r.moves) + "\n"))
			} else if interrupted == nil {
				break
			}
		}
	}
	_ = writeAll(stderr, []byte(total.summary()))
	return cmp.Or(interrupted, unwritten)
}

type tally struct {
	games                  uint32
	moves, scores, squares float64
	reached                [32]uint32 // games by the rank of their largest tile
	cpu                    time.Duration
}

func (t *tally) add(g benchGame) {
	t.games++
	t.moves += float64(g.moves)
	t.scores += float64(g.score)
	t.squares += float64(g.score) * float64(g.score)
	t.reached[rank(g.largest)]++
	t.cpu = max(t.cpu, g.cpu)
}

func (t *tally) summary() string {
	if t.games == 0 {
		return "No game finished.\n"
	}
	whole := func(x float64) string { return decimal(int(x + 0.5)) }
	n := float64(t.games)
	mean := t.scores / n
	text := "Games: " + decimal(t.games) + "\nMean score: " + whole(mean)
	if n > 1 {
		text += " (standard error " + whole(math.Sqrt(max(0, t.squares/n-mean*mean)/(n-1))) + ")"
	}
	text += "\nCPU a move: " + whole(float64(t.cpu.Microseconds())/max(t.moves, 1)) + " us\n"
	atLeast := t.games
	for r, games := range t.reached {
		if games > 0 {
			text += "Reached " + decimal(1<<r) + ": " + whole(100*float64(atLeast)/n) + "%\n"
		}
		atLeast -= games
	}
	return text
}
