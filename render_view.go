package main

// A view is all that a frame shows.
type view struct {
	board               board
	marks               [cells]mark
	rules               string
	score, points, best int
	won, over           bool

	helped  bool
	unsaved bool

	asking   key // the key that waits for a y
	thinking bool
	hint     key
	speed    int // of automatic moves; zero when there are none

	replaying              bool
	replayed, replayLength int

	notice  string
	saveErr error
}
