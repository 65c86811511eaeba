package main

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A screen turns views into the bytes of frames, without allocating.
//
// There is one painter for both kinds of frame: it sends the cells that differ
// from what is shown. A full frame erases each few rows just ahead of it.
type screen struct {
	canvas
	windowWidth, windowHeight int
	originX, originY          int // where the canvas sits in the window

	shown  [maxRows][maxColumns]character
	known  bool // shown is what the terminal holds
	out    []byte
	spans  []span
	x, y   int  // the cursor, on the canvas
	adrift bool // the cursor's column is in doubt
	pen    style
}

// A span is a stretch of one row, in one style, that has to be sent.
type span struct {
	x, y, width int
	style       style
}

func newScreen(words *language, d display, fullScreen, vi bool) *screen {
	s := &screen{canvas: canvas{display: d, words: *words, fullScreen: fullScreen}}
	if vi {
		s.words.playKeys.long = strings.Replace(words.playKeys.long, moveLetters, "hjkl", 1)
		s.words.scoringKeys.long = strings.Replace(words.scoringKeys.long, moveLetters, "hjkl", 1)
	}
	return s
}

// resize also makes the next frame a full one.
func (s *screen) resize(width, height int) {
	if !s.fullScreen {
		width, height, s.display = maxColumns, maxRows, display{} // plain frames are the same anywhere
	}
	s.windowWidth, s.windowHeight, s.known = width, height, false
	s.width, s.height = min(width, maxColumns), min(height, maxRows)
	s.originX, s.originY = (width-s.width)/2, min((height-s.height)/2, 12)
}

// frame clears and redraws, or with diff sends only what has changed since the
// last frame. Its bytes last until the next call.
func (s *screen) frame(v view, diff bool) []byte {
	render(&s.canvas, &v)
	s.out = s.out[:0]
	switch {
	case !s.fullScreen:
		s.printPlain()
	case diff && s.known:
		s.adrift = true
		s.paint(0, s.height)
	default:
		s.redraw()
	}
	s.setPen(plain)
	s.known = true
	return s.out
}

func (s *screen) printPlain() {
	for y := range s.height {
		s.out = append(bytes.TrimRight(appendText(s.out, s.rows[y][:]), " "), '\n')
	}
	s.out = append(bytes.TrimRight(s.out, "\n"), "\n\n"...)
}

func (s *screen) redraw() {
	const eraseLine, eraseBelow = "\x1b[2K", "\x1b[J"
	s.out = append(s.out, "\x1b[H\x1b[m"...)
	for range s.originY {
		s.out = append(s.out, eraseLine+"\n"...)
	}
	s.x, s.y, s.adrift = -s.originX, 0, false
	blank := blankRow()
	for from := 0; from < s.height; {
		to := from + 1
		if s.colors > 0 && s.rows[from] != blank {
			to = min(from+fullTileHeight, s.height) // so that each tile's colour is set once
		}
		s.setPen(plain)
		for y := from; y < to; y++ {
			s.moveTo(min(s.x, s.windowWidth-s.originX-1), y) // the cursor stops at the edge
			s.out = append(s.out, eraseLine...)
			s.shown[y] = blank
		}
		s.paint(from, to)
		from = to
	}
	if s.originY+s.height < s.windowHeight {
		s.setPen(plain)
		s.moveTo(-s.originX, s.height)
		s.out = append(s.out, eraseBelow...)
	}
}

// paint sends what has changed in some rows. It always takes next the run that
// is the fewest bytes away, which groups them by colour.
func (s *screen) paint(from, to int) {
	const penCost = 12 // bytes to change colour
	var scratch [32]byte
	s.spans = s.spans[:0]
	for y := from; y < to; y++ {
		s.findSpans(y)
		s.shown[y] = s.rows[y]
	}
	for spans := s.spans; len(spans) > 0; spans = spans[1:] {
		nearest, least := 0, 1<<30
		for i, r := range spans {
			cost := len(s.appendRoute(scratch[:0], r.x, r.y))
			if r.style != s.pen {
				cost += penCost
			}
			if cost < least {
				nearest, least = i, cost
			}
		}
		r := spans[nearest]
		copy(spans[1:], spans[:nearest])
		s.send(r)
	}
}

func (s *screen) findSpans(y int) {
	const bridge = 3 // unchanged cells that cost less to send again than to skip
	row, old := &s.rows[y], &s.shown[y]
	for x := 0; x < s.width; x++ {
		if row[x] == old[x] {
			continue
		}
		start, st := x, row[x].style
		for next := x + 1; next < s.width && next <= x+1+bridge && row[next].style == st; next++ {
			if row[next] != old[next] || next == x+1 && row[next].code == 0 {
				x = next
			}
		}
		s.spans = append(s.spans, span{start, y, x + 1 - start, st})
	}
}

func (s *screen) send(r span) {
	s.moveTo(r.x, r.y)
	s.setPen(r.style)
	run := s.rows[r.y][r.x:][:r.width]
	blank := r.width > 4 && (s.erasesInColor || s.colors > 0 && r.style == plain)
	for _, c := range run {
		blank = blank && c.code == ' '
	}
	if blank {
		s.out = appendSequence(s.out, r.width, 'X') // erases, and leaves the cursor where it is
		return
	}
	s.out = appendText(s.out, run)
	s.x += r.width
	s.adrift = s.originX+s.x >= s.windowWidth // terminals differ at the right edge
}

func appendText(out []byte, run []character) []byte {
	for _, c := range run {
		if c.code != 0 {
			out = utf8.AppendRune(out, rune(c.code))
		}
	}
	return out
}

func (s *screen) moveTo(x, y int) {
	s.out = s.appendRoute(s.out, x, y)
	s.x, s.y, s.adrift = x, y, false
}

// appendRoute appends the shorter way to a cell: by its address, or from the cursor.
func (s *screen) appendRoute(out []byte, x, y int) []byte {
	absolute := append(strconv.AppendInt(appendSequence(out, s.originY+y+1, ';'), int64(s.originX+x+1), 10), 'H')
	var scratch [16]byte
	relative := appendShift(appendShift(scratch[:0], y-s.y, "\n\n\n", 'B', 'A'), s.x-x, "\b\b\b", 'D', 'C')
	if s.adrift || len(absolute) <= len(out)+len(relative) {
		return absolute
	}
	return append(out, relative...)
}

// appendShift moves n cells along one axis. Forward is down or left, the ways
// for which a few single bytes will do.
func appendShift(out []byte, n int, singles string, forward, backward byte) []byte {
	switch {
	case n == -1:
		return append(out, '\x1b', '[', backward)
	case n < 0:
		return appendSequence(out, -n, backward)
	case n > len(singles):
		return appendSequence(out, n, forward)
	}
	return append(out, singles[:n]...)
}

func appendSequence(out []byte, n int, final byte) []byte {
	return append(strconv.AppendInt(append(out, "\x1b["...), int64(n), 10), final)
}

func (s *screen) setPen(st style) {
	if st == s.pen || s.colors == 0 {
		return
	}
	s.out = append(s.out, "\x1b["...)
	switch tile := int(st) - int(firstTile); {
	case st == plain:
	case st == bold:
		s.out = append(s.out, "0;1"...)
	case s.colors == 8:
		s.out = append(s.out, basicTileColors[tile%len(basicTileColors)]...)
	default:
		if s.pen < firstTile {
			s.out = append(s.out, "1;38;5;16;"...) // bold black, which the next tile keeps
		}
		s.out = strconv.AppendInt(append(s.out, "48;5;"...), int64(tileColors[tile]), 10)
	}
	s.out, s.pen = append(s.out, 'm'), st
}
