// A game being played: what each key does, and what the player is shown and told.

package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A session is a game being played: it gives each key its meaning.
type session struct {
	playback
	store      *store
	adviser    adviser
	words      *language
	fullScreen bool
	onTerminal bool // where a player expects the game to be saved

	asking   key  // the key that waits for a y
	thinking bool // a hint is wanted
	hint     key
	notice   notice
	scores   *scoreSheet // while they are on the screen

	earlierBest int // of the games that n has replaced, which may not be in the scores
}

// playGame runs the store's game, and then says whatever is left to say.
func playGame(st *store, effort int, p presentation) error {
	s := &session{
		playback:   playback{game: st.game, speed: defaultSpeed},
		store:      st,
		words:      p.words,
		fullScreen: p.fullScreen,
		onTerminal: onTerminal(),
	}
	s.notice.post(&st.records)
	playErr := withTerminal(p.terminalUse, func(t *terminal) {
		s.adviser = adviser{effort: effort, blocking: !t.interactive, wake: t.wake}
		runLoop(t, s, p)
	})

	st.enterScore()
	if st.save() {
		s.sayFarewell()
	} else if playErr == errQuit {
		warn(s.takenOver().Error())
	}
	if st.saveErr != nil {
		warn(s.words.notSaved + ": " + st.saveErr.Error())
	}
	for _, message := range st.records.troubles {
		warn(message)
	}
	return playErr
}

func (s *session) sayFarewell() {
	text := s.words.farewell(s.game)
	if p := placingOf(s.store); p.place > 0 {
		text += p.into(s.words.placed) + "\n"
	}
	_ = output([]byte(text)) // after a hang-up no one is there
}

// save writes what has changed. It fails only if the game is no longer ours.
func (s *session) save() error {
	if !s.store.save() {
		return s.takenOver()
	}
	s.notice.post(&s.store.records)
	return nil
}

func (s *session) takenOver() error {
	return errors.New(s.store.path() + ": " + s.words.takenOver)
}

func (s *session) press(k key) error {
	if k == ctrlL || k == ctrlZ {
		return s.save() // a fresh screen should not show a game that is gone
	}
	s.notice.countKey()
	switch {
	case s.asking != keyNone:
		s.confirm(k)
	case k == keyQuit:
		return errQuit
	case s.scores != nil:
		s.scores = nil // the key only goes back
	case k == keyScores && s.fullScreen:
		s.running = false
		s.scores = newScoreSheet(s.store, s.words)
	default:
		s.obey(k)
	}
	return s.save()
}

func (s *session) obey(k key) {
	wasRunning := s.running
	if stopsAutoplay(k) {
		s.running = false
	}
	over := s.game.board.dead()
	switch k {
	case keyUp, keyLeft, keyDown, keyRight:
		// A move key only stops autoplay, as the player aimed it at an earlier board.
		if !wasRunning {
			s.moveOrUndo(k)
		}
	case keyUndo:
		s.moveOrUndo(k)
	case keyNew:
		underWay := len(s.game.history) > 0 && !over
		s.askFirstIf(underWay, k)
	case keyHint:
		if !over {
			s.askForHint()
		}
	case keyAuto:
		if !over && !wasRunning {
			pointsCount := s.store.scoring == entersScores && !s.game.autoplayed
			s.askFirstIf(pointsCount, k)
		}
	case keyFaster:
		s.changeSpeed(+1)
	case keySlower:
		s.changeSpeed(-1)
	}
}

func stopsAutoplay(k key) bool {
	switch k {
	case keyFaster, keySlower, keyYes, keyScores, keyOther:
		return false
	}
	return true
}

func (s *session) askForHint() {
	s.thinking = true
	s.adviser.consider(s.game)
	if s.adviser.blocking {
		s.takeAdvice()
	}
}

// askFirstIf does what n or p stands for, but asks first if something is at stake.
func (s *session) askFirstIf(atStake bool, k key) {
	if atStake {
		s.asking = k
	} else {
		s.carryOut(k)
	}
}

// confirm takes the reply to a y/n question. Any key but y only declines.
func (s *session) confirm(reply key) {
	if reply == keyYes {
		s.carryOut(s.asking)
	}
	s.asking = keyNone
}

func (s *session) carryOut(k key) {
	switch k {
	case keyNew:
		s.startNewGame()
	case keyAuto:
		s.running = true
		s.adviser.consider(s.game)
	}
}

