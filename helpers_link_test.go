package main

import (
	"io"
	"slices"
	"time"
)

// A link is the way between a terminal and the program. Like sshd, it takes any
// amount without pushing back. Its zero value has no delay.
type link struct {
	bitsPerSecond int
	roundTrip     time.Duration
}

// carry delivers what it reads, when the link would, until the reader ends.
func (l link) carry(from io.Reader, deliver func([]byte)) {
	type packet struct {
		data    []byte
		arrival time.Time
	}
	packets := make(chan packet, 1<<14)
	go func() {
		defer close(packets)
		var free time.Time
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if now := time.Now(); free.Before(now) {
				free = now
			}
			if l.bitsPerSecond > 0 {
				free = free.Add(time.Duration(10*n) * time.Second / time.Duration(l.bitsPerSecond)) // ten bits a byte
			}
			if n > 0 {
				packets <- packet{slices.Clone(buffer[:n]), free.Add(l.roundTrip / 2)}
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
