package main

import (
	"io"
	"slices"
	"sync/atomic"
	"time"
)

// A link is the way between a terminal and the program. Like sshd, it takes any
// amount without pushing back. Its zero value has no delay.
type link struct {
	bitsPerSecond int
	roundTrip     time.Duration

	stall           *atomic.Pointer[stallPeriod] // optional, and to be set ahead of its start
	quickUntilStall bool                         // bitsPerSecond applies only after it
}

// A stallPeriod is a time in which nothing gets through to the terminal.
type stallPeriod struct{ start, end time.Time }

// upward is the way from the terminal. It never stalls, which is the harder
// case: keys go on changing the game while no frame gets through.
func (l link) upward() link {
	up := link{bitsPerSecond: l.bitsPerSecond, roundTrip: l.roundTrip}
	if l.quickUntilStall {
		up.bitsPerSecond = 0
	}
	return up
}

// sendingEnds returns when the last of some bytes has gone, if the first can go at start.
func (l link) sendingEnds(bytes int, start time.Time) time.Time {
	const bitsPerByte = 10 // with a start bit and a stop bit
	var duration time.Duration
	if l.bitsPerSecond > 0 {
		duration = time.Duration(bytes*bitsPerByte) * time.Second / time.Duration(l.bitsPerSecond)
	}
	unhindered := start.Add(duration)
	if l.quickUntilStall {
		unhindered = start
	}
	if l.stall == nil {
		return unhindered
	}
	s := l.stall.Load()
	if s == nil || unhindered.Before(s.start) {
		return unhindered
	}
	return later(start, s.end).Add(duration)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// A packet is some bytes on their way.
type packet struct {
	data    []byte
	arrival time.Time
}

// A wire is one direction of a link, on which packets queue.
type wire struct {
	link
	freeAt time.Time
}

func (w *wire) send(data []byte, now time.Time) packet {
	w.freeAt = w.sendingEnds(len(data), later(now, w.freeAt))
	return packet{slices.Clone(data), w.freeAt.Add(w.roundTrip / 2)}
}

// carry delivers what it reads, when the link would, until the reader ends.
func (l link) carry(from io.Reader, deliver func([]byte)) {
	packets := make(chan packet, 1<<14)
	go func() {
		defer close(packets)
		w := wire{link: l}
		buffer := make([]byte, 1<<16)
		for {
			n, err := from.Read(buffer)
			if n > 0 {
				packets <- w.send(buffer[:n], time.Now())
			}
			if err != nil {
				return
			}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.arrival))
		deliver(p.data)
	}
}
