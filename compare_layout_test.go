//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// stateColumns gives a title, a board and a score for each state.
func stateColumns(titles []string, states ...turnState) (columns [][]string) {
	width := 3
	for _, state := range states {
		width = max(width, len(decimal(state.board.largest())))
	}
	for i, state := range states {
		column := []string{titles[i]}
		for row := range slices.Chunk(state.board[:], side) {
			text := ""
			for _, tile := range row {
				text += padLeft(decimal(tile), width) + " "
			}
			column = append(column, text)
		}
		columns = append(columns, append(column, "score "+decimal(state.score)))
	}
	return columns
}

// screenDetail shows two frames, and then their first differing line byte for byte.
func screenDetail(theirs, ours string) string {
	const frameLines = 29 // with the two lines of game over
	same := 0
	for same < min(len(theirs), len(ours)) && theirs[same] == ours[same] {
		same++
	}
	lineStart := strings.LastIndexByte(ours[:same], '\n') + 1
	excerpt := func(frame string) string {
		line := strings.SplitAfterN(frame[lineStart:], "\n", 2)[0]
		return cmp.Or(cutToWidth(printable(line), 72), "(nothing)")
	}
	return inColumns(append([]string{"C"}, firstLines(theirs, frameLines)...), append([]string{"Go"}, firstLines(ours, frameLines)...)) +
		fmt.Sprintf("The first difference is in line %d:\n  C:  %s\n  Go: %s\n", 1+strings.Count(ours[:same], "\n"), excerpt(theirs), excerpt(ours))
}

// inColumns sets titled columns side by side, and stars each row in which the
// last two differ. It leaves out NULs and returns, which take no room on a screen.
func inColumns(columns ...[]string) string {
	const widest = 37 // a frame's width
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	rows, previous := make([]string, height), []string(nil)
	marks := slices.Repeat([]string{"  "}, height)
	invisible := strings.NewReplacer("\x00", "", "\r", "")
	for i, column := range columns {
		column = slices.Concat(column, make([]string, height-len(column)))
		indent := 0
		for _, row := range rows {
			indent = max(indent, textWidth(row)+3*min(i, 1))
		}
		for y, text := range column {
			rows[y] = padRight(rows[y], indent) + cutToWidth(printable(invisible.Replace(text)), widest)
			if i > 0 && i == len(columns)-1 && y > 0 && text != previous[y] {
				marks[y] = "* "
			}
		}
		previous = column
	}
	text := "\n"
	for y, row := range rows {
		text += strings.TrimRight(marks[y]+row, " ") + "\n"
	}
	return text + "\n"
}

func firstLines(text string, most int) []string {
	all := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", most+1)
	return all[:min(most, len(all))]
}

func cutToWidth(text string, width int) string {
	for i, r := range text {
		width -= runeWidth(r)
		if width < 0 {
			return text[:i]
		}
	}
	return text
}
