package main

import "strings"

// A view is all that a frame shows.
type view struct {
	board board
	marks [cells]mark

	rules               string
	score, points, best int
	helped, unsaved     bool
	newBest             bool // the best score is this game's, and beats all the others
	placing             placing

	asking   key // the key that waits for a y
	over     bool
	thinking bool
	hint     key
	won      bool // and that is still news
	speed    int  // of automatic moves; zero when there are none

	replaying              bool
	replayed, replayLength int
	replayedKey            key // the last one

	notice  string
	saveErr error

	scores *scoreSheet // if there is one, it hides all but the header
}

// A status is the kind of message that stands under the board.
type status uint8

const (
	statusQuestion status = iota
	statusOver
	statusHint
	statusWin
	statusProgress // of autoplay or a replay; often there is none to tell of
)

// status is the one that matters most.
func (v *view) status() status {
	switch {
	case v.asking != keyNone:
		return statusQuestion
	case v.over:
		return statusOver
	case v.thinking || v.hint != keyNone:
		return statusHint
	case v.won:
		return statusWin
	}
	return statusProgress
}

// A placing is a game's place in the scores, and the score that counts there.
// Its zero value is no place.
type placing struct{ place, score int }

// into puts the placing into a text that has "PLACE" and "SCORE" for it.
func (p placing) into(text string) string {
	text = strings.Replace(text, "PLACE", decimal(p.place), 1)
	return strings.Replace(text, "SCORE", decimal(p.score), 1)
}
