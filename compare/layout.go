//go:build linux

// Setting boards, keys and frames side by side, for the report.

package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// boardsDetail shows a board and a score under each title.
func boardsDetail(titles []string, states ...turnState) string {
	tileWidth := 3
	for _, state := range states {
		tileWidth = max(tileWidth, len(decimal(state.board.largest())))
	}
	var columns [][]string
	for i, state := range states {
		column := []string{titles[i]}
		for row := range slices.Chunk(state.board[:], side) {
			text := ""
			for _, tile := range row {
				text += padLeft(decimal(tile), tileWidth) + " "
			}
			column = append(column, text)
		}
		columns = append(columns, append(column, "score "+decimal(state.score)))
	}
	return inColumns(columns...)
}

// turnDetail shows a state, and what each program made of it.
func turnDetail(before, theirs, ours turnState) string {
	return boardsDetail([]string{"Before", "C", "Go"}, before, theirs, ours)
}

// keysDetail lists, for each meaning, a copy's keys and the port's.
func keysDetail(copyKeys *keyTable) string {
	meanings, theirs, ours := []string{""}, []string{"C"}, []string{"Go"}
	for m := range keyMeanings {
		inC, inGo := copyKeys.keysFor(m), portKeys.keysFor(m)
		if m != meansNothing && len(inC)+len(inGo) > 0 {
			meanings = append(meanings, m.String())
			theirs = append(theirs, keyList(inC))
			ours = append(ours, keyList(inGo))
		}
	}
	return inColumns(meanings, theirs, ours)
}

func keyList(letters []byte) string {
	const mostShown = 10
	var names []string
	for _, letter := range letters[:min(mostShown, len(letters))] {
		names = append(names, strings.ReplaceAll(printable(string([]byte{letter})), " ", "space"))
	}
	if len(letters) > mostShown {
		names = append(names, "and "+decimal(len(letters)-mostShown)+" more")
	}
	return cmp.Or(strings.Join(names, " "), "(none)")
}

// screenDetail shows two frames, and then their first difference byte for byte.
func screenDetail(theirs, ours string) string {
	same := 0
	for same < min(len(theirs), len(ours)) && theirs[same] == ours[same] {
		same++
	}
	lineNumber := 1 + strings.Count(ours[:same], "\n")
	pairs := lineUp(frameLines(theirs), frameLines(ours))
	inC, inGo := []string{"C"}, []string{"Go"}
	for _, pair := range pairs[:min(tallestFrame, len(pairs))] {
		if !pair.needsSpelling() {
			pair = pair.bare()
		}
		inC, inGo = append(inC, spelledOut(pair.theirs)), append(inGo, spelledOut(pair.ours))
	}
	return inColumns(inC, inGo) +
		"The first difference is in line " + decimal(lineNumber) + ":\n" +
		"  C:  " + lineAround(theirs, same) + "\n" +
		"  Go: " + lineAround(ours, same) + "\n"
}

// pairDetail shows a line of each program, byte for byte.
func pairDetail(pair linePair) string {
	return "  C:  " + cutToWidth(spelledOut(pair.theirs), widestLine) + "\n" +
		"  Go: " + spelledOut(pair.ours) + "\n"
}

// tallestFrame is how many lines of a frame are shown. The port's have 29 at most.
const tallestFrame = 60

// clearing matches the ways in which a program starts a frame: it resets the terminal,
// erases the screen, or sends the cursor home.
var clearing = regexp.MustCompile(`(\x1bc|\x1b\[[0-3]?J|\x1b\[[01]?(;[01]?)?[Hf])+`)

// frameLines ends a line at each clear, as that is no part of the next line's text.
func frameLines(frame string) []string {
	return strings.Split(clearing.ReplaceAllString(frame, "$0\n"), "\n")
}

// A linePair is a line of the copy's, and the line of the port's that it stands for.
type linePair struct{ theirs, ours string }

func (pair linePair) differs() bool { return pair.theirs != pair.ours }

// takesNoRoom leaves out NULs and returns, as a screen does.
var takesNoRoom = strings.NewReplacer("\x00", "", "\r", "")

// bare is the pair without what takes no room.
func (pair linePair) bare() linePair {
	return linePair{takesNoRoom.Replace(pair.theirs), takesNoRoom.Replace(pair.ours)}
}

