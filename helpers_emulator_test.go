package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A glyph is a cell as the eye sees it, so a blank has no foreground.
type glyph struct {
	char   rune
	fg, bg string
	bold   bool
}

// The numbers of the modes that the game sets.
const cursorMode, alternateScreenMode, pasteMode = "?25", "?1049", "?2004"

// An emulator is a strict little terminal. It starts full of old text, has no
// alternate screen to hide that, and complains of what it doesn't know.
type emulator struct {
	cells         [][]glyph
	x, y          int
	pen           glyph
	erasesInColor bool
	modes         map[string]bool
	unfinished    string   // the start of a character or a sequence
	answers       []string // to queries, and not yet taken
	complaints    []string
}

func newEmulator(columns, rows int) *emulator {
	e := &emulator{erasesInColor: true, modes: map[string]bool{cursorMode: true}}
	e.resize(columns, rows)
	return e
}

// resize fills the screen with old text again.
func (e *emulator) resize(columns, rows int) {
	e.cells = make([][]glyph, rows)
	e.x, e.y = 0, 0
	for y := range e.cells {
		for range columns {
			e.cells[y] = append(e.cells[y], glyph{char: '#'})
		}
	}
}

func (e *emulator) width() int  { return len(e.cells[0]) }
func (e *emulator) height() int { return len(e.cells) }

func (e *emulator) complain(of string) { e.complaints = append(e.complaints, of) }

var controlSequence = regexp.MustCompile(`^\x1b\[([0-9;?]*)([@-~])`)

func (e *emulator) feed(data []byte) {
	s := e.unfinished + string(data)
	for utf8.FullRuneInString(s) {
		if r, size := utf8.DecodeRuneInString(s); r != escape {
			e.character(r)
			s = s[size:]
		} else if match := controlSequence.FindStringSubmatch(s); match != nil {
			e.control(match[1], match[2])
			s = s[len(match[0]):]
		} else {
			break
		}
	}
	e.unfinished = s
}

func (e *emulator) character(r rune) {
	const firstWide = 0x2e80
	switch {
	case r == '\r':
		e.x = 0
	case r == '\b':
		e.x = max(e.x-1, 0)
	case r == '\n':
		e.lineFeed()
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

func (e *emulator) lineFeed() {
	if e.y == e.height()-1 {
		e.complain("scrolled")
		e.cells = append(e.cells[1:], make([]glyph, e.width()))
	}
	e.moveTo(e.x, e.y+1)
}

// moveTo stops at the edges.
func (e *emulator) moveTo(x, y int) {
	e.x = min(max(x, 0), e.width()-1)
	e.y = min(max(y, 0), e.height()-1)
}

func (e *emulator) print(r rune) {
	if e.x >= e.width() {
		e.complain("past the right edge")
		return
	}
	g := e.pen
	g.char = r
	if r == ' ' {
		g = glyph{char: ' ', bg: g.bg}
	}
	e.cells[e.y][e.x] = g
	e.x++
}

func (e *emulator) erase(y, from, to int) {
	for x := from; x < min(to, len(e.cells[y])); x++ {
		e.cells[y][x] = glyph{char: ' '}
		if e.erasesInColor {
			e.cells[y][x].bg = e.pen.bg
		}
	}
}

func (e *emulator) control(parameters, final string) {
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
	case final == "X":
		e.erase(e.y, e.x, e.x+first)
	case final == "K" && parameters == "2":
		e.erase(e.y, 0, e.width())
	case final == "K" && parameters == "":
		e.erase(e.y, e.x, e.width())
	case final == "J" && parameters == "":
		e.erase(e.y, e.x, e.width())
		for y := e.y + 1; y < e.height(); y++ {
			e.erase(y, 0, e.width())
		}
	case final == "h" || final == "l":
		e.modes[parameters] = final == "h"
	case final == "n" && parameters == "6":
		e.answers = append(e.answers, fmt.Sprintf("\x1b[%d;%dR", e.y+1, e.x+1))
	case final == "m":
		e.setPen(words)
	default:
		e.complain("ESC[" + parameters + final)
	}
}

func (e *emulator) takeAnswers() []string {
	answers := e.answers
	e.answers = nil
	return answers
}

// atLeastOne reads a count or a position, for which nothing and zero both mean one.
func atLeastOne(word string) int {
	n, _ := strconv.Atoi(word)
	return max(n, 1)
}

func (e *emulator) setPen(words []string) {
	for len(words) > 0 {
		length := 1
		if words[0] == "38" || words[0] == "48" { // one of 256 colours, as in 38;5;16
			length = 3
		}
		word := strings.Join(words[:length], ";")
		words = words[length:]
		switch {
		case word == "" || word == "0":
			e.pen = glyph{}
		case word == "1":
			e.pen.bold = true
		case word[0] == '3':
			e.pen.fg = word
		default:
			e.pen.bg = word
		}
	}
}

func (e *emulator) text() string {
	var text strings.Builder
	for _, row := range e.cells {
		for _, g := range row {
			if g.char != 0 {
				text.WriteRune(g.char)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
