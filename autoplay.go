package main

import "time"

// pauses are the times between automatic moves, by speed.
var pauses = [...]time.Duration{
	1: 1000 * time.Millisecond, 2: 500 * time.Millisecond, 3: 250 * time.Millisecond, 4: 120 * time.Millisecond,
	5: 60 * time.Millisecond, 6: 30 * time.Millisecond, 7: 10 * time.Millisecond, 8: 0,
}

type hintState uint8

const (
	hintNone hintState = iota
	hintWanted
	hintShown
)

// autoplay is the part of a session that moves without a key: on the solver's
// advice, or through a replay.
type autoplay struct {
	auto            bool
	speed, topSpeed int
	lastMove        time.Time
	awaitingFrame   bool // that of the last automatic move

	adviser adviser
	advice  key // the solver's move for this board, once it is known
	hint    hintState
	film    *film // nil outside a replay
}

func newAutoplay(o *options) autoplay {
	a := autoplay{speed: 4, topSpeed: len(pauses) - 1, adviser: adviser{effort: o.effort}}
	if o.overSSH {
		// sshd takes megabytes before it pushes back, so a slow link can't be felt.
		a.topSpeed = 6
	}
	return a
}

func (a *autoplay) stopAutoplay() { a.auto, a.awaitingFrame = false, false }

// forgetHint drops what the solver has, or is working on, for an earlier board.
func (a *autoplay) forgetHint() {
	a.adviser.cancel()
	a.advice, a.hint = keyNone, hintNone
}

// keepPace slows down when a frame had to wait. Merely waiting would keep the
// buffers on the way full, and moves would go on showing long after a stop.
func (a *autoplay) keepPace(drawn time.Time) {
	if a.awaitingFrame && drawn.Sub(a.lastMove) > 100*time.Millisecond {
		a.speed = max(a.speed-1, 1)
	}
	a.awaitingFrame = false
}

// finished reports whether autoplay has nothing left to play.
func (s *session) finished() bool {
	if s.film != nil {
		return len(s.film.back) == len(s.film.keys)
	}
	return s.game.board.dead()
}

func (s *session) askForHint() {
	s.hint, s.won = hintWanted, false
	if s.adviser.blocking {
		s.consult()
		s.showHint()
	}
}

// consult starts a search if none has been made, or collects its answer.
func (s *session) consult() {
	if s.advice == keyNone {
		s.advice = s.adviser.advise(s.game.board, s.game.rules.fourPercent)
	}
}

func (s *session) showHint() {
	s.markHelped()
	s.hint, s.dirty = hintShown, true
}

// sleep is how long tick has nothing to do, unless something wakes it.
func (s *session) sleep() time.Duration {
	if !s.auto || s.dirty || s.advice == keyNone && s.adviser.busy {
		return forever
	}
	return max(0, pauses[s.speed]-time.Since(s.lastMove))
}

// tick does whatever is due without a key.
func (s *session) tick() error {
	if s.film == nil && (s.auto || s.hint == hintWanted) {
		if s.consult(); s.advice == keyNone {
			return nil
		}
	}
	if s.hint == hintWanted {
		return s.change(s.showHint)
	}
	if s.sleep() != 0 {
		return nil
	}
	err := s.change(func() {
		if s.film != nil {
			s.stepFilm(keyRight)
		} else {
			s.markHelped()
			s.play(s.advice)
		}
	})
	s.auto, s.dirty = !s.finished(), true
	s.lastMove, s.awaitingFrame = time.Now(), s.auto
	if s.auto && s.film == nil {
		s.consult() // think during the pause
	}
	return err
}

// A film is the keys of a replay.
type film struct {
	keys []key
	back []key // for each key played so far, the key that reverses it
}

func (s *session) stepFilm(k key) {
	f, at := s.film, len(s.film.back)
	if k == keyLeft && at > 0 {
		s.play(f.back[at-1])
		f.back = f.back[:at-1]
	} else if k == keyRight && at < len(f.keys) {
		reverse := keyUndo
		if f.keys[at] == keyUndo {
			reverse = s.game.lastStep().move.key()
		}
		s.play(f.keys[at])
		f.back = append(f.back, reverse)
	}
}

// An adviser runs the solver beside the main loop, so that keys are answered
// during a search.
type adviser struct {
	effort   int
	blocking bool   // wait for each answer, so that piped keys see it in order
	wake     func() // tells the main loop of an answer
	solver   *solver
	busy     bool
	answers  chan answer
}

type answer struct {
	move     key
	panicked any
}

// advise returns the move for a live board, or keyNone while the search goes
// on. The board must stay the same until an answer or a cancel.
func (a *adviser) advise(b board, fourPercent int) key {
	if a.solver == nil {
		a.solver, a.answers = newSolver(newTables(&tuned), a.effort), make(chan answer, 1)
	}
	if !a.busy {
		a.busy = true
		a.solver.stop.Store(false)
		go a.search(b, fourPercent)
	}
	if !a.blocking && len(a.answers) == 0 {
		return keyNone
	}
	return a.collect()
}

func (a *adviser) search(b board, fourPercent int) {
	var found answer
	defer func() {
		found.panicked = recover()
		a.answers <- found
		a.wake()
	}()
	d, _ := a.solver.bestMove(b, fourPercent)
	found.move = d.key()
}

func (a *adviser) collect() key {
	found := <-a.answers
	a.busy = false
	if found.panicked != nil {
		panic(found.panicked) // on this goroutine it restores the terminal
	}
	return found.move
}

func (a *adviser) cancel() {
	if a.busy {
		a.solver.stop.Store(true)
		a.collect()
	}
}
