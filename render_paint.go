// The painter: it turns a canvas into as few bytes as it can, for a full frame or
// for just what has changed.

package main

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	cursorHome = "\x1b[H"
	toLastRow  = "\x1b[999;1H"
	resetPen   = "\x1b[m"
	eraseRight = "\x1b[K"
	eraseBelow = "\x1b[J"
)

// usualModes undoes what a program that died, or cat of a binary file, may have left on.
// Switching to the alternate screen leaves all of it in force.
const usualModes = "\x1b[r" + // no scroll region
	"\x1b[4l" + // text replaces, and does not insert
	"\x1b(B\x0f" + // letters, not line drawing
	"\x1b>" // the keypad sends + and -

// A screen turns views into the bytes of frames, without allocating.
//
// There is one painter for both kinds of frame: it sends the characters that
// differ from what is shown. A full frame erases each few rows just ahead of it,
// as clearing the whole screen first would flicker.
type screen struct {
	canvas
	windowWidth, windowHeight int
	rowsFreed                 int  // since the last frame; GNU screen fills them from its history
	narrowed                  bool // the last change of width made the window narrower

	// The terminal, as the last bytes have left it.
	shown  [maxRows]canvasRow
	known  bool // or else shown means nothing
	cursor cursor
	pen    style

	out   []byte
	spans []span
}

// A span is a stretch of one row, in one style, that has to be sent.
type span struct {
	x, y, width int
	style       style
}

func newScreen(words *language, d display, fullScreen, vi bool) *screen {
	if !fullScreen {
		d = display{}
	}
	c := canvas{display: d, words: words.withKeys(vi, fullScreen), fullScreen: fullScreen}
	return &screen{canvas: c}
}

// resize also makes the next frame a full one.
func (s *screen) resize(width, height int) {
	const mostRowsAbove = 12 // as a full frame has to erase each of them
	if !s.fullScreen {
		width, height = maxColumns, maxRows // plain frames are the same anywhere
	}
	if s.windowHeight > 0 {
		s.rowsFreed += max(height-s.windowHeight, 0)
	}
	// GNU screen wraps rows as it narrows, and joins them as it widens, even if they were erased.
	if width < s.windowWidth {
		s.narrowed = true
	} else if width > s.windowWidth && s.narrowed {
		s.rowsFreed = height // so that every wrapped row is scrolled away
		s.narrowed = false
	}
	s.windowWidth, s.windowHeight = width, height
	s.width, s.height = min(width, maxColumns), min(height, maxRows)
	s.cursor.originX = (width - s.width) / 2
	s.cursor.originY = min((height-s.height)/2, mostRowsAbove)
	s.known = false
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
		s.cursor.adrift = true
		s.paint(0, s.height)
	default:
		s.redraw()
	}
	s.setPen(plain)
	s.known = true
	return s.out
}

// printPlain ends each frame with one blank line.
func (s *screen) printPlain() {
	for y := range s.height {
		s.out = appendText(s.out, s.rows[y][:])
		s.out = append(bytes.TrimRight(s.out, " "), '\n')
	}
	s.out = append(bytes.TrimRight(s.out, "\n"), "\n\n"...)
}

func (s *screen) redraw() {
	leftEdge := -s.cursor.originX
	if !s.known { // at the start, and after a resume, a resize or Ctrl-L
		s.out = append(s.out, usualModes...)
	}
	if s.rowsFreed > 0 { // scroll their lines back into the history before painting
		s.out = append(s.out, toLastRow...)
		for range min(s.rowsFreed, s.windowHeight) {
			s.out = append(s.out, '\n')
		}
		s.rowsFreed = 0
	}
	s.out = append(s.out, cursorHome+resetPen...)
	for range s.cursor.originY {
		s.out = append(s.out, eraseRight+"\n"...)
	}
	s.cursor.x, s.cursor.y = leftEdge, 0
	s.cursor.adrift = false
	for from := 0; from < s.height; {
		to := s.bandEnd(from)
		s.erase(from, to)
		if s.erasesInColor {
			s.undercoat(from, to)
		}
		s.paint(from, to)
		from = to
	}
	if s.cursor.originY+s.height < s.windowHeight {
		s.setPen(plain)
		s.moveTo(leftEdge, s.height)
		s.out = append(s.out, eraseBelow...)
	}
}

// bandEnd returns the row after a few that are best drawn together. A band does
// not end in the middle of a tile, so that each tile's colour is set only once.
func (s *screen) bandEnd(from int) (end int) {
	if s.colors == 0 {
		return from + 1
	}
	sameStyle := func(a, b character) bool { return a.style == b.style }
	end = min(from+fullTileHeight, s.height)
	for end < s.height && slices.EqualFunc(s.rows[end-1][:], s.rows[end][:], sameStyle) {
		end++
	}
	return end
}

// erase works from the left edge. ESC [ 2 K would do from anywhere, but zellij and
// Emacs get it wrong.
func (s *screen) erase(from, to int) {
	s.setPen(plain)
	s.out = append(s.out, '\r')
	s.cursor.x = -s.cursor.originX
	blank := blankRow()
	for y := from; y < to; y++ {
		s.moveTo(s.cursor.x, y)
		s.out = append(s.out, eraseRight...)
		s.shown[y] = blank
	}
}

// undercoat erases the board's part of some rows in the panel's colour. Painting
// the tiles over that takes fewer bytes than painting round them.
func (s *screen) undercoat(from, to int) {
	for y := to - 1; y >= from; y-- {
		if start, end := s.rows[y].extent(panel); start < end {
			s.shown[y].fill(start, end-start, character{' ', panel})
			s.send(span{start, y, end - start, panel})
		}
	}
}

