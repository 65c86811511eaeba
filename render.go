package main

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
