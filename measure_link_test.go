//go:build linux

package main

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"time"
)

// lag plays some keys, and returns the time from the last one to the last byte.
func (p *pty) lag(keys []string, pause time.Duration) time.Duration {
	p.see("q quit")
	var lastKey time.Time
	for _, k := range keys {
		time.Sleep(pause)
		p.send(k)
		lastKey = time.Now()
	}
	for {
		time.Sleep(100 * time.Millisecond)
		p.mu.Lock()
		lastByte := p.lastByte
		p.mu.Unlock()
		if time.Since(lastKey) > 3*time.Second && time.Since(lastByte) > 2*time.Second {
			return lastByte.Sub(lastKey)
		}
	}
}

// BenchmarkLink measures how far the screen falls behind: on a simulated link,
// and through OpenSSH and a relay with the same limits.
func BenchmarkLink(b *testing.B) {
	moves := strings.Split(playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 20), "")
	autoplay := []string{"p++++", "p"}
	rows := []struct {
		name  string
		link  link
		keys  []string
		pause time.Duration
		mute  bool
	}{
		{"9,600 bit/s, 20 keys at 5 a second", link{bitsPerSecond: 9600}, moves, time.Second / 5, false},
		{"56 kbit/s, autoplay at top speed for 4 s", link{bitsPerSecond: 56000}, autoplay, 4 * time.Second, false},
		{"A 300 ms round trip, 20 keys at 10 a second", link{roundTrip: 300 * time.Millisecond}, moves, time.Second / 10, false},
		{"56 kbit/s, that autoplay, a terminal that never answers", link{bitsPerSecond: 56000}, autoplay, 4 * time.Second, true},
	}
	measure := func(b *testing.B, start func(*pty, link)) {
		fmt.Println("\n| " + b.Name() + " | Last key to last byte |\n|---|---|")
		for _, row := range rows {
			p := openPTY(b, 80, 24)
			p.mute.Store(row.mute)
			start(p, row.link)
			fmt.Printf("| %s | %.2f s |\n", row.name, p.lag(row.keys, row.pause).Seconds())
		}
	}
	b.Run("simulated", func(b *testing.B) {
		measure(b, func(p *pty, l link) { p.launch(newUser(b, overSSH).command(binary, "--seed", "42")).watch(l) })
	})
	b.Run("OpenSSH", func(b *testing.B) {
		s := startSSH(b, noKeyOptions)
		measure(b, func(p *pty, l link) {
			p.launch(s.through(l).login("guest1", "-t", binary, "--seed", "42")).watch(link{})
		})
	})
}
