package main

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A display is what the terminal can show.
type display struct {
	colors        int  // 0, 8 or 256
	erasesInColor bool // erased cells take the current background
}

// tileColors are backgrounds from the 256-colour cube, by rank. All but the
// empty cell's are light enough for black digits.
var tileColors = [...]int{
	242,
	253, 223, 215, 209, 203, 197, // 2 to 64: pale to red
	229, 227, 220, 154, 41, // 128 to 2048: gold to green
	51, 39, 111, 141, 213, 218, // 4096 to 131072: cyan to pink
	158, 153, 183, 195, // only --board leads here
}

// basicTileColors repeat. White is left out: it vanishes on a light terminal.
var basicTileColors = [...]string{"0;30;46", "0;30;42", "0;30;43", "1;37;41", "1;37;45", "1;37;44"}

// A screen turns views into the bytes of frames, without allocating.
//
// There is one painter for both kinds of frame: it sends the cells that differ
// from what is shown. A full frame erases each few rows just ahead of it.
type screen struct {
	renderer
	diff           bool
	columns, lines int // of the terminal
	left, top      int // where the canvas sits on it

	shown [maxRows][maxColumns]cell
	known bool // shown is what the terminal holds
	out   []byte
	runs  []cellRun
	x, y  int  // the cursor, on the canvas
	lost  bool // the cursor's column is in doubt
	pen   style
}

// A cellRun is a stretch of one row, in one style, that has to be sent.
type cellRun struct {
	x, y, width int
	style       style
}

func newScreen(o *options, fullScreen bool) *screen {
	s := &screen{diff: o.diff, out: make([]byte, 0, 2048)}
	if s.text, s.fullScreen = *o.text, fullScreen; fullScreen {
		s.display = o.display
	}
	if o.vi {
		before, after, _ := strings.Cut(s.text.playKeys[0], moveLetters)
		s.text.playKeys[0] = before + "hjkl" + after
	}
	return s
}

// resize also makes the next frame a full one.
func (s *screen) resize(columns, lines int) {
	if !s.fullScreen {
		columns, lines = maxColumns, maxRows
	}
	s.columns, s.lines, s.known = columns, lines, false
	s.width, s.height = min(columns, maxColumns), min(lines, maxRows)
	s.left, s.top = (columns-s.width)/2, min((lines-s.height)/2, 12)
}

// frame returns bytes that last until the next call.
func (s *screen) frame(v view) []byte {
	s.render(&v)
	s.out = s.out[:0]
	switch {
	case !s.fullScreen:
		s.printPlain()
	case s.diff && s.known:
		s.lost = true
		s.paint(0, s.height)
	default:
		s.redraw()
	}
	s.setPen(plain)
	s.known = true
	return s.out
}

func (s *screen) printPlain() {
	last, blank := s.height-1, blankRow()
	for last > 0 && s.rows[last] == blank {
		last--
	}
	for y := range last + 1 {
		width := s.width
		for width > 0 && s.rows[y][width-1].char == ' ' {
			width--
		}
		s.out = append(appendCells(s.out, s.rows[y][:width]), '\n')
	}
	s.out = append(s.out, '\n')
}

func (s *screen) redraw() {
	const eraseLine, eraseBelow = "\x1b[2K", "\x1b[J"
	s.out = append(s.out, "\x1b[H"...)
	if !s.known {
		s.out = append(s.out, "\x1b[m"...)
	}
	for range s.top {
		s.out = append(s.out, eraseLine+"\n"...)
	}
	s.x, s.y, s.lost = -s.left, 0, false
	blank := blankRow()
	for from := 0; from < s.height; {
		to := from + 1
		if s.colors > 0 && s.rows[from] != blank {
			to = min(from+largeLayout.tileHeight, s.height) // so that each tile's colour is set once
		}
		s.setPen(plain)
		for y := from; y < to; y++ {
			s.moveTo(min(s.x, s.columns-s.left-1), y) // the cursor stops at the edge
			s.out = append(s.out, eraseLine...)
			s.shown[y] = blank
		}
		s.paint(from, to)
		from = to
	}
	if s.top+s.height < s.lines {
		s.setPen(plain)
		s.moveTo(-s.left, s.height)
		s.out = append(s.out, eraseBelow...)
	}
}

