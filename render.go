package main

import "strings"

// A display is what the terminal can show.
type display struct {
	colors        int  // 0, 8 or 256
	erasesInColor bool // erased cells take the current background
}

type style uint8

const (
	plain style = iota
	bold
	firstTile // the 2's; each larger tile has the next style
)

// A character is one column of one row. The second column of a wide one has no code.
type character struct {
	code  uint16
	style style
}

// A renderer lays a view out on a canvas of cells.
type renderer struct {
	display
	words         language
	fullScreen    bool // or else plain frames, flush left
	width, height int
	rows          [maxRows][maxColumns]character
}

func blankRow() (row [maxColumns]character) {
	for x := range row {
		row[x].code = ' '
	}
	return row
}

// put writes as much of s as fits, and returns the column after it. Whatever
// is not plainly one or two columns wide, control codes included, becomes "?".
func (r *renderer) put(x, y int, st style, s string) int {
	for _, c := range s {
		if x < 0 || x+runeWidth(c) > r.width || y >= r.height {
			break
		}
		if isWide(c) {
			r.rows[y][x+1] = character{0, st}
		} else if !isNarrow(c) {
			c = '?'
		}
		r.rows[y][x] = character{uint16(c), st}
		x += runeWidth(c)
	}
	return x
}

// putBefore writes s so that it ends at a column, and returns where it starts.
func (r *renderer) putBefore(end, y int, s string) (x int) {
	x = end - textWidth(s)
	r.put(x, y, plain, s)
	return x
}

func (r *renderer) fill(x, y, width int, st style, char byte) {
	for i := range width {
		r.rows[y][x+i] = character{uint16(char), st}
	}
}

func (r *renderer) render(v *view) {
	blank := blankRow()
	for y := range r.height {
		r.rows[y] = blank
	}
	if r.width < minColumns || r.height < minRows {
		r.paragraph(0, plain, r.words.needRoom)
		return
	}
	l := largestLayout(r.width, r.height)
	x := max(r.indent(l.width()), l.border)
	r.header(v, l, x)
	if r.colors == 0 {
		r.grid(l, x)
	}
	for i := range cells {
		r.tile(v, l, i, x+i%side*l.pitch, headerRows+l.border+i/side*(l.tileHeight+l.gap))
	}
	r.footer(v, l)
}

func (r *renderer) indent(width int) int {
	if !r.fullScreen {
		return 0
	}
	return (r.width - width) / 2
}

// header has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func (r *renderer) header(v *view, l layout, x int) {
	t := &r.words
	best, remarks := t.best+decimal(v.best), v.rules
	if v.replaying {
		best = t.replay + decimal(v.replayed) + "/" + decimal(v.replayLength)
	}
	if v.helped {
		remarks = remarks + t.comma + t.helped
	}
	if v.unsaved {
		remarks = remarks + t.comma + t.notSaved
	}
	afterScore, limit := r.put(x, 1, plain, t.score+decimal(v.score)), r.width+1
	if l.pitch == fullPitch {
		r.put(x, 0, bold, "2048")
		r.putBefore(x+l.width(), 0, remarks)
		limit = r.putBefore(x+l.width(), 1, best)
	} else {
		afterBest, room := r.put(x, 0, plain, best), r.width-textWidth(t.notSaved)
		if v.helped {
			r.putBefore(r.width, 0, t.helped)
		}
		if v.unsaved && afterScore < room {
			limit = r.putBefore(r.width, 1, t.notSaved)
		} else if v.unsaved && !v.helped && afterBest < room {
			r.putBefore(r.width, 0, t.notSaved)
		}
	}
	if points := " +" + decimal(v.points); v.points > 0 && afterScore+len(points) < limit {
		r.put(afterScore, 1, plain, points)
	}
}

func (r *renderer) grid(l layout, x int) {
	for y := range l.height() {
		bar := "|"
		if l.gap > 0 && (y+1-l.border)%(l.tileHeight+1) == 0 {
			bar = "+"
			r.fill(x, headerRows+y, l.width()+l.border, plain, '-')
		}
		for column := 1 - l.border; column < side+l.border; column++ {
			r.put(x-1+column*l.pitch, headerRows+y, plain, bar)
		}
	}
}

// tile leaves an empty cell unfilled, as no colour is quiet on both a dark and
// a light terminal.
func (r *renderer) tile(v *view, l layout, i, x, y int) {
	tile, st := v.board[i], plain
	if r.colors > 0 && tile != 0 {
		st = firstTile + style(rank(tile)-1)
		for row := range l.tileHeight {
			r.fill(x, y+row, l.tileWidth, st, ' ')
		}
	}
	label := decimal(tile)
	switch {
	case tile == 0 && r.colors == 0 && l.gap > 0:
		return // the grid shows the cell
	case tile == 0:
		label = "."
	case i == v.newest:
		label = "[" + label + "]"
	case len(label) > l.tileWidth && tile >= 1<<20:
		label = decimal(tile>>20) + "M"
	case len(label) > l.tileWidth:
		label = decimal(tile>>10) + "k"
	}
	r.put(x+(l.tileWidth-len(label)+1)/2, y+l.tileHeight/2, st, label)
}

// footer writes the status, any notices and the keys. Where rows are short,
// the later ones lose.
func (r *renderer) footer(v *view, l layout) {
	top := headerRows + l.height()
	y := r.status(v, top)
	if r.height-top > footerRows {
		y = max(y, top+1) // keeps the keys from jumping when a status appears
	}
	cramped := l.pitch < fullPitch || r.height-top < footerRows
	if v.saveErr != nil && cramped {
		y = r.paragraph(y, plain, r.words.notBeingSaved)
	} else if v.saveErr != nil {
		y = r.paragraph(y, plain, r.words.notBeingSaved+": "+printable(v.saveErr.Error()))
	}
	y = r.paragraph(y, plain, v.notice)
	keys := r.words.playKeys
	switch {
	case v.replaying:
		keys = r.words.replayKeys
	case v.over:
		keys = r.words.overKeys
	case v.speed > 0:
		keys = r.words.autoKeys
	case v.scoring:
		keys = r.words.scoringKeys
	}
	if cramped {
		r.paragraph(y, plain, keys.short)
	} else {
		r.paragraph(y, plain, keys.long)
	}
}

// status writes the one message that matters most, and returns the row after it.
func (r *renderer) status(v *view, y int) int {
	t, status := &r.words, ""
	hint, hinted := v.hint.direction()
	switch {
	case v.asking == keyNew:
		status = t.askNew
	case v.asking == keyAuto:
		status = t.askAuto
	case v.won && v.over:
		status = t.win + " " + t.over
	case v.won:
		status = t.win
	case v.over:
		status = t.over
	case v.thinking:
		status = t.thinking
	case hinted:
		status = t.hint + t.directions[hint]
	case v.speed > 0 && v.replaying:
		status = t.replaySpeed + decimal(v.speed)
	case v.speed > 0:
		status = t.autoplaySpeed + decimal(v.speed)
	}
	return r.paragraph(y, bold, status)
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
