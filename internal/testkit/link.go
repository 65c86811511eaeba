// A slow or stalling link, such as SSH may run over.

package testkit

import (
	"io"
	"slices"
	"sync/atomic"
	"time"
)

// A Link is the way between a terminal and the program. Like sshd, it takes any
// amount without pushing back. Its zero value has no delay.
type Link struct {
	BitsPerSecond int
	RoundTrip     time.Duration

	Stall           *atomic.Pointer[StallPeriod] // optional, and to be set ahead of its start
	QuickUntilStall bool                         // BitsPerSecond applies only after it
}

// A StallPeriod is a time in which nothing gets through to the terminal.
type StallPeriod struct{ Start, End time.Time }

// Upward is the way from the terminal. It never stalls, which is the harder
// case: keys go on changing the game while no frame gets through.
func (l Link) Upward() Link {
	up := Link{BitsPerSecond: l.BitsPerSecond, RoundTrip: l.RoundTrip}
	if l.QuickUntilStall {
		up.BitsPerSecond = 0
	}
	return up
}

// sendingEnds returns when the last of some bytes has gone, if the first can go at start.
func (l Link) sendingEnds(bytes int, start time.Time) time.Time {
	const bitsPerByte = 10 // with a start bit and a stop bit
	var duration time.Duration
	if l.BitsPerSecond > 0 {
		duration = time.Duration(bytes*bitsPerByte) * time.Second / time.Duration(l.BitsPerSecond)
	}
	unhindered := start.Add(duration)
	if l.QuickUntilStall {
		unhindered = start
	}
	if l.Stall == nil {
		return unhindered
	}
	s := l.Stall.Load()
	if s == nil || unhindered.Before(s.Start) {
		return unhindered
	}
	return Later(start, s.End).Add(duration)
}

func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// A Packet is some bytes on their way.
type Packet struct {
	Data    []byte
	Arrival time.Time
}

// A Wire is one direction of a link, on which packets queue.
type Wire struct {
	Link
	FreeAt time.Time
}

func (w *Wire) Send(data []byte, now time.Time) Packet {
	w.FreeAt = w.sendingEnds(len(data), Later(now, w.FreeAt))
	return Packet{slices.Clone(data), w.FreeAt.Add(w.RoundTrip / 2)}
}

// Carry delivers what it reads, when the link would, until the reader ends.
func (l Link) Carry(from io.Reader, deliver func([]byte)) {
	packets := make(chan Packet, 1<<14)
	go func() {
		defer close(packets)
		w := Wire{Link: l}
		buffer := make([]byte, 1<<16)
		for {
			n, err := from.Read(buffer)
			if n > 0 {
				packets <- w.Send(buffer[:n], time.Now())
			}
			if err != nil {
				return
			}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.Arrival))
		deliver(p.Data)
	}
}
