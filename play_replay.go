// A board that moves by itself, as in autoplay, and the replay that is built on it.

package main

import (
	"time"
)

// A playback is what a game and a replay share: a board that can also move by itself.
type playback struct {
	game     *game
	running  bool
	speed    int
	lastMove time.Time // of the automatic ones

	// A game may skip frames, and so show its win late.
	winUnseen bool
	winDelay  int // moves from the win to the first frame that showed it
}

const (
	minSpeed     = 1
	defaultSpeed = 4
	maxSpeed     = 8
)

// pauses are the milliseconds between automatic moves, by speed.
var pauses = [...]time.Duration{minSpeed: 1000, 500, 250, 120, 60, 30, 10, maxSpeed: 0}

// winLife is how many further moves the win stays on the screen for.
const winLife = 10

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
	recent := len(p.game.history) <= won+p.winDelay+winLife
	return won > 0 && (p.winUnseen || recent)
}

// A replay shows the keys of a game file, forward and back.
type replay struct {
	playback
	keys   []key
	played int
}

func watchReplay(start setup, keys []key, p presentation) error {
	r := &replay{playback: playback{game: newGame(start), speed: defaultSpeed}, keys: keys}
	r.runOn()
	err := withTerminal(p.terminalUse, func(t *terminal) { runLoop(t, r, p) })
	_ = output([]byte(p.words.farewell(r.game))) // after a hang-up no one is there
	return err
}

func (r *replay) press(k key) error {
	switch k {
	case keyLeft:
		r.pauseAt(r.played - 1)
	case keyRight:
		r.pauseAt(r.played + 1)
	case keyUp:
		r.pauseAt(0)
	case keyDown:
		r.pauseAt(len(r.keys))
	case keyAuto:
		r.running = !r.running && r.played < len(r.keys)
	case keyFaster:
		r.changeSpeed(+1)
	case keySlower:
		r.changeSpeed(-1)
	case keyQuit:
		return errQuit
	}
	return nil
}

// pauseAt stops the replay once it has played so many keys. The way back is to
// play from the start.
func (r *replay) pauseAt(position int) {
	if position < r.played {
		r.game.reset(r.game.setup)
		r.played = 0
	}
	for ; r.played < min(position, len(r.keys)); r.played++ {
		r.game.press(r.keys[r.played])
	}
	r.running = false
}

func (r *replay) tick() error {
	r.pauseAt(r.played + 1)
	r.runOn()
	return nil
}

// runOn starts the pause before the next key, if there is one.
func (r *replay) runOn() {
	r.running = r.played < len(r.keys)
	r.lastMove = time.Now()
}

func (r *replay) view() view {
	v := r.playback.view()
	v.replaying = true
	v.replayed, v.replayLength = r.played, len(r.keys)
	if r.played > 0 {
		v.replayedKey = r.keys[r.played-1]
	}
	return v
}

// drawn has nothing to note, as a replay shows each move that it makes by itself.
func (r *replay) drawn() {}
