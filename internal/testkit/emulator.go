// A terminal emulator, through which tests see what a player would.

package testkit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Glyph is a cell as the eye sees it, so a blank has no foreground.
type Glyph struct {
	Char   rune
	FG, BG string
	Bold   bool
}

// The numbers of the modes that the game sets.
const CursorMode, AlternateScreenMode, PasteMode = "?25", "?1049", "?2004"

// The modes that another program may leave on. The last three have no number.
const (
	insertMode, newLineMode                   = "4", "20"
	lineDrawingMode, shiftOutMode, KeypadMode = "line drawing", "shift out", "keypad"
)

// An Emulator is a strict little terminal. It starts full of old text, has no
// alternate screen to hide that, and complains of what it doesn't know.
type Emulator struct {
	Cells         [][]Glyph
	x, y          int
	regionEnd     int // the scroll region's last row, counted from 1; or 0 if there is none
	Pen           Glyph
	ErasesInColor bool
	AddsReturns   bool // to every line feed, in any mode
	Modes         map[string]bool
	unfinished    string   // the start of a character or a sequence
	answers       []string // to queries, and not yet taken
	Complaints    []string
}

func NewEmulator(columns, rows int) *Emulator {
	e := &Emulator{ErasesInColor: true, Modes: map[string]bool{CursorMode: true}}
	e.Resize(columns, rows)
	return e
}

// Resize fills the screen with old text again.
func (e *Emulator) Resize(columns, rows int) {
	e.Cells = make([][]Glyph, rows)
	e.x, e.y = 0, 0
	for y := range e.Cells {
		for range columns {
			e.Cells[y] = append(e.Cells[y], Glyph{Char: '#'})
		}
	}
}

func (e *Emulator) width() int { return len(e.Cells[0]) }

func (e *Emulator) height() int { return len(e.Cells) }

func (e *Emulator) complain(of string) { e.Complaints = append(e.Complaints, of) }

var (
	controlSequence = regexp.MustCompile(`^\x1b\[([0-9;?]*)([@-~])`)
	shortSequence   = regexp.MustCompile(`^\x1b(\([0B]|[=>])`)
)

func (e *Emulator) Feed(data []byte) {
	s := e.unfinished + string(data)
	for utf8.FullRuneInString(s) {
		if r, size := utf8.DecodeRuneInString(s); r != '\x1b' {
			e.character(r)
			s = s[size:]
		} else if match := controlSequence.FindStringSubmatch(s); match != nil {
			e.control(match[1], match[2])
			s = s[len(match[0]):]
		} else if match := shortSequence.FindStringSubmatch(s); match != nil {
			e.shortControl(match[1])
			s = s[len(match[0]):]
		} else {
			break
		}
	}
	e.unfinished = s
}

func (e *Emulator) character(r rune) {
	const firstWide = 0x2e80
	const shiftOut, shiftIn = 0x0e, 0x0f
	switch {
	case r == '\r':
		e.x = 0
	case r == '\b':
		e.x = max(e.x-1, 0)
	case r == '\n':
		e.lineFeed()
	case r == shiftOut || r == shiftIn:
		e.Modes[shiftOutMode] = r == shiftOut
	case r > firstWide:
		e.print(r)
		e.print(0) // its second column
	default:
		e.print(r)
		if !unicode.IsPrint(r) {
			e.complain(strconv.QuoteRune(r))
		}
	}
}

func (e *Emulator) lineFeed() {
	if e.AddsReturns || e.Modes[newLineMode] {
		e.x = 0
	}
	if below := e.y + 1; below != e.height() && below != e.regionEnd {
		e.moveTo(e.x, below)
		return
	}
	e.complain("scrolled")
	copy(e.Cells, e.Cells[1:e.y+1])
	e.Cells[e.y] = make([]Glyph, e.width())
}

// moveTo stops at the edges.
func (e *Emulator) moveTo(x, y int) {
	e.x = min(max(x, 0), e.width()-1)
	e.y = min(max(y, 0), e.height()-1)
}