// paint sends what has changed in some rows.
func (s *screen) paint(from, to int) {
	s.spans = s.spans[:0]
	for y := from; y < to; y++ {
		s.findSpans(y)
		s.shown[y] = s.rows[y]
	}
	for len(s.spans) > 0 {
		next := s.nearestSpan()
		s.send(s.spans[next])
		s.spans = slices.Delete(s.spans, next, next+1)
	}
}

// nearestSpan is the one that is the fewest bytes away. Always taking it next
// groups the spans by colour.
func (s *screen) nearestSpan() (nearest int) {
	const penCost = 12 // bytes to change colour
	least := math.MaxInt
	for i, sp := range s.spans {
		cost := s.cursor.distance(sp.x, sp.y)
		if sp.style != s.pen {
			cost += penCost
		}
		if cost < least {
			nearest, least = i, cost
		}
	}
	return nearest
}

func (s *screen) findSpans(y int) {
	for x := 0; x < s.width; {
		if s.rows[y][x] == s.shown[y][x] {
			x++
			continue
		}
		end := s.spanEnd(x, y)
		s.spans = append(s.spans, span{x, y, end - x, s.rows[y][x].style})
		x = end
	}
}

// spanEnd returns the column after the span that starts at a changed character.
func (s *screen) spanEnd(start, y int) (end int) {
	const bridge = 3 // unchanged characters that cost less to send again than to skip
	row, old := &s.rows[y], &s.shown[y]
	end = start + 1
	for x := end; x < s.width && x <= end+bridge && row[x].style == row[start].style; x++ {
		completesWide := x == end && row[x].code == 0
		if row[x] != old[x] || completesWide {
			end = x + 1
		}
	}
	return end
}

// send makes the terminal hold what shown has in a span.
func (s *screen) send(sp span) {
	s.moveTo(sp.x, sp.y)
	s.setPen(sp.style)
	text := s.shown[sp.y][sp.x:][:sp.width]
	if s.worthErasing(text) {
		s.out = appendSequence(s.out, sp.width, 'X') // which leaves the cursor where it is
		return
	}
	s.out = appendText(s.out, text)
	s.cursor.x += sp.width
	s.cursor.adrift = s.cursor.originX+s.cursor.x >= s.windowWidth // terminals differ at the edge
}

// worthErasing reports whether to erase some text of one style, and not print it.
func (s *screen) worthErasing(text []character) bool {
	const eraseCost = 4 // bytes
	inked := func(c character) bool { return c.code != ' ' }
	return s.erasesInColor && len(text) > eraseCost && !slices.ContainsFunc(text, inked)
}

func appendText(out []byte, text []character) []byte {
	for _, c := range text {
		if c.code != 0 {
			out = utf8.AppendRune(out, rune(c.code))
		}
	}
	return out
}

func (s *screen) moveTo(x, y int) { s.out = s.cursor.appendMove(s.out, x, y) }

func (s *screen) setPen(pen style) {
	s.out = s.appendStyleChange(s.out, s.pen, pen)
	s.pen = pen
}

// A cursor follows the terminal's, to find the shortest way to each place.
type cursor struct {
	originX, originY int  // where the canvas sits in the window
	x, y             int  // on the canvas
	adrift           bool // the terminal's may be elsewhere
}

// An axis has the codes that move the cursor along it.
type axis struct {
	step                  string // one down, or one left
	withStep, againstStep byte   // the last bytes of the sequences that go further
}

// A line feed is safe only at the left edge: minicom, and some serial lines, add a return.
var (
	vertical       = axis{step: "\x1b[B", withStep: 'B', againstStep: 'A'}
	verticalAtEdge = axis{step: "\n", withStep: 'B', againstStep: 'A'}
	horizontal     = axis{step: "\b", withStep: 'D', againstStep: 'C'}
)

func (c *cursor) appendMove(out []byte, x, y int) []byte {
	out = c.appendRoute(out, x, y)
	c.x, c.y = x, y
	c.adrift = false
	return out
}

// distance is how many bytes it takes to reach a place.
func (c *cursor) distance(x, y int) int {
	var scratch [16]byte
	return len(c.appendRoute(scratch[:0], x, y))
}

// appendRoute appends the shorter way to a place: by its address, or from the cursor.
func (c *cursor) appendRoute(out []byte, x, y int) []byte {
	var scratch [2][16]byte
	absolute := appendSequence(scratch[0][:0], c.originY+y+1, ';')
	absolute = append(absolute, decimal(c.originX+x+1)...)
	absolute = append(absolute, 'H')
	upOrDown := vertical
	if c.originX+c.x == 0 {
		upOrDown = verticalAtEdge
	}
	relative := upOrDown.appendShift(scratch[1][:0], y-c.y)
	relative = horizontal.appendShift(relative, c.x-x)
	if c.adrift || len(absolute) <= len(relative) {
		return append(out, absolute...)
	}
	return append(out, relative...)
}

// appendShift moves n steps, or back if n is negative.
func (a axis) appendShift(out []byte, n int) []byte {
	const mostStepBytes = 3 // beyond which a sequence with a number is no longer
	switch {
	case n == -1:
		return append(out, '\x1b', '[', a.againstStep)
	case n < 0:
		return appendSequence(out, -n, a.againstStep)
	case n*len(a.step) > mostStepBytes:
		return appendSequence(out, n, a.withStep)
	}
	for range n {
		out = append(out, a.step...)
	}
	return out
}

// appendSequence appends ESC [, a number and a last byte.
func appendSequence(out []byte, n int, last byte) []byte {
	out = append(out, "\x1b["...)
	out = append(out, decimal(n)...)
	return append(out, last)
}
