// The modes that print lines for people and scripts to read: --trace and --scores.

package main

import (
	"cmp"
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

// printScores prints what it can, even if a file is bad.
func printScores(of []rules, words *language) error {
	standings, loadErr := loadStandings(of)
	table := ""
	for _, s := range standings {
		table += scoreRow(s.fields())
		if s.underWay {
			table += "  " + words.underWay
		}
		table += "\n"
	}
	if table != "" {
		table = scoreRow(words.scoreColumns) + "\n" + table
	} else if loadErr == nil {
		table = words.noScores + "\n"
	}
	outputErr := output([]byte(table))
	return cmp.Or(outputErr, loadErr)
}

// scoreRow gives the columns fixed widths, as scripts may count on them.
func scoreRow(fields []string) string {
	rulesName, rest := fields[0], fields[1:]
	row := padRight(rulesName, 8)
	for i, width := range [...]int{7, 8, 6, 6, 11, 11} {
		row += " " + padLeft(rest[i], width)
	}
	return row
}