func (e *Emulator) print(r rune) {
	if e.x >= e.width() {
		e.complain("past the right edge")
		return
	}
	g := e.Pen
	g.Char = r
	if r == ' ' {
		g = Glyph{Char: ' ', BG: g.BG}
	}
	if (e.Modes[lineDrawingMode] || e.Modes[shiftOutMode]) && unicode.IsLower(r) {
		g.Char = '┼'
	}
	row := e.Cells[e.y]
	if e.Modes[insertMode] {
		copy(row[e.x+1:], row[e.x:])
	}
	row[e.x] = g
	e.x++
}

func (e *Emulator) erase(y, from, to int) {
	for x := from; x < min(to, len(e.Cells[y])); x++ {
		e.Cells[y][x] = Glyph{Char: ' '}
		if e.ErasesInColor {
			e.Cells[y][x].BG = e.Pen.BG
		}
	}
}

func (e *Emulator) control(parameters, final string) {
	words := strings.Split(parameters, ";")
	first, last := atLeastOne(words[0]), atLeastOne(words[len(words)-1])
	switch {
	case final == "H":
		e.moveTo(last-1, first-1)
	case final == "A":
		e.moveTo(e.x, e.y-first)
	case final == "B":
		e.moveTo(e.x, e.y+first)
	case final == "C":
		e.moveTo(e.x+first, e.y)
	case final == "D":
		e.moveTo(e.x-first, e.y)
	case final == "G":
		e.moveTo(first-1, e.y)
	case final == "d":
		e.moveTo(e.x, first-1)
	case final == "X":
		e.erase(e.y, e.x, e.x+first)
	case final == "K" && parameters == "":
		e.erase(e.y, e.x, e.width())
	case final == "J" && parameters == "":
		e.erase(e.y, e.x, e.width())
		for y := e.y + 1; y < e.height(); y++ {
			e.erase(y, 0, e.width())
		}
	case final == "r" && first == 1: // only regions that start at the top are known
		e.regionEnd, _ = strconv.Atoi(words[len(words)-1])
		e.moveTo(0, 0)
	case final == "h" || final == "l":
		e.Modes[parameters] = final == "h"
	case final == "n" && parameters == "6":
		e.answers = append(e.answers, fmt.Sprintf("\x1b[%d;%dR", e.y+1, e.x+1))
	case final == "m":
		e.setPen(words)
	default:
		e.complain("ESC[" + parameters + final)
	}
}

// shortControl takes what follows the ESC of a shortSequence.
func (e *Emulator) shortControl(code string) {
	switch code {
	case "(0", "(B":
		e.Modes[lineDrawingMode] = code == "(0"
	case "=", ">":
		e.Modes[KeypadMode] = code == "="
	}
}

func (e *Emulator) TakeAnswers() []string {
	answers := e.answers
	e.answers = nil
	return answers
}

// atLeastOne reads a count or a position, for which nothing and zero both mean one.
func atLeastOne(word string) int {
	n, _ := strconv.Atoi(word)
	return max(n, 1)
}

func (e *Emulator) setPen(words []string) {
	for len(words) > 0 {
		length := 1
		if words[0] == "38" || words[0] == "48" { // one of 256 colours, as in 38;5;232
			length = 3
		}
		word := strings.Join(words[:length], ";")
		words = words[length:]
		switch {
		case word == "" || word == "0":
			e.Pen = Glyph{}
		case word == "1":
			e.Pen.Bold = true
		case word[0] == '3':
			e.Pen.FG = word
		default:
			e.Pen.BG = word
		}
	}
}

func (e *Emulator) Text() string {
	var text strings.Builder
	for _, row := range e.Cells {
		for _, g := range row {
			if g.Char != 0 {
				text.WriteRune(g.Char)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// BoardIn reads the board off an 80x24 screen.
func BoardIn(screen string) (b [16]int) {
	const side, tileWidth = 4, 7
	const firstRow, rowPitch, firstColumn, columnPitch = 4, 4, 23, 9 // of the numbers
	rows := strings.Split(screen, "\n")
	for cell := range b {
		row := fmt.Sprintf("%-80s", rows[firstRow+cell/side*rowPitch])
		label := row[firstColumn+cell%side*columnPitch:][:tileWidth]
		b[cell], _ = strconv.Atoi(strings.Trim(label, " []+"))
	}
	return b
}
