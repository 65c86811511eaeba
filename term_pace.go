package main

import (
	"cmp"
	"slices"
	"time"
)

const (
	// A terminal answers this with ESC [ 0 n once it has drawn all before it.
	statusQuery = "\x1b[5n"

	maxUnanswered       = 4
	lateness            = 50 * time.Millisecond // past the quickest answer
	firstAnswerPatience = time.Second
	answerPatience      = 3 * time.Second
)

// A pacer keeps frames from piling up on a slow link. sshd takes megabytes
// before it pushes back, so only the terminal can tell what has arrived. The
// pacer has no clock and writes nothing: its caller does both.
type pacer struct {
	on        bool        // or else nothing is ever asked
	heard     bool        // the first answer has come
	answering bool        // and the terminal has not been given up since
	due       int         // queries with no answer, those given up on included
	asked     []time.Time // when the others were sent
	quickest  time.Duration
	late      bool // the last answer was late
	slow      bool // some answer was late, or the player said so with --diff
}

// query returns what to send before the first frame and after each one, which
// may be nothing. A terminal that was given up is asked now and then, to see if it is back.
func (p *pacer) query(now time.Time) string {
	if !p.on || !p.answering && len(p.asked) > 0 {
		return ""
	}
	p.due++
	p.asked = append(p.asked, now)
	return statusQuery
}

func (p *pacer) answered(now time.Time) {
	if p.due == 0 {
		return // it is to some other program's query
	}
	if len(p.asked) > 0 {
		took := now.Sub(p.asked[0])
		// The first query can share a packet with the first frame. So its answer
		// counts as late until the next one, which may show that it was.
		p.late = !p.heard || took-p.quickest > lateness
		p.slow = p.slow || p.heard && (took-p.quickest).Abs() > lateness
		if p.due == len(p.asked) { // or else it may answer an older query
			p.quickest = min(cmp.Or(p.quickest, took), took)
		}
		p.asked = slices.Delete(p.asked, 0, 1)
	}
	p.heard, p.answering = true, true
	p.due--
}

// hold returns how long the next frame has to wait, unless an answer comes first.
func (p *pacer) hold(now time.Time) time.Duration {
	if !p.heard || len(p.asked) == 0 {
		return 0
	}
	waited := now.Sub(p.asked[0])
	if waited >= answerPatience {
		p.answering, p.asked = false, p.asked[:0]
	}
	keepingUp := !p.late && waited-p.quickest <= lateness
	if !p.answering || keepingUp && len(p.asked) < maxUnanswered {
		return 0
	}
	return answerPatience - waited
}

// blind reports whether nothing limits the queue, so that little should be sent.
func (p *pacer) blind() bool { return p.on && !p.answering }

// forget drops the answers due, as the shell will be the one to read them.
func (p *pacer) forget() { p.due, p.asked = 0, p.asked[:0] }
