// What a frame shows, and where. render draws a view on a canvas, and
// render_paint.go turns the canvas into bytes.

package main

import (
	"slices"
	"strings"
)

// A view is all that a frame shows.
type view struct {
	board board
	marks [cells]mark

	rules               string
	score, points, best int
	autoplayed, unsaved bool
	newBest             bool // the best score is this game's, and beats all the others
	placing             placing

	asking   key // the key that waits for a y
	over     bool
	thinking bool
	hint     key
	won      bool // and that is still news
	speed    int  // of automatic moves; zero when there are none

	replaying              bool
	replayed, replayLength int
	replayedKey            key // the last one

	notice  string
	saveErr error

	scores *scoreSheet // if there is one, it hides all but the header
}

// A placing is a game's place in the scores, and the score that counts there.
// Its zero value is no place.
type placing struct{ place, score int }

// into puts the placing into a text that has "PLACE" and "SCORE" for it.
func (p placing) into(text string) string {
	text = strings.Replace(text, "PLACE", decimal(p.place), 1)
	return strings.Replace(text, "SCORE", decimal(p.score), 1)
}

// render lays a view out: the header, the board and the footer.
func render(c *canvas, v *view) {
	c.clear()
	if c.width < minColumns || c.height < minRows {
		c.paragraph(0, plain, c.words.needRoom)
		return
	}
	l := largestLayout(c)
	drawHeader(c, v, l)
	if v.scores != nil {
		drawScores(c, v.scores, l)
		return
	}
	if c.hasPanel() {
		drawPanel(c, l)
	} else if c.colors == 0 {
		drawGrid(c, l)
	}
	for cell := range cells {
		drawTile(c, v, l, cell)
	}
	drawFooter(c, v, l)
}

const (
	minColumns, minRows = 20, 8

	headerRows = 2
	footerRows = 3 // the status, and two rows of keys

	fullPitch      = 9
	fullTileWidth  = 7
	fullTileHeight = 3
)

// A layout is a size of board. The gaps between its tiles show the panel, or
// hold a grid when there is no colour.
type layout struct {
	left                  int // the column of the first tile
	pitch                 int // columns from one tile to the next
	tileWidth, tileHeight int
	gap                   int // rows between tiles: 0 or 1
	border                int // rows above and below the tiles: 0 or 1
	margin                int // columns of panel on each side of the tiles
}

// largestLayout spends spare rows first on gaps, then on tall tiles, then on a border.
func largestLayout(c *canvas) layout {
	l := layout{pitch: min((c.width+1)/side, fullPitch), tileHeight: 1}
	l.tileWidth = min(l.pitch-1, fullTileWidth)
	spareRows := func() int { return c.height - headerRows - l.height() - footerRows }
	if spareRows() >= side-1 {
		l.gap = 1
	}
	// A character is about twice as tall as it is wide, and tiles should not be towers.
	wideEnough := l.tileWidth >= 2*fullTileHeight
	if wideEnough && spareRows() >= side*(fullTileHeight-1) {
		l.tileHeight = fullTileHeight
	}
	if l.gap > 0 && spareRows() >= 2 && c.width > side*l.pitch {
		l.border = 1
	}
	l.left = max(c.indent(l.width()), l.border)
	if c.hasPanel() && l.border > 0 {
		l.margin = min(l.columnGap(), l.left)
	}
	return l
}

func (l layout) narrow() bool { return l.pitch < fullPitch }

func (l layout) columnGap() int { return l.pitch - l.tileWidth }

// width is that of the tiles, without the border.
func (l layout) width() int { return (side-1)*l.pitch + l.tileWidth }

func (l layout) height() int { return side*l.tileHeight + (side-1)*l.gap + 2*l.border }

// edges are the first column of the board, and the one after its last.
func (l layout) edges() (from, to int) {
	return l.left - l.margin, l.left + l.width() + l.margin
}

// hasTiles reports whether a row of the board is neither a gap nor the border.
func (l layout) hasTiles(row int) bool {
	belowBorder := row - l.border
	return belowBorder >= 0 && belowBorder%(l.tileHeight+l.gap) < l.tileHeight
}

// corner is where a cell's tile starts.
func (l layout) corner(cell int) (x, y int) {
	column, row := cell%side, cell/side
	return l.left + column*l.pitch, headerRows + l.border + row*(l.tileHeight+l.gap)
}

// drawGrid fills the gaps between the tiles, and the border, with lines.
func drawGrid(c *canvas, l layout) {
	for row := range l.height() {
		y, upright := headerRows+row, "|"
		if !l.hasTiles(row) {
			c.fill(l.left, y, l.width()+l.border, plain, '-')
			upright = "+"
		}
		for column := 1 - l.border; column < side+l.border; column++ {
			c.put(l.left+column*l.pitch-1, y, plain, upright)
		}
	}
}

func drawPanel(c *canvas, l layout) {
	from, to := l.edges()
	for row := range l.height() {
		c.fill(from, headerRows+row, to-from, panel, ' ')
	}
}

