package main

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// A session is a game and all that surrounds it on the screen: it gives each
// key its meaning.
type session struct {
	game *game
	text *language
	best int

	save    *saveFile  // nil if the game has no file
	saveErr error      // why the file is behind the game
	ranked  bool       // the game enters the scores
	scores  scoreTable // as last read, to tell whether a game is worth entering
	unsaved []entry    // for the scores, once the disk has room

	dirty      bool // the screen is behind the session
	asking     key  // the key that waits for a y
	won        bool // stays until a frame has shown it and play has gone on
	wonSeen    bool
	notice     string
	noticeKeys int // how many more keys the notice stays for

	autoplay
}

func newSession(g *game, o *options) *session {
	return &session{game: g, text: o.text, dirty: true, autoplay: newAutoplay(o)}
}

func (s *session) notify(notice string) {
	if notice = printable(notice); !strings.Contains(s.notice, notice) {
		s.notice = strings.TrimPrefix(s.notice+"\n"+notice, "\n")
	}
	s.noticeKeys = 20
}

// press handles one key. It returns io.EOF for one that quits.
func (s *session) press(k key) error {
	switch {
	case k == ctrlC || k == ctrlD || k == keyQuit && s.asking == keyNone:
		return io.EOF
	case k == keyNone || k == ctrlL || k == ctrlZ:
		return s.change(func() {}) // even these find out about a takeover
	}
	return s.change(func() {
		s.dirty = s.dirty || k != keyOther || s.asking != keyNone
		if s.noticeKeys--; s.noticeKeys == 0 {
			s.notice, s.dirty = "", true
		}
		s.obey(k)
	})
}

// change runs apply and saves what it did, unless the game is no longer ours.
func (s *session) change(apply func()) error {
	if s.save == nil {
		apply()
		return nil
	}
	s.save.dir.lock()
	defer s.save.dir.unlock()
	if s.save.taken() {
		return errors.New(s.save.dir.prefix + s.save.name + ": " + s.text.takenOver)
	}
	apply()
	s.saveErr = s.save.flush(s.game)
	return nil
}

func (s *session) obey(k key) {
	_, moves := k.direction()
	asked, wasAuto := s.asking, s.auto
	s.asking = keyNone
	if moves || k == keyUndo || k == keyNew || k == keyHint || k == keyAuto {
		s.stopAutoplay()
	}
	switch {
	case asked == keyNew && k == keyYes:
		s.restart()
	case asked == keyAuto && k == keyYes:
		s.auto = true
	case asked != keyNone:
	case k == keyFaster:
		s.speed = min(s.speed+1, s.topSpeed)
	case k == keySlower:
		s.speed = max(s.speed-1, 1)
	case k == keyAuto && (wasAuto || s.finished()):
	case k == keyAuto && s.ranked && !s.game.helped:
		s.asking = keyAuto
	case k == keyAuto:
		s.auto = true
	case s.film != nil:
		s.stepFilm(k)
	case k == keyUndo || moves && !wasAuto:
		s.play(k)
	case k == keyNew && len(s.game.history) > 0 && !s.game.board.dead():
		s.asking = keyNew
	case k == keyNew:
		s.restart()
	case k == keyHint && !s.finished():
		s.askForHint()
	}
}

// play makes a move or an undo.
func (s *session) play(k key) {
	if !s.game.press(k) {
		return
	}
	s.log(k)
	s.forgetHint()
	if k != keyUndo && s.game.justWon() {
		s.won, s.wonSeen = true, false
	} else if k == keyUndo || s.wonSeen {
		s.won = false
	}
	if s.game.board.dead() {
		s.record()
	}
}

func (s *session) log(k key) {
	if s.save != nil {
		s.save.pending = append(s.save.pending, byte(k))
	}
}

// markHelped comes before the player sees anything of the solver's.
func (s *session) markHelped() {
	if !s.game.helped {
		s.record()
		s.game.markHelped()
		s.log(keyHint)
	}
}

func (s *session) restart() {
	s.record()
	if s.save != nil {
		// A mere deal does not push out an earlier game: n twice loses nothing.
		_, noneKept := s.save.dir.stat(s.save.name + ".old")
		mereDeal := len(s.game.history)+s.game.undos == 0 && s.game.start == board{}
		s.save.keepOld = s.save.keepOld || !mereDeal || noneKept != nil
		s.save.rewrite = true
	}
	s.game.reset(setup{rules: s.game.rules, seed: rand.Uint32()})
	s.won = false
	s.forgetHint()
}

func (s *session) view() view {
	g := s.game
	v := view{
		board: g.board, newest: g.newest, rules: g.rules.name, helped: g.helped,
		score: g.score, points: g.lastPoints(), best: max(s.best, g.result().score),
		won: s.won, over: g.board.dead(), asking: s.asking,
		thinking: s.hint == hintWanted, notice: s.notice, saveErr: s.saveErr,
	}
	if s.hint == hintShown {
		v.hint = s.advice
	}
	if s.auto {
		v.speed = s.speed
	}
	if s.film != nil {
		v.replaying, v.replayed, v.replayLength = true, len(s.film.back), len(s.film.keys)
	}
	return v
}

// drawn notes that the terminal has taken a frame.
func (s *session) drawn() {
	s.dirty, s.wonSeen = false, true
	if s.auto {
		s.keepPace(time.Now())
	}
}