// paint sends what has changed in some rows. It always takes next the run that
// is the fewest bytes away, which groups them by colour.
func (s *screen) paint(from, to int) {
	s.runs = s.runs[:0]
	for y := from; y < to; y++ {
		if s.rows[y] != s.shown[y] {
			s.findRuns(y)
			s.shown[y] = s.rows[y]
		}
	}
	for runs := s.runs; len(runs) > 0; runs = runs[1:] {
		nearest, least := 0, 1<<30
		for i, r := range runs {
			cost, _ := s.route(r.x, r.y)
			if r.style != s.pen {
				cost += 12
			}
			if cost < least {
				nearest, least = i, cost
			}
		}
		r := runs[nearest]
		copy(runs[1:], runs[:nearest])
		s.send(r)
	}
}

func (s *screen) findRuns(y int) {
	const bridge = 3 // unchanged cells that cost less to send again than to skip
	row, old := &s.rows[y], &s.shown[y]
	for x := 0; x < s.width; x++ {
		if row[x] == old[x] {
			continue
		}
		start, st := x, row[x].style
		for next := x + 1; next < s.width && next <= x+1+bridge && row[next].style == st; next++ {
			if row[next] != old[next] || next == x+1 && row[next].char == 0 {
				x = next
			}
		}
		s.runs = append(s.runs, cellRun{start, y, x + 1 - start, st})
	}
}

func (s *screen) send(r cellRun) {
	s.moveTo(r.x, r.y)
	s.setPen(r.style)
	run := s.rows[r.y][r.x:][:r.width]
	blank := s.erasesInColor && r.width > 4
	for _, c := range run {
		blank = blank && c.char == ' '
	}
	if blank {
		s.control(r.width, 'X') // erases, and leaves the cursor where it is
		return
	}
	s.out = appendCells(s.out, run)
	s.x += r.width
	s.lost = s.left+s.x >= s.columns // terminals differ at the right edge
}

func appendCells(out []byte, run []cell) []byte {
	for _, c := range run {
		if c.char != 0 {
			out = utf8.AppendRune(out, rune(c.char))
		}
	}
	return out
}

// route returns the bytes that the shortest way to a cell takes, and whether
// that way is relative to the cursor.
func (s *screen) route(x, y int) (cost int, relative bool) {
	absolute := 4 + digits(s.top+y+1) + digits(s.left+x+1)
	cost = stepCost(y-s.y) + stepCost(s.x-x)
	if s.lost || absolute <= cost {
		return absolute, false
	}
	return cost, true
}

// stepCost prices n steps along one axis. Positive is down or left, the ways
// that have a one-byte code.
func stepCost(n int) int {
	switch {
	case 0 <= n && n <= 3:
		return n
	case n == -1:
		return 3
	}
	return 3 + digits(max(n, -n))
}

func digits(n int) (count int) {
	for count = 1; n > 9; n /= 10 {
		count++
	}
	return count
}

func (s *screen) moveTo(x, y int) {
	if _, relative := s.route(x, y); relative {
		s.step(y-s.y, '\n', 'B', 'A')
		s.step(s.x-x, '\b', 'D', 'C')
	} else {
		s.control(s.top+y+1, ';')
		s.out = append(strconv.AppendInt(s.out, int64(s.left+x+1), 10), 'H')
	}
	s.x, s.y, s.lost = x, y, false
}

func (s *screen) step(n int, single, forward, backward byte) {
	switch {
	case n == -1:
		s.out = append(s.out, '\x1b', '[', backward)
	case n < 0:
		s.control(-n, backward)
	case n > 3:
		s.control(n, forward)
	default:
		for range n {
			s.out = append(s.out, single)
		}
	}
}

func (s *screen) control(n int, final byte) {
	s.out = append(strconv.AppendInt(append(s.out, "\x1b["...), int64(n), 10), final)
}

func (s *screen) setPen(st style) {
	if st == s.pen || s.colors == 0 {
		return
	}
	s.out = append(s.out, "\x1b["...)
	switch rank := int(st) - int(emptyTile); {
	case st == plain:
	case st == bold:
		s.out = append(s.out, "0;1"...)
	case s.colors == 8:
		s.out = append(s.out, basicTileColors[(rank-1)%len(basicTileColors)]...)
	default:
		if s.pen < emptyTile {
			s.out = append(s.out, "1;38;5;16;"...)
		}
		s.out = strconv.AppendInt(append(s.out, "48;5;"...), int64(tileColors[rank]), 10)
	}
	s.out, s.pen = append(s.out, 'm'), st
}
