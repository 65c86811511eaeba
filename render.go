package main

import (
	"strconv"
	"strings"
)

// A view is all that a frame shows.
type view struct {
	board               board
	newest              int
	rules               string
	score, points, best int
	helped, won, over   bool

	asking   key
	thinking bool
	hint     key
	speed    int // of autoplay; zero when it is off

	replaying              bool
	replayed, replayLength int

	notice  string
	saveErr error
}

const (
	minColumns, minRows = 20, 8
	maxColumns, maxRows = 80, 24 // of the picture, which a larger terminal centres
	headerRows          = 2
)

type style uint8

const (
	plain style = iota
	bold
	emptyTile // a tile's style is this plus its rank
)

// A cell is one column of one row. A wide character's second column has no char.
type cell struct {
	char  uint16
	style style
}

type canvas struct {
	width, height int
	rows          [maxRows][maxColumns]cell
}

func blankRow() (row [maxColumns]cell) {
	for x := range row {
		row[x].char = ' '
	}
	return row
}

// put writes as much of s as fits, and returns the column after it. Whatever
// is not plainly one or two columns wide, control codes included, becomes "?".
func (c *canvas) put(x, y int, st style, s string) int {
	for _, r := range s {
		if x < 0 || x+runeWidth(r) > c.width || y >= c.height {
			break
		}
		if wide(r) {
			c.rows[y][x+1] = cell{0, st}
		} else if r < ' ' || r > '~' {
			r = '?'
		}
		c.rows[y][x] = cell{uint16(r), st}
		x += runeWidth(r)
	}
	return x
}

func (c *canvas) fill(x, y, width int, st style, char byte) {
	for i := range width {
		c.rows[y][x+i] = cell{uint16(char), st}
	}
}

// A phrase is a short line that is built without allocating.
type phrase struct {
	bytes  [32]byte // as much as Go turns into a string on the stack
	length int
}

func (p *phrase) add(s string) *phrase {
	p.length += copy(p.bytes[p.length:], s)
	return p
}

func (p *phrase) number(n int) *phrase {
	var digits [20]byte
	p.length += copy(p.bytes[p.length:], strconv.AppendInt(digits[:0], int64(n), 10))
	return p
}

func (p *phrase) text() string { return string(p.bytes[:p.length]) }

// A layout is a size of board. Tiles repeat every pitch columns, and the gaps
// between them hold the grid when there is no colour.
type layout struct {
	pitch, tileWidth, tileHeight int
	gap                          int // rows above and below each row of tiles
}

var (
	largeLayout   = layout{pitch: 9, tileWidth: 7, tileHeight: 3, gap: 1}
	flatLayout    = layout{pitch: 9, tileWidth: 7, tileHeight: 1, gap: 1}
	compactLayout = layout{pitch: 5, tileWidth: 4, tileHeight: 1}
)

func (l layout) height() int { return side*(l.tileHeight+l.gap) + l.gap }
func (l layout) width() int  { return (side-1)*l.pitch + l.tileWidth }

// A renderer lays a view out on a canvas.
type renderer struct {
	canvas
	display
	text       language
	fullScreen bool // or else plain frames, flush left
}

func (r *renderer) render(v *view) {
	blank := blankRow()
	for y := range r.height {
		r.rows[y] = blank
	}
	if r.width < minColumns || r.height < minRows {
		r.paragraph(0, plain, r.text.needRoom)
		return
	}
	const footerRows = 2
	l := compactLayout
	for _, larger := range [...]layout{flatLayout, largeLayout} {
		if r.width > side*larger.pitch && r.height >= headerRows+larger.height()+footerRows {
			l = larger
		}
	}
	x := r.indent(l.width())
	if !r.fullScreen {
		x = 1 // room for the grid's edge
	}
	r.header(v, l, x)
	if r.colors == 0 {
		r.grid(l, x)
	}
	for i := range cells {
		r.tile(v, l, i, x+i%side*l.pitch, headerRows+l.gap+i/side*(l.tileHeight+l.gap))
	}
	r.footer(v, l)
}

func (r *renderer) indent(width int) int {
	if !r.fullScreen {
		return 0
	}
	return (r.width - width) / 2
}

