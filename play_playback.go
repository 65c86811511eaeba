package main

import "time"

const (
	minSpeed     = 1
	defaultSpeed = 4
	maxSpeed     = 8
)

// pauses are the milliseconds between automatic moves, by speed.
var pauses = [...]time.Duration{minSpeed: 1000, 500, 250, 120, 60, 30, 10, maxSpeed: 0}

// winLife is how many further moves the win stays on the screen for.
const winLife = 10

// A playback is what a game and a replay share: a board that can also move by itself.
type playback struct {
	game     *game
	running  bool
	speed    int
	lastMove time.Time // of the automatic ones
	winDelay int       // moves from the win to the first frame that showed it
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
		board:  g.board,
		marks:  marksOf(g),
		rules:  g.rules.name,
		score:  g.score,
		points: g.lastPoints(),
		over:   g.board.dead(),
		won:    p.winIsNews(),
	}
	if p.running {
		v.speed = p.speed
	}
	return v
}

// winIsNews reports whether the game has been won, and has not gone far since that was shown.
func (p *playback) winIsNews() bool {
	won := p.game.winningMove()
	return won > 0 && len(p.game.history) <= won+p.winDelay+winLife
}