// needsSpelling reports whether what takes no room is part of the difference. It is
// left out otherwise, as it would make the board too wide to be set beside another.
func (pair linePair) needsSpelling() bool {
	bare := pair.bare()
	loseAsMuch := len(pair.theirs)-len(bare.theirs) == len(pair.ours)-len(bare.ours)
	return pair.differs() && (!bare.differs() || !loseAsMuch)
}

// spelledOut is printable, and also lets a space at the end of a line be seen.
func spelledOut(line string) string {
	if rest, found := strings.CutSuffix(line, " "); found {
		return printable(rest) + `\x20`
	}
	return printable(line)
}

// noLine stands across from a line that only the other side has.
const noLine = "(no line)"

// lineUp sets as many equal lines side by side as it can, as diff does. So a line that
// is added or left out does not shift all those below it.
func lineUp(a, b []string) (pairs []linePair) {
	// shared[i][j] is the most lines that can be paired in a[i:] and b[j:].
	shared := make([][]int, len(a)+1)
	for i := range shared {
		shared[i] = make([]int, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				shared[i][j] = 1 + shared[i+1][j+1]
			} else {
				shared[i][j] = max(shared[i+1][j], shared[i][j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		bothGoOn := i < len(a) && j < len(b)
		switch {
		case bothGoOn && (a[i] == b[j] || shared[i+1][j+1] == shared[i][j]):
			pairs = append(pairs, linePair{a[i], b[j]})
			i, j = i+1, j+1
		case i < len(a) && shared[i+1][j] == shared[i][j]:
			pairs = append(pairs, linePair{a[i], noLine})
			i++
		default:
			pairs = append(pairs, linePair{noLine, b[j]})
			j++
		}
	}
	return pairs
}

// lineAround spells out the line that holds frame[at], or its part near there if it is long.
func lineAround(frame string, at int) string {
	const mostBytesBefore, mostBytesAfter = 48, 40
	start := strings.LastIndexByte(frame[:at], '\n') + 1
	end := len(frame)
	if newline := strings.IndexByte(frame[at:], '\n'); newline >= 0 {
		end = at + newline + 1
	}
	var before, after string
	if at-start > mostBytesBefore {
		before = "..."
		start = startOfRune(frame, at-mostBytesBefore)
	}
	if end-at > mostBytesAfter {
		after = "..."
		end = startOfRune(frame, at+mostBytesAfter)
	}
	return cmp.Or(before+printable(frame[start:end])+after, "(nothing)")
}

// startOfRune steps back from text[at] to the first byte of its character.
func startOfRune(text string, at int) int {
	earliest := max(0, at-utf8.UTFMax+1)
	for at > earliest && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// inColumns sets titled columns side by side, and stars each row in which the last two differ.
func inColumns(columns ...[]string) string {
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	for i, column := range columns {
		columns[i] = slices.Concat(column, make([]string, height-len(column)))
	}
	rows := slices.Repeat([]string{"  "}, height)
	if last := len(columns) - 1; last > 0 {
		for y := 1; y < height; y++ {
			if columns[last][y] != columns[last-1][y] {
				rows[y] = "* "
			}
		}
	}
	for _, column := range columns {
		for y, text := range evenedOut(column) {
			rows[y] += text + "   "
		}
	}
	text := "\n"
	for _, row := range rows {
		text += strings.TrimRight(row, " ") + "\n"
	}
	return strings.TrimRight(text, "\n") + "\n\n"
}

// widestLine is how many columns of a line are shown.
const widestLine = 200

// evenedOut pads a column's lines to one width. A long line sticks out, so that it
// is seen whole and the other lines stay narrow.
func evenedOut(column []string) (evened []string) {
	const widestPadding = 56
	width := 0
	for _, line := range column {
		line = cutToWidth(line, widestLine)
		evened = append(evened, line)
		if textWidth(line) <= widestPadding {
			width = max(width, textWidth(line))
		}
	}
	for y, line := range evened {
		evened[y] = padRight(line, width)
	}
	return evened
}

func firstLines(text string, most int) []string {
	all := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", most+1)
	return all[:min(most, len(all))]
}

func cutToWidth(text string, width int) string {
	for i, r := range text {
		width -= runeWidth(r)
		if width < 0 {
			return text[:i] + "..."
		}
	}
	return text
}
