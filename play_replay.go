package main

import (
	"time"
)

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
