//go:build linux

package main

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "2048/internal/testkit"
)

const (
	playBeforeStall = 2 * time.Second
	playAfterStall  = 5 * time.Second

	autoplay = 0 // in place of a number of keys a second; it runs at top speed
)

// A linkRow is one way to play on one link.
type linkRow struct {
	name        string
	link        Link
	keysASecond int
	playFor     time.Duration
	stallFor    time.Duration
	mute        bool
}

func linkRows() []linkRow {
	const seconds = time.Second
	const farAway = 300 * time.Millisecond
	var (
		slow        = Link{BitsPerSecond: 9600}
		slower      = Link{BitsPerSecond: 4800}
		modem       = Link{BitsPerSecond: 56000}
		far         = Link{RoundTrip: farAway}
		thenSlow    = Link{BitsPerSecond: 9600, QuickUntilStall: true}
		farThenSlow = Link{BitsPerSecond: 9600, QuickUntilStall: true, RoundTrip: farAway}
	)
	rows := []linkRow{
		{name: "9,600 bit/s", link: slow, keysASecond: 5, playFor: 4 * seconds},
		{name: "56 kbit/s", link: modem, playFor: 4 * seconds},
		{name: "56 kbit/s, no answers", link: modem, playFor: 4 * seconds, mute: true},
		{name: "Quick, 300 ms round trip", link: far, keysASecond: 10, playFor: 2 * seconds},
	}
	for _, row := range []linkRow{
		{name: "9,600 bit/s", link: slow},
		{name: "4,800 bit/s", link: slower},
		{name: "Quick, then 9,600 bit/s", link: thenSlow},
		{name: "Quick, then 9,600 bit/s, 300 ms round trip", link: farThenSlow},
	} {
		for _, stall := range []time.Duration{10 * seconds, 40 * seconds} {
			for _, keysASecond := range []int{autoplay, 8} {
				row.keysASecond = keysASecond
				row.stallFor = stall
				row.playFor = playBeforeStall + stall + playAfterStall
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (r linkRow) String() string {
	stall, keys := "None", "Autoplay"
	if r.stallFor > 0 {
		stall = fmt.Sprintf("%.0f s", r.stallFor.Seconds())
	}
	if r.keysASecond != autoplay {
		keys = fmt.Sprint(r.keysASecond, " a second")
	}
	return strings.Join([]string{r.name, stall, keys}, " | ")
}

// lag plays the row, and returns the time from the last key to the last byte.
func (r linkRow) lag(p *pty) time.Duration {
	// Random moves would soon end the game.
	moves := withSolverMoves(newGame(seed42), r.keysASecond*int(r.playFor.Seconds()))
	if r.stallFor > 0 {
		start := time.Now().Add(playBeforeStall)
		r.link.Stall.Store(&StallPeriod{Start: start, End: start.Add(r.stallFor)})
	}
	if r.keysASecond != autoplay {
		p.typeEvery(time.Second/time.Duration(r.keysASecond), moves)
	} else {
		p.send("p++++").typeEvery(r.playFor, "p")
	}
	lastKey := time.Now()
	lag := p.awaitSilence().Sub(lastKey)
	if r.keysASecond != autoplay {
		WantEqual(p.t, r.String(), BoardIn(p.text()), played(seed42, moves).board)
	}
	return lag
}

// awaitSilence returns when the last byte came.
func (p *pty) awaitSilence() time.Time {
	const silence = 4 * time.Second // longer than any frame takes
	for before := "none"; before != p.output(); time.Sleep(silence) {
		before = p.output()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastByte
}

// printLinkTable plays the rows side by side, as they mostly wait. They take
// turns to start, because autoplay on a quick link keeps a core busy.
func printLinkTable(b *testing.B, connect func(*pty, Link)) {
	rows := linkRows()
	lines := make([]string, len(rows))
	var running sync.WaitGroup
	for i, row := range rows {
		p := openPTY(b, 80, 24)
		p.mute.Store(row.mute)
		row.link.Stall = new(atomic.Pointer[StallPeriod])
		connect(p, row.link)
		running.Add(1)
		go func() {
			defer running.Done()
			p.see("q quit").awaitSilence()
			time.Sleep(time.Duration(i) * time.Second)
			lines[i] = fmt.Sprintf("| %v | %.2f s |\n", row, row.lag(p).Seconds())
		}()
	}
	running.Wait()
	fmt.Printf("\n| Link | Stall | Keys | %s |\n|---|---|---|---|\n", b.Name())
	fmt.Print(strings.Join(lines, ""))
}

// BenchmarkLink measures how far the screen falls behind: on a simulated link,
// and through OpenSSH and a relay with the same limits.
func BenchmarkLink(b *testing.B) {
	b.Run("simulated", func(b *testing.B) {
		printLinkTable(b, func(p *pty, l Link) { p.overLink(l) })
	})
	b.Run("OpenSSH", func(b *testing.B) {
		s := startSSH(b, noKeyOptions)
		printLinkTable(b, func(p *pty, l Link) {
			p.launch(s.through(l).login("guest1", "-t", binary, "--seed", "42")).watch(Link{})
		})
	})
}
