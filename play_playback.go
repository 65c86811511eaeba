package main

import "time"

const (
	minSpeed     = 1
	defaultSpeed = 4
	maxSpeed     = 8
)

// pauses are the milliseconds between automatic moves, by speed.
var pauses = [...]time.Duration{minSpeed: 1000, 500, 250, 120, 60, 30, 10, maxSpeed: 0}

// A playback is what a game and a replay share: a board that can also move by
// itself, and the message for a win.
type playback struct {
	game     *game
	running  bool
	speed    int
	lastMove time.Time // of the automatic ones
	won      bool      // stays until a frame has shown it and play has gone on
	wonSeen  bool
}

// play makes a move or an undo, and reports whether the board changed.
func (p *playback) play(k key) bool {
	if !p.game.press(k) {
		return false
	}
	if k != keyUndo && p.game.justWon() {
		p.won, p.wonSeen = true, false
	} else if k == keyUndo || p.wonSeen {
		p.won = false
	}
	return true
}

func (p *playback) changeSpeed(by int) { p.speed = min(max(p.speed+by, minSpeed), maxSpeed) }

// untilTick keeps to the default speed while the game is blind, which is when
// nothing tells it how far behind the terminal is.
func (p *playback) untilTick(blind bool) time.Duration {
	if !p.running {
		return forever
	}
	pause := pauses[p.speed]
	if blind {
		pause = max(pause, pauses[defaultSpeed])
	}
	return pause*time.Millisecond - time.Since(p.lastMove)
}

func (p *playback) view() view {
	g := p.game
	v := view{
		board: g.board, marks: marksOf(g), rules: g.rules.name,
		score: g.score, points: g.lastPoints(), won: p.won, over: g.board.dead(),
	}
	if p.running {
		v.speed = p.speed
	}
	return v
}

func (p *playback) drawn() { p.wonSeen = true }
