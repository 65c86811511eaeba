// Pacing: how the game keeps up on a slow SSH link.

package main

import (
	"slices"
	"time"
)

// A pacer keeps frames from piling up on a slow link. sshd takes megabytes
// before it pushes back, so only the terminal can tell what has arrived. The
// pacer has no clock and writes nothing: its caller does both.
//
// Each frame ends with a query. While the answers are prompt, full frames go out, a
// few ahead of them. Once one is late, each frame waits for the last one's answer, and
// from then on holds only what has changed. Queries have numbers, so an answer tells
// how far the screen has got even if an earlier one was lost.
//
// Silence may be a stalled link or a lost answer. So now and then one frame goes
// out in spite of it, as a probe, and each probe doubles the wait for the next.
type pacer struct {
	// blind holds until the first answer. Frames do not wait for a terminal that
	// may never give one, so nothing limits the queue, and little should be sent.
	blind bool

	columns int // of the window, past which the cursor cannot go

	unanswered []query // the oldest first
	lastNumber int
	quietSince time.Time // the last query or answer
	probes     int       // in a row

	quickest       time.Duration // of the answers
	mostUnanswered int           // as the last answer allows; none while blind
	slow           bool          // some answer was late, or the player said so with --diff
}

// A query puts the cursor in some column, which is the query's number, and asks
// where it is. The terminal answers once it has drawn all that came before.
type query struct {
	number int
	sent   time.Time
}

const (
	queryNumbers = 16 // then they start again

	// So many frames may be unanswered. A stall leaves that many full frames to
	// get through, so only a long round trip is given more than two.
	unansweredIfLate, unansweredIfNear, unansweredIfFar = 1, 2, 4

	lateness        = 50 * time.Millisecond // past the quickest answer
	firstProbeDelay = 2 * time.Second

	// On leaving, the game waits so long for a first answer, or for each later one.
	// After a signal, the watchdog ends the whole wait at answerPatience + exitPatience.
	firstAnswerPatience = time.Second
	answerPatience      = 3 * time.Second
)

func (p *pacer) waiting() bool { return len(p.unanswered) > 0 }

// busy reports whether the link has enough to carry, for all that we know.
func (p *pacer) busy(now time.Time) bool {
	if !p.waiting() {
		return false
	}
	overdue := now.Sub(p.unanswered[0].sent) > p.quickest+lateness
	return overdue || len(p.unanswered) >= p.mostUnanswered
}

// untilQuery returns how long the next query has to wait, unless an answer comes first.
func (p *pacer) untilQuery(now time.Time) time.Duration {
	if !p.busy(now) {
		return 0
	}
	nextProbe := p.quietSince.Add(firstProbeDelay << p.probes)
	return max(nextProbe.Sub(now), 0)
}

// hold returns how long the next frame has to wait, unless an answer comes first.
func (p *pacer) hold(now time.Time) time.Duration {
	if p.blind {
		return 0
	}
	return p.untilQuery(now)
}

// wantsDiff reports whether the next frame should hold only what has changed.
func (p *pacer) wantsDiff(now time.Time) bool { return p.slow || p.blind || p.busy(now) }

// appendQuery adds a query to a frame, which may be empty. A terminal that has
// never answered is asked only as often as a probe is due.
func (p *pacer) appendQuery(frame []byte, now time.Time) []byte {
	if p.blind && p.untilQuery(now) > 0 {
		return frame
	}
	if p.busy(now) {
		p.probes++
	} else {
		p.probes = 0
	}
	numbers := min(queryNumbers, p.columns)
	p.lastNumber = p.lastNumber%numbers + 1
	if p.waiting() && p.lastNumber == p.unanswered[0].number {
		p.lastNumber = p.lastNumber%numbers + 1 // or queryOf would take it for the oldest
	}
	p.unanswered = append(p.unanswered, query{p.lastNumber, now})
	p.quietSince = now
	return append(frame, positionQuery(p.lastNumber)...)
}

// queryOf returns the index of the query that an answer is to, or -1. In a long silence
// the numbers come round again. After a stall, the answers come in order, from the oldest
// on. Any other answer shows that some were lost, and is to the newest with its number.
// That guess is a round too far only if such a stall has also lost its first answer.
func (p *pacer) queryOf(number int) int {
	if p.waiting() && p.unanswered[0].number == number {
		return 0
	}
	for i, q := range slices.Backward(p.unanswered) {
		if q.number == number {
			return i
		}
	}
	return -1
}

// answered settles a query and every earlier one, whose answers must be lost.
func (p *pacer) answered(number int, now time.Time) {
	p.quietSince = now // whatever it answers, the link is alive
	i := p.queryOf(number)
	if i < 0 {
		return // it is to some other program's query
	}
	took := now.Sub(p.unanswered[i].sent)
	p.unanswered = slices.Delete(p.unanswered, 0, i+1)
	p.mostUnanswered = unansweredIfLate
	if p.blind {
		// The first query can share a packet with the first frame. So its answer
		// counts as late for now. If the next one is much quicker, it really was.
		p.blind = false
		p.quickest = took
		return
	}
	delay := took - p.quickest
	p.slow = p.slow || delay.Abs() > lateness
	p.quickest = min(p.quickest, took)
	if delay <= lateness {
		p.mostUnanswered = min(unansweredIfNear+int(p.quickest/lateness), unansweredIfFar)
	}
}

// hurry starts the probes' doubling again, for a player who wants the screen redrawn.
// However often they ask, a silent link gets one frame for each firstProbeDelay.
func (p *pacer) hurry() { p.probes = 0 }

// deadline is when a game that is leaving stops waiting for the answers due.
func (p *pacer) deadline() time.Time {
	if p.blind {
		return p.unanswered[0].sent.Add(firstAnswerPatience)
	}
	return p.quietSince.Add(answerPatience)
}

// forget drops the answers due, which the shell will be the one to read, so that
// they hold up no frame after a suspend.
func (p *pacer) forget() {
	if !p.blind {
		p.unanswered = p.unanswered[:0]
	}
}
