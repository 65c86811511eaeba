package main

import "time"

// An activity is what the loop shows: a game or a replay.
type activity interface {
	press(k key) error                  // errQuit quits
	untilTick(blind bool) time.Duration // how long tick has nothing to do, unless the loop is woken
	tick() error
	view() view
	drawn() // the last view has gone to the terminal
}

// A presentation is how an activity is to be shown.
type presentation struct {
	terminalUse
	display  display
	words    *language
	diff, vi bool
}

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

func runLoop(t *terminal, a activity, p presentation) {
	l := loop{terminal: t, activity: a, decoder: decoder{vi: p.vi}, pacer: pacer{on: p.paced, slow: p.diff}}
	l.screen = newScreen(p.words, p.display, p.fullScreen, p.vi)
	defer l.settle()
	l.write([]byte(l.pacer.query(time.Now()))) // ahead of any frame, so it times the bare round trip
	for l.ended == nil {
		l.turn()
	}
}

// turn does the one thing that is most urgent. Ticks come after frames, so each
// automatic move waits until the one before it has been drawn.
func (l *loop) turn() {
	hold, untilTick := l.pacer.hold(time.Now()), l.activity.untilTick(l.pacer.blind())
	switch {
	case len(l.unread) > 0:
		l.press(l.decoder.feed(l.readByte()))
	case l.disturbed:
		l.screen.resize(l.size())
		l.disturbed, l.stale = false, true
	case l.stale && hold > 0:
		l.wait(hold)
	case l.stale && l.fullScreen && !hasRoom(stdout, 0):
		l.waitForRoom()
	case l.stale:
		l.draw(l.pacer.query(time.Now()))
		l.wait(0) // so that keys are heard at any speed
	case untilTick > 0:
		l.wait(untilTick)
	default:
		l.end(l.activity.tick())
		l.stale = true
	}
}

func (l *loop) press(k key) {
	switch k {
	case keyNone:
		return
	case keyAnswer:
		wasBlind := l.pacer.blind()
		l.pacer.answered(time.Now())
		if wasBlind { // the frames that went out meanwhile may still be on their way
			l.write([]byte(l.pacer.query(time.Now())))
		}
		return
	case ctrlZ:
		l.settle()
	}
	l.handleControlKey(k)
	if l.ended == nil {
		l.end(l.activity.press(k))
	}
	// As in the original, a game key gets a frame even if it changes nothing.
	gameKey := k != keyOther && k != keyScores && k != ctrlL && k != ctrlZ
	l.stale = l.stale || l.ended == nil && (gameKey || l.activity.view() != l.shown)
	if l.stale && !l.fullScreen {
		l.draw("") // plain frames are a record, so none is skipped
	}
}

// draw sends a frame, and the pacer's query if there is one, in one write.
func (l *loop) draw(query string) {
	l.shown, l.stale = l.activity.view(), false
	l.activity.drawn()
	l.write(append(l.screen.frame(l.shown, l.pacer.slow || l.pacer.blind()), query...))
}

// settle comes before the shell gets the terminal back. It draws the true board,
// and collects the answers due, which the shell would take for typed text. Keys
// among them are dropped: they were meant for the shell.
func (l *loop) settle() {
	if l.stale {
		l.draw("")
	}
	deadline := time.Now().Add(answerPatience)
	if !l.pacer.heard {
		deadline = time.Now().Add(firstAnswerPatience)
	}
	for l.pacer.due > 0 && !l.closed && time.Now().Before(deadline) {
		if len(l.unread) == 0 {
			l.wait(time.Until(deadline))
		} else if l.decoder.feed(l.readByte()) == keyAnswer {
			l.pacer.answered(time.Now())
		}
	}
	l.pacer.forget()
}
