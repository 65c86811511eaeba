package main

import (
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

// An emulator is a strict little terminal. It starts full of old text, has no
// alternate screen to hide that, and complains of what it doesn't know.
type emulator struct {
	cells         [][]glyph
	x, y          int
	pen           glyph
	erasesInColor bool
	modes         map[string]bool
	rest          string
	complaints    []string
}

func newEmulator(columns, rows int) *emulator {
	e := &emulator{erasesInColor: true, modes: map[string]bool{"?25": true}}
	e.resize(columns, rows)
	return e
}

func (e *emulator) resize(columns, rows int) {
	e.cells, e.x, e.y = make([][]glyph, rows), 0, 0
	for y := range e.cells {
		for range columns {
			e.cells[y] = append(e.cells[y], glyph{char: '#'})
		}
	}
}

var controlSequence = regexp.MustCompile(`^\x1b\[([0-9;?]*)([@-~])`)

func (e *emulator) feed(data []byte) {
	s := e.rest + string(data)
	for s != "" && utf8.FullRuneInString(s) {
		r, size := utf8.DecodeRuneInString(s)
		switch r {
		case '\x1b':
			m := controlSequence.FindStringSubmatch(s)
			if m == nil {
				e.rest = s
				return
			}
			e.control(m[1], m[2])
			size = len(m[0])
		case '\r':
			e.x = 0
		case '\b':
			e.x = max(e.x-1, 0)
		case '\n':
			e.x = min(e.x, len(e.cells[0])-1)
			e.y++
			if e.y == len(e.cells) {
				e.complaints = append(e.complaints, "scrolled")
				e.y, e.cells = e.y-1, append(e.cells[1:], make([]glyph, len(e.cells[0])))
			}
		default:
			e.print(r)
			if r > 0x2e80 {
				e.print(0)
			} else if !unicode.IsPrint(r) {
				e.complaints = append(e.complaints, strconv.QuoteRune(r))
			}
		}
		s = s[size:]
	}
	e.rest = s
}

func (e *emulator) print(r rune) {
	if e.x >= len(e.cells[0]) {
		e.complaints = append(e.complaints, "past the right edge")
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
	number := func(word string) int { n, _ := strconv.Atoi(word); return max(n, 1) }
	n, width := number(words[0]), len(e.cells[0])
	switch {
	case final == "H":
		e.y, e.x = n-1, number(words[len(words)-1])-1
	case final == "A":
		e.y -= n
	case final == "B":
		e.y += n
	case final == "C":
		e.x += n
	case final == "D":
		e.x -= n
	case final == "X":
		e.erase(e.y, e.x, e.x+n)
	case final == "K" && n == 2:
		e.erase(e.y, 0, width)
	case parameters == "" && (final == "K" || final == "J"):
		e.erase(e.y, e.x, width)
		for y := e.y + 1; final == "J" && y < len(e.cells); y++ {
			e.erase(y, 0, width)
		}
	case final == "h" || final == "l":
		e.modes[parameters] = final == "h"
	case final == "n" && n == 5:
	case final == "m":
		e.setPen(words)
	default:
		e.complaints = append(e.complaints, "ESC["+parameters+final)
	}
	if strings.Contains("HABCD", final) {
		e.x, e.y = min(max(e.x, 0), width-1), min(max(e.y, 0), len(e.cells)-1)
	}
}

func (e *emulator) setPen(words []string) {
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "38" || word == "48" {
			word, words = strings.Join(words[:3], ";"), words[2:]
		}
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
