package main

// An adviser runs the solver beside the main loop, so that keys are answered
// during a search. It deals with one board at a time.
type adviser struct {
	effort   int
	blocking bool   // each search is waited for, so that piped keys see it in order
	wake     func() // tells the main loop that a search has ended

	solver    *solver // made on first use, as its tables take time and memory
	searching bool
	ended     chan any  // carries what a search panicked with, which is nil as a rule
	found     direction // written by the search; read only after it has ended
	known     key       // the best move, once a search has ended
}

// consider starts a search, unless one has been started. The game must not be
// over, and its board must be the same until the next forget.
func (a *adviser) consider(g *game) {
	if a.searching || a.known != keyNone {
		return
	}
	if a.solver == nil {
		a.solver = newSolver(newTables(&tuned), a.effort)
		a.ended = make(chan any, 1)
	}
	a.searching = true
	a.solver.stop.Store(false)
	go a.search(g.board, g.rules.fourPercent)
	if a.blocking {
		a.collect()
	}
}

func (a *adviser) search(b board, fourPercent int) {
	defer a.wake()
	defer func() { a.ended <- recover() }()
	a.found, _ = a.solver.bestMove(b, fourPercent)
}

// collect waits for the search to end.
func (a *adviser) collect() {
	if panicked := <-a.ended; panicked != nil {
		panic(panicked) // on this goroutine it restores the terminal
	}
	a.searching = false
	a.known = a.found.key()
}

// advice returns the best move, or keyNone while it is not known.
func (a *adviser) advice() key {
	if len(a.ended) > 0 {
		a.collect()
	}
	return a.known
}

// forget drops the advice, and cuts short any search for it.
func (a *adviser) forget() {
	if a.searching {
		a.solver.stop.Store(true)
		a.collect()
	}
	a.known = keyNone
}
