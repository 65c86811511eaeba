package main

import (
	"slices"
)

// traceStart stands for the key on the first line, which shows the starting board.
const traceStart key = '-'

// traceInput answers each batch of keys before it waits for more, so that a
// program can drive it.
func traceInput(t *terminal, start setup, d decoder) {
	g := newGame(start)
	out := appendTrace(nil, traceStart, g)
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
	const batchSize = 1000
	g := newGame(start)
	out := appendTrace(nil, traceStart, g)
	for batch := range slices.Chunk(keys, batchSize) {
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

// appendTrace appends a line: the key, the score and the cells.
func appendTrace(out []byte, k key, g *game) []byte {
	out = append(out, byte(k), ' ')
	out = append(out, decimal(g.score)...)
	for _, tile := range &g.board {
		out = append(out, ' ')
		out = append(out, decimal(tile)...)
	}
	return append(out, '\n')
}
