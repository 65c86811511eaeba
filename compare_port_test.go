//go:build linux

// The Go side of the comparison: what the port prints and deals.

package main

import (
	"fmt"
	"strings"

	. "2048/internal/testkit"
)

// runCompat returns what a Go build prints under --compat.
func runCompat(u *user, program string, tr trial) string {
	args := []string{"--compat", "--seed", decimal(tr.seed)}
	got := pipeThrough(u.t, u.command(program, args...), tr.keys)
	if got.status != 0 || got.stderr != "" {
		u.t.Fatalf("%v: status %d and %q, want 0 and no complaint", args, got.status, got.stderr)
	}
	if !tr.onPTY {
		return got.stdout
	}
	// Ctrl-C discards the keys that are still unread, so it has to wait for the output.
	length := len(asOnPTY(got.stdout))
	p := onPTY(u.t, u.command(program, args...)).awaitRawMode().send(tr.keys)
	Eventually(u.t, func() bool { return len(p.output()) >= length }, func() string {
		return fmt.Sprintf("%v on a pty: %d bytes, want %d", args, len(p.output()), length)
	})
	p.send("\x03").wantExit(130)
	return p.output()
}

// asOnPTY returns printed text as it comes out of a pty.
func asOnPTY(printed string) string { return strings.ReplaceAll(printed, "\n", "\r\n") }

// cutCompatFrame cuts after the win prompt, or else before the next clear.
func cutCompatFrame(output string) (frame, rest string) {
	const winFrame = compatClear + compatWin
	if rest, won := strings.CutPrefix(output, winFrame); won {
		return winFrame, rest
	}
	afterOwnClear := strings.TrimPrefix(output, compatClear)
	if next := strings.Index(afterOwnClear, compatClear); next >= 0 {
		rest = afterOwnClear[next:]
	}
	return output[:len(output)-len(rest)], rest
}

// withNewTiles returns a board with tiles added as the port adds them.
func withNewTiles(b board, count int, random *stream) board {
	g := game{setup: setup{rules: original}, board: b, random: *random}
	for range count {
		g.addTile()
	}
	*random = g.random
	return g.board
}

// drawsInSeeding is how many numbers newStream takes for itself.
var drawsInSeeding = newStream(0).draws

// streamAfter winds a stream to where a program has taken so many numbers from it.
func streamAfter(random stream, draws int) stream {
	random.rewind(drawsInSeeding + draws)
	for random.draws < drawsInSeeding+draws {
		random.next()
	}
	return random
}

func countTiles(b board) (count int) {
	for _, tile := range b {
		if tile != 0 {
			count++
		}
	}
	return count
}

// holdsTilesOf reports whether b has each tile of another board, in the same cell.
func holdsTilesOf(b, other board) bool {
	for i, tile := range other {
		if tile != 0 && b[i] != tile {
			return false
		}
	}
	return true
}
