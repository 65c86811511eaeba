// The main loop of a game or a replay: keys in, frames out.

package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// A loop passes keys to an activity, and its views to the terminal. A busy
// terminal skips frames; it never holds up the keys.
type loop struct {
	*terminal
	activity activity
	decoder  decoder
	screen   *screen
	pacer    pacer
	shown    view
	stale    bool // the screen is behind the activity
}

// An activity is what the loop shows: a game or a replay.
type activity interface {
	// press takes a key, and returns errQuit to quit.
	press(k key) error
	// untilTick is how long tick has nothing to do, unless the loop is woken.
	// While the pacer is blind, the activity has to keep its own speed down.
	untilTick(blind bool) time.Duration
	// tick takes a step that needs no key, such as a move of autoplay.
	tick() error
	view() view
	// drawn says that the last view has gone to the terminal.
	drawn()
}

// A presentation is how an activity is to be shown.
type presentation struct {
	terminalUse
	display  display
	words    *language
	diff, vi bool
	warning  string // for standard error, if there is one
}

func runLoop(t *terminal, a activity, p presentation) {
	l := loop{
		terminal: t,
		activity: a,
		decoder:  decoder{vi: p.vi},
		screen:   newScreen(p.words, p.display, p.fullScreen, p.vi),
		pacer:    pacer{blind: p.paced, slow: p.diff},
	}
	defer l.prepareForShell()
	l.fitWindow()
	l.ask() // ahead of any frame, so it times the bare round trip
	if p.warning != "" {
		l.write(l.frame(time.Now())) // first, or it would scroll the warning out of view
		warn(p.warning)
	}
	for l.ended == nil {
		l.turn()
	}
}

// turn does the one thing that is most urgent. An automatic move waits until the
// one before it has been drawn, and until its own frame can go.
func (l *loop) turn() {
	now := time.Now()
	hold := l.pacer.hold(now)
	untilTick := max(l.activity.untilTick(l.pacer.blind), hold)
	switch {
	case len(l.unread) > 0:
		l.takeByte()
	case l.disturbed:
		l.fitWindow()
	case l.stale && l.fullScreen && hasInput(stdin): // one frame will do for all of it
		l.wait(0)
	case l.stale && hold > 0:
		l.wait(hold)
	case l.stale && l.fullScreen && !hasRoom(stdout, 0):
		l.waitForRoom()
	case l.stale:
		l.send(l.frame(now), now)
		l.wait(0) // so that keys are heard at any speed
	case l.escaped():
		l.awaitSequence()
	case untilTick > 0:
		l.wait(untilTick)
	default:
		l.end(l.activity.tick())
		l.stale = true
	}
}

// fitWindow starts afresh on a screen whose size and content may have changed.
func (l *loop) fitWindow() {
	width, height := l.size()
	l.screen.resize(width, height)
	l.pacer.columns = width
	l.pacer.hurry()
	l.decoder.oneRow = height == 1
	l.disturbed = false
	l.stale = true
}

// frame returns the bytes that bring the screen up to date. The caller sends them.
func (l *loop) frame(now time.Time) []byte {
	l.shown = l.activity.view()
	l.stale = false
	l.activity.drawn()
	return l.screen.frame(l.shown, l.pacer.wantsDiff(now))
}

// send writes a frame, with its query. Off SSH nothing is asked, so nothing is held.
func (l *loop) send(frame []byte, now time.Time) {
	if l.paced {
		frame = l.pacer.appendQuery(frame, now)
	}
	// With the cursor at the top, GNU screen shrinks by dropping the board's rows, and keeps
	// them out of its history. xterm would drop the shell's last lines too.
	if l.screen.multiplexed {
		frame = append(frame, cursorHome...)
	}
	l.write(frame)
}

// ask sends a query by itself.
func (l *loop) ask() { l.send(nil, time.Now()) }

// escaped reports whether the last byte was an ESC, which is the Esc key unless a sequence
// follows. In a pipe, which has no clock, Esc is no key.
func (l *loop) escaped() bool { return l.interactive && l.decoder.justEscaped() }

// takeByte passes a byte to the decoder. An ESC that starts no sequence was the Esc key,
// which is pressed first.
func (l *loop) takeByte() {
	c := l.readByte()
	if l.escaped() && !followsEscape(c) {
		l.press(keyEscape)
	}
	l.press(l.decoder.feed(c))
}

// awaitSequence takes an ESC that stays alone for the Esc key.
func (l *loop) awaitSequence() {
	const patience = 100 * time.Millisecond
	if isReady(stdin, unix.POLLIN, patience) {
		l.wait(0)
		return
	}
	l.decoder.settleEscape()
	l.press(keyEscape)
}

func (l *loop) press(k key) {
	switch {
	case k == keyNone:
		return
	case k == keyAnswer:
		l.takeAnswer()
		return
	case l.suspendsAt(k):
		l.prepareForShell()
	}
	l.handleControlKey(k)
	if l.ended == nil {
		l.end(l.activity.press(k))
	}
	if l.ended == nil && (alwaysGetsAFrame(k) || l.activity.view() != l.shown) {
		l.stale = true
	}
	if l.stale && !l.fullScreen {
		l.write(l.frame(time.Now())) // plain frames are a record, so none is skipped
	}
}

// alwaysGetsAFrame holds for the game's keys. As in the original, they get one
// even if they change nothing.
func alwaysGetsAFrame(k key) bool {
	switch k {
	case keyOther, keyScores, keyEscape, ctrlL, ctrlZ:
		return false
	}
	return true
}

func (l *loop) takeAnswer() {
	wasBlind := l.pacer.blind
	l.pacer.answered(l.decoder.answer, time.Now())
	if wasBlind { // the frames that went out meanwhile may still be on their way
		l.ask()
	}
}

// prepareForShell comes before a quit or a suspend. It draws the true board, and
// collects the answers due, which the shell would take for typed text.
func (l *loop) prepareForShell() {
	if l.pacer.waiting() && !l.pacer.blind {
		l.ask() // in case the last answer was lost
	}
	if l.stale {
		l.write(l.frame(time.Now()))
	}
	l.collectAnswers()
	l.pacer.forget()
}

// collectAnswers reads until none is due. Keys that come meanwhile are dropped, as
// they were not meant for the game. Only Ctrl-C counts: it ends the wait and the game.
func (l *loop) collectAnswers() {
	for l.pacer.waiting() && !l.inputEnded {
		timeLeft := time.Until(l.pacer.deadline())
		if timeLeft <= 0 {
			return
		}
		if len(l.unread) == 0 {
			l.wait(timeLeft)
			continue
		}
		switch l.decoder.feed(l.readByte()) {
		case keyAnswer:
			l.pacer.answered(l.decoder.answer, time.Now())
		case ctrlC:
			l.endInput(errQuit)
		}
	}
}