func (s *session) startNewGame() {
	if r := s.game.result(); r.counts() {
		s.earlierBest = max(s.earlierBest, r.score)
	}
	s.store.restart(rand.Uint32())
	s.forgetHint()
}

func (s *session) moveOrUndo(k key) {
	if !s.game.press(k) {
		return
	}
	s.forgetHint()
	if k != keyUndo && s.game.justWon() {
		s.winUnseen = true
	}
	if s.game.board.dead() {
		s.store.enterScore()
	}
}

func (s *session) forgetHint() {
	s.adviser.forget()
	s.thinking = false
	s.hint = keyNone
}

// takeAdvice shows the solver's move as a hint, or else plays it.
func (s *session) takeAdvice() {
	advice := s.adviser.advice()
	if s.thinking {
		s.thinking = false
		s.hint = advice
		return
	}
	if !s.game.autoplayed { // scoring ends before the solver's first move
		s.store.enterScore()
		s.game.endScoring()
	}
	s.moveOrUndo(advice)
	s.lastMove = time.Now()
	s.running = !s.game.board.dead()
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
	g, st := s.game, s.store
	v := s.playback.view()
	v.best = max(st.ranking().best(), s.earlierBest, g.result().score)
	v.newBest = holdsRecord(st)
	v.placing = placingOf(st)
	v.autoplayed = g.autoplayed
	v.unsaved = s.onTerminal && (st.file == nil || st.saveErr != nil)
	v.saveErr = st.saveErr
	v.asking = s.asking
	v.thinking = s.thinking
	v.hint = s.hint
	v.notice = s.notice.text
	v.scores = s.scores
	return v
}

// drawn notes when the win is first shown. Frames may be skipped, so that can be
// later than the winning move.
func (s *session) drawn() {
	if !s.winUnseen {
		return
	}
	if v := s.view(); v.status() == statusWin && v.scores == nil {
		s.winUnseen = false
		s.winDelay = len(s.game.history) - s.game.winningMove()
	}
}

// newScoreSheet reads the scores afresh, and sets the store's game among them as
// it stands now. A game that has no place there comes last.
func newScoreSheet(st *store, words *language) *scoreSheet {
	if st.scoring == ignoresScores {
		return &scoreSheet{excuse: words.scoresNotRead}
	}
	if err := st.lookAtScores(); err != nil {
		return &scoreSheet{excuse: printable(err.Error())}
	}
	games, present := slices.Clone(st.ranking()), newEntry(st.game, time.Now())
	sheet := &scoreSheet{present: -1}
	if st.scoring == entersScores {
		games.add(present)
		sheet.present = games.find(present.seed)
	}
	if len(games) == 0 {
		return &scoreSheet{excuse: words.noScores}
	}
	for i, e := range games {
		sheet.rows = append(sheet.rows, sheetRow(decimal(i+1), e.fields()))
	}
	if sheet.present < 0 {
		sheet.present = len(sheet.rows)
		sheet.rows = append(sheet.rows, sheetRow("-", present.fields()))
	}
	return sheet
}

// holdsRecord reports whether the scores have other games, and the store's beats them all.
func holdsRecord(st *store) bool {
	games := st.ranking()
	others := games.bestBesides(st.game.seed)
	// The game's own entry may be above its result, as an entry never goes down.
	top := max(games.best(), st.game.result().score)
	return st.scoring == entersScores && others > 0 && top > others
}

// placingOf is where the store's game stands in the scores, once they are on the disk.
func placingOf(st *store) placing {
	games := st.ranking()
	i := games.find(st.game.seed)
	if st.scoring != entersScores || i < 0 || len(st.records.scoresDue) > 0 {
		return placing{}
	}
	return placing{place: i + 1, score: games[i].score}
}

// A notice tells the player of the store's troubles for a while.
type notice struct {
	text     string
	keysLeft int
	latest   string // what the last save had to say
}

// noticeLife is how many keys a notice stays on the screen for.
const noticeLife = 20

// post takes the troubles out of the records. One that lasts comes up at each save,
// but is told only once.
func (n *notice) post(r *records) {
	text := strings.Join(r.troubles, "\n")
	r.troubles = nil
	if text != "" && text != n.latest {
		n.text = text
		n.keysLeft = noticeLife
	}
	n.latest = text
}

func (n *notice) countKey() {
	n.keysLeft--
	if n.keysLeft == 0 {
		n.text = ""
	}
}
