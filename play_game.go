package main

import (
	"errors"
	"math/rand/v2"
	"strings"
	"time"
)

// A session is a game being played: it gives each key its meaning.
type session struct {
	playback
	store      *store
	adviser    adviser
	words      *language
	onTerminal bool // where a player expects it to be saved

	asking     key  // the key that waits for a y
	thinking   bool // a hint is wanted
	hint       key
	notice     string
	noticeKeys int // how many more keys the notice stays for
}

// playGame runs the store's game, and then says whatever is left to say.
func playGame(st *store, effort int, p presentation) error {
	s := &session{playback: playback{game: st.game, speed: defaultSpeed}, store: st, words: p.words, onTerminal: onTerminal()}
	s.announceTroubles()
	playErr := withTerminal(p.terminalUse, func(t *terminal) {
		s.adviser = adviser{effort: effort, blocking: !t.interactive, wake: t.wake}
		runLoop(t, s, p)
	})
	s.notice = ""
	st.enterScore()
	if err := s.save(); err == nil {
		_ = output([]byte(s.words.farewell(s.game))) // after a hang-up no one is there
	} else if playErr == errQuit {
		warn(err.Error())
	}
	if st.saveErr != nil {
		warn(s.words.notSaved + ": " + st.saveErr.Error())
	}
	for line := range strings.Lines(s.notice) {
		warn(strings.TrimSpace(line))
	}
	return playErr
}

// save writes what has changed. It fails only if the game is no longer ours.
func (s *session) save() error {
	if !s.store.save() {
		return errors.New(s.store.path() + ": " + s.words.takenOver)
	}
	s.announceTroubles()
	return nil
}

func (s *session) announceTroubles() {
	var notices []string
	for _, t := range s.store.troubles {
		notice := s.words.scoresNotSaved + t.cause.Error()
		if t.movedTo != "" {
			notice = s.words.movedAside + t.movedTo + " (" + t.cause.Error() + ")"
		}
		notices = append(notices, printable(notice))
	}
	if notices != nil {
		s.notice, s.noticeKeys, s.store.troubles = strings.Join(notices, "\n"), 20, nil
	}
}

func (s *session) press(k key) error {
	if k == ctrlL || k == ctrlZ {
		return s.save() // a fresh screen should not show a game that is gone
	}
	s.noticeKeys--
	if s.noticeKeys == 0 {
		s.notice = ""
	}
	switch {
	case s.asking != keyNone:
		s.confirm(k)
	case k == keyQuit:
		return errQuit
	default:
		s.obey(k)
	}
	return s.save()
}

func (s *session) obey(k key) {
	wasRunning, over := s.running, s.game.board.dead()
	s.running = wasRunning && (k == keyFaster || k == keySlower || k == keyYes || k == keyScores || k == keyOther) // all else stops autoplay
	switch k {
	case keyUp, keyLeft, keyDown, keyRight:
		if !wasRunning { // or else it was meant for an earlier board
			s.moveOrUndo(k)
		}
	case keyUndo:
		s.moveOrUndo(k)
	case keyNew:
		s.askFirstIf(len(s.game.history) > 0 && !over, k)
	case keyHint:
		if !over {
			s.thinking, s.won = true, false
			s.adviser.consider(s.game)
		}
		if s.thinking && s.adviser.blocking {
			s.takeAdvice()
		}
	case keyAuto:
		if !over && !wasRunning {
			s.askFirstIf(s.scoring(), k)
		}
	case keyFaster:
		s.changeSpeed(+1)
	case keySlower:
		s.changeSpeed(-1)
	}
}

// askFirstIf does what k stands for, but asks first if something is at stake.
func (s *session) askFirstIf(atStake bool, k key) {
	s.asking = k
	if !atStake {
		s.confirm(keyYes)
	}
}

// confirm takes the reply to a y/n question. Any key but y only declines.
func (s *session) confirm(reply key) {
	switch {
	case reply == keyYes && s.asking == keyNew:
		s.store.restart(rand.Uint32())
		s.won = false
		s.forgetHint()
	case reply == keyYes && s.asking == keyAuto:
		s.running = true
		s.adviser.consider(s.game)
	}
	s.asking = keyNone
}

func (s *session) scoring() bool { return s.store.scored && !s.game.helped }

func (s *session) moveOrUndo(k key) {
	if s.play(k) {
		s.forgetHint()
		if s.game.board.dead() {
			s.store.enterScore()
		}
	}
}

func (s *session) forgetHint() {
	s.adviser.forget()
	s.thinking, s.hint = false, keyNone
}

// takeAdvice shows the solver's move or plays it. Scoring ends here, before the
// player sees anything of it.
func (s *session) takeAdvice() {
	if !s.game.helped {
		s.store.enterScore()
		s.game.markHelped()
	}
	if s.thinking {
		s.thinking, s.hint = false, s.adviser.advice()
		return
	}
	s.moveOrUndo(s.adviser.advice())
	s.running, s.lastMove = !s.game.board.dead(), time.Now()
	if s.running {
		s.adviser.consider(s.game) // think during the pause
	}
}

func (s *session) untilTick(blind bool) time.Duration {
	switch {
	case s.adviser.advice() == keyNone:
		return forever // a search wakes the loop when it ends
	case s.thinking:
		return 0
	}
	return s.playback.untilTick(blind)
}

func (s *session) tick() error {
	s.takeAdvice()
	return s.save()
}

func (s *session) view() view {
	v, st := s.playback.view(), s.store
	v.best = max(st.scores.of(s.game.rules).best(), s.game.result().score)
	v.scoring, v.helped = s.scoring(), s.game.helped
	v.unsaved, v.saveErr = s.onTerminal && (st.file == nil || st.saveErr != nil), st.saveErr
	v.asking, v.thinking, v.hint, v.notice = s.asking, s.thinking, s.hint, s.notice
	return v
}