func drawTile(c *canvas, v *view, l layout, cell int) {
	x, y := l.corner(cell)
	tile, pen := v.board[cell], plain
	coloredTile := tile != 0 && c.colors > 0
	if coloredTile || c.hasPanel() {
		pen = tileStyle(tile)
		for row := range l.tileHeight {
			c.fill(x, y+row, l.tileWidth, pen, ' ')
		}
	}
	middle := y + l.tileHeight/2
	if tile != 0 {
		drawNumber(c, x, middle, l.tileWidth, pen, tile, v.marks[cell])
		return
	}
	// An empty cell gets a dot, unless a panel or a grid lies all round it.
	outlined := l.gap > 0 && (c.hasPanel() || c.colors == 0)
	if c.hasPanel() {
		pen = emptyDot
	}
	if !outlined {
		c.put(x+l.tileWidth/2, middle, pen, ".")
	}
}

// drawNumber centres a number in the width of a tile. Its mark goes beside it if
// there is room, so that the digits stay where they are when the mark goes.
func drawNumber(c *canvas, x, y, width int, pen style, tile int, m mark) {
	number := decimal(tile)
	switch {
	case len(number) > width && tile >= 1<<20:
		number = decimal(tile>>20) + "M"
	case len(number) > width:
		number = decimal(tile>>10) + "k"
	}
	start := x + (width-len(number)+1)/2
	switch {
	case m == markNew:
		c.put(start-1, y, pen, "["+number+"]")
	case m == markMerged && c.fullScreen && len(number) < width:
		c.put(start-1, y, pen, "+"+number)
	default:
		c.put(start, y, pen, number)
	}
}

// drawHeader has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func drawHeader(c *canvas, v *view, l layout) {
	words := &c.words
	from, to := l.edges()
	if l.narrow() {
		to = min(max(to, from+minColumns), c.width) // the scores need as much
	}
	upper, lower := freeStretch{c, 0, from, to}, freeStretch{c, 1, from, to}
	best, bestStyle := words.best+decimal(v.best), plain
	if v.newBest && c.fullScreen {
		best, bestStyle = words.newBest+decimal(v.best), bold
	}
	if v.replaying {
		best = words.replay + decimal(v.replayed) + "/" + decimal(v.replayLength)
	}
	lower.putLeft(plain, words.score+decimal(v.score))
	if !l.narrow() {
		remarks := v.rules
		switch {
		case v.autoplayed && v.unsaved: // which leaves no room for the rules
			remarks = words.autoplayed.long + words.comma + words.notSaved
		case v.autoplayed:
			remarks = v.rules + words.comma + words.autoplayed.long
		case v.unsaved:
			remarks = v.rules + words.comma + words.notSaved
		}
		upper.putRight(plain, remarks)
		upper.putLeft(bold, "2048")
		lower.putRight(bestStyle, best)
	} else {
		upper.putLeft(bestStyle, best)
		if v.autoplayed {
			putRemark(words.autoplayed.short, &upper, &lower)
		}
		if v.unsaved {
			putRemark(words.notSaved, &lower, &upper)
		}
	}
	if v.points > 0 {
		lower.putLeft(plain, " +"+decimal(v.points))
	}
}

// putRemark writes s in the second row if the first has no room.
func putRemark(s string, first, second *freeStretch) {
	if done := first.putRight(plain, s); !done {
		second.putRight(plain, s)
	}
}

// A freeStretch is the part of a row that has not been written yet.
type freeStretch struct {
	*canvas
	y        int
	from, to int
}

// putLeft writes s after what is on the left, if it fits.
func (r *freeStretch) putLeft(pen style, s string) {
	if r.from+textWidth(s) <= r.to {
		r.from = r.put(r.from, r.y, pen, s)
	}
}

// putRight writes s at the right with a space before it, and reports whether it did fit.
func (r *freeStretch) putRight(pen style, s string) bool {
	space := r.to - textWidth(s) - 1
	if space < r.from {
		return false
	}
	r.put(space+1, r.y, pen, s)
	r.to = space
	return true
}

// drawFooter writes the status, any notices and the keys. Where rows are short,
// the later ones lose.
func drawFooter(c *canvas, v *view, l layout) {
	top := headerRows + l.height()
	spareRows := c.height - top - footerRows
	cramped := l.narrow() || spareRows < 0
	if c.fullScreen && spareRows > 0 && v.saveErr == nil && v.notice == "" {
		top++ // sets the status off from the board
	}
	y := drawStatus(c, v, top, cramped)
	if spareRows >= 0 {
		y = max(y, top+1) // keeps the keys from jumping when a status appears
	}
	if v.saveErr != nil {
		warning := c.words.notBeingSaved
		if !cramped {
			warning += ": " + printable(v.saveErr.Error())
		}
		y = c.paragraph(y, plain, warning)
	}
	y = c.paragraph(y, plain, v.notice)
	c.paragraph(y, plain, keyHelp(&c.words, v).form(cramped))
}