func (r *renderer) header(v *view, l layout, x int) {
	var score, best, rules phrase
	room := r.width - x
	if v.replaying {
		best.add(r.text.replay).number(v.replayed).add("/").number(v.replayLength)
	} else {
		best.add(r.text.best).number(v.best)
	}
	if l != compactLayout {
		room = l.width() - textWidth(best.text()) - 1
	}
	if score.add(r.text.score).number(v.score); v.points > 0 && textWidth(score.text())+2+digits(v.points) <= room {
		score.add(" +").number(v.points)
	}
	r.put(x, 1, plain, score.text())
	if l == compactLayout {
		r.put(x, 0, plain, best.text())
		return
	}
	if rules.add(v.rules); v.helped {
		rules.add(r.text.helped)
	}
	r.put(x, 0, bold, "2048")
	r.put(x+l.width()-textWidth(rules.text()), 0, plain, rules.text())
	r.put(x+l.width()-textWidth(best.text()), 1, plain, best.text())
}

func (r *renderer) grid(l layout, x int) {
	for y := range l.height() {
		onRule := l.gap > 0 && y%(l.tileHeight+l.gap) == 0
		bar := "|"
		if onRule {
			bar = "+"
			r.fill(x, headerRows+y, side*l.pitch, plain, '-')
		}
		for column := 1 - l.gap; column < side+l.gap; column++ { // no gaps, no outer edge
			r.put(x-1+column*l.pitch, headerRows+y, plain, bar)
		}
	}
}

func (r *renderer) tile(v *view, l layout, i, x, y int) {
	tile, st := v.board[i], plain
	if r.colors == 256 || r.colors > 0 && tile != 0 {
		st = emptyTile + style(rank(tile))
		for row := range l.tileHeight {
			r.fill(x, y+row, l.tileWidth, st, ' ')
		}
	}
	var label phrase
	switch {
	case tile == 0 && st == plain && (r.colors > 0 || l.gap == 0):
		label.add(".")
	case tile == 0:
	case i == v.newest:
		label.add("[").number(tile).add("]")
	case l == compactLayout && tile >= 1<<20:
		label.number(tile >> 20).add("M")
	case l == compactLayout && tile > 9999:
		label.number(tile >> 10).add("k")
	default:
		label.number(tile)
	}
	r.put(x+(l.tileWidth-label.length+1)/2, y+l.tileHeight/2, st, label.text())
}

// footer writes the status, any notices and the keys. Where rows are short,
// the later ones lose.
func (r *renderer) footer(v *view, l layout) {
	y, t := headerRows+l.height(), &r.text
	var status phrase
	keys := &t.playKeys
	switch {
	case v.replaying:
		keys = &t.replayKeys
	case v.over:
		keys = &t.overKeys
	case v.speed > 0:
		keys = &t.autoKeys
	}
	switch d, hinted := v.hint.direction(); {
	case v.asking == keyNew:
		y = r.paragraph(y, bold, t.askNew)
	case v.asking == keyAuto:
		y = r.paragraph(y, bold, t.askAuto)
	case v.won && v.over:
		status.add(t.win).add(" ").add(t.over)
	case v.won:
		status.add(t.win)
	case v.over:
		status.add(t.over)
	case v.thinking:
		status.add(t.thinking)
	case hinted:
		status.add(t.hint).add(t.directions[d])
	case v.speed > 0:
		status.add(t.autoplay).number(v.speed)
	case r.height-y > 2:
		y++ // keeps the keys from jumping when a status appears
	}
	y = r.paragraph(y, bold, status.text())
	narrow := r.width < largeLayout.width()
	if v.saveErr != nil && narrow {
		y = r.paragraph(y, plain, t.notSaved)
	} else if v.saveErr != nil {
		y = r.paragraph(y, plain, t.notSaved+": "+printable(v.saveErr.Error()))
	}
	if y = r.paragraph(y, plain, v.notice); narrow {
		r.paragraph(y, plain, keys[1])
	} else {
		r.paragraph(y, plain, keys[0])
	}
}

// paragraph wraps and centres s from row y down, and returns the row after it.
func (r *renderer) paragraph(y int, st style, s string) int {
	for ; s != ""; y++ {
		var line string
		line, s = cutLine(s, r.width)
		line = strings.Trim(line, " ")
		r.put(r.indent(textWidth(line)), y, st, line)
	}
	return y
}
