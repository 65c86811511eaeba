package main

import (
	"slices"
	"strconv"
)

// traceInput answers each batch of keys before it waits for more, so that a
// program can drive it.
func traceInput(t *terminal, start setup, d decoder) {
	g := newGame(start)
	out := appendTrace(nil, '-', g)
	for t.ended == nil {
		if len(t.unread) == 0 {
			t.write(out)
			out = out[:0]
		}
		switch k := d.feed(t.readByte()); k {
		case keyUp, keyLeft, keyDown, keyRight, keyUndo:
			g.press(k)
			out = appendTrace(out, k, g)
		case keyQuit:
			t.end(errQuit)
		default:
			t.handleControlKey(k)
		}
	}
	t.write(out)
}

// traceReplay prints in batches, as a trace is some fifty times its file's size.
func traceReplay(start setup, keys []key) error {
	g := newGame(start)
	out := appendTrace(nil, '-', g)
	for batch := range slices.Chunk(keys, 1000) {
		if err := output(out); err != nil {
			return err
		}
		out = out[:0]
		for _, k := range batch {
			g.press(k)
			out = appendTrace(out, k, g)
		}
	}
	return output(out)
}

func appendTrace(out []byte, k key, g *game) []byte {
	out = strconv.AppendInt(append(out, byte(k), ' '), int64(g.score), 10)
	for _, tile := range &g.board {
		out = strconv.AppendInt(append(out, ' '), int64(tile), 10)
	}
	return append(out, '\n')
}