func keyHelp(words *language, v *view) phrase {
	switch {
	case v.replaying:
		return words.replayKeys
	case v.over:
		return words.overKeys
	case v.speed > 0:
		return words.autoKeys
	}
	return words.playKeys
}

// A status is the kind of message that stands under the board.
type status uint8

const (
	statusQuestion status = iota
	statusOver
	statusHint
	statusWin
	statusProgress // of autoplay or a replay; often there is none to tell of
)

// status is the one that matters most.
func (v *view) status() status {
	switch {
	case v.asking != keyNone:
		return statusQuestion
	case v.over:
		return statusOver
	case v.thinking || v.hint != keyNone:
		return statusHint
	case v.won:
		return statusWin
	}
	return statusProgress
}

// drawStatus writes the status from row y down, and returns the row after it.
func drawStatus(c *canvas, v *view, y int, cramped bool) int {
	words, text := &c.words, ""
	switch v.status() {
	case statusQuestion:
		text = words.askNew
		if v.asking == keyAuto {
			text = words.askAuto
		}
	case statusOver:
		text = words.over
		if v.placing.place > 0 {
			text = v.placing.into(words.overPlaced.form(cramped))
		}
		if v.won {
			text = words.win + " " + text
			if textWidth(text) > c.width { // the place can wait for the farewell
				text = words.win + " " + words.over
			}
		}
	case statusHint:
		text = words.thinking
		if d, known := v.hint.direction(); known && !v.thinking {
			text = words.hint + words.directions[d]
		}
	case statusWin:
		return drawWin(c, y)
	case statusProgress:
		if v.replaying {
			return drawReplayStatus(c, v, y, cramped)
		}
		if v.speed > 0 {
			text = words.autoplaySpeed + decimal(v.speed)
		}
	}
	return c.paragraph(y, bold, text)
}

// drawWin draws a banner in the colours of the winning tile, or else in stars.
func drawWin(c *canvas, y int) int {
	if c.colors == 0 {
		return c.centre(y, plain, "*** "+c.words.win+" ***")
	}
	return c.centre(y, tileStyle(winningTile), "    "+c.words.win+"    ")
}

// drawReplayStatus names the last move, after the speed if the replay is running.
func drawReplayStatus(c *canvas, v *view, y int, cramped bool) int {
	words, name := &c.words, ""
	if d, isMove := v.replayedKey.direction(); isMove {
		name = words.directions[d]
	} else if v.replayedKey == keyUndo {
		name = words.undo
	}
	// One width for all names keeps the line still as they change.
	name = padRight(name, len("right"))
	switch {
	case v.speed > 0:
		return c.centre(y, bold, words.replaySpeed.form(cramped)+decimal(v.speed)+"  "+name)
	case v.replayed > 0:
		return c.centre(y, bold, words.move+name)
	}
	return y
}

// A scoreSheet is one rule set's scores, to be shown in place of the board.
type scoreSheet struct {
	rows    [][]string // of each game, its place and then its figures
	present int        // the row of the game being played
	excuse  string     // why there are no rows, if there are none
}

// sheetRow has a place where the fields have the rules, which are the same for all rows.
func sheetRow(place string, fields []string) []string {
	return append([]string{place}, fields[1:]...)
}

// drawScores fills the rows under the header, and keeps the last for the way back.
func drawScores(c *canvas, sheet *scoreSheet, l layout) {
	blankRows := l.border // where a border fits, so does a blank row
	y := headerRows + blankRows
	if len(sheet.rows) == 0 {
		y = c.paragraph(y, plain, sheet.excuse)
	} else {
		y = drawScoreTable(c, sheet, l, y)
	}
	if y+blankRows < c.height {
		y += blankRows
	}
	c.paragraph(y, plain, c.words.backKeys.form(l.narrow()))
}

// drawScoreTable draws as much as fits from row y down, and returns the row after it.
func drawScoreTable(c *canvas, sheet *scoreSheet, l layout, y int) int {
	room := c.height - y - 2 // between the titles and the way back
	rows := slices.Clone(sheet.rows[:min(len(sheet.rows), room)])
	present := min(sheet.present, len(rows)-1) // if it is further down, it takes the last row
	rows[present] = sheet.rows[sheet.present]
	titles := sheetRow("#", c.words.scoreColumns)
	widths := columnWidths(append(rows, titles), l.columnGap(), c.width)
	y = c.centre(y, plain, tableLine(" ", titles, widths))
	for i, row := range rows {
		if i == present {
			y = c.centre(y, bold, tableLine(">", row, widths))
		} else {
			y = c.centre(y, plain, tableLine(" ", row, widths))
		}
	}
	return y
}

// columnWidths has a width for each column that fits, with the space before it.
func columnWidths(rows [][]string, space, room int) (widths []int) {
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, space+textWidth(row[column]))
		}
		if width > room {
			break
		}
		room -= width
		widths = append(widths, width)
	}
	return widths
}

// tableLine has a pointer in the space before its first column.
func tableLine(pointer string, row []string, widths []int) string {
	line := ""
	for column, width := range widths {
		line += padLeft(row[column], width)
	}
	return pointer + line[1:]
}
