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
		betweenTiles := l.gap > 0 && (row+1-l.border)%(l.tileHeight+1) == 0
		if betweenTiles {
			c.fill(l.left, y, l.width()+l.border, plain, '-')
			upright = "+"
		}
		for column := 1 - l.border; column < side+l.border; column++ {
			c.put(l.left+column*l.pitch-1, y, plain, upright)
		}
	}
}

func drawPanel(c *canvas, l layout) {
	left, right := l.edges()
	for row := range l.height() {
		c.fill(left, headerRows+row, right-left, panel, ' ')
	}
}

func drawTile(c *canvas, v *view, l layout, cell int) {
	x, y := l.corner(cell)
	tile, st := v.board[cell], plain
	if c.hasPanel() || c.colors > 0 && tile != 0 {
		st = tileStyle(tile)
		for row := range l.tileHeight {
			c.fill(x, y+row, l.tileWidth, st, ' ')
		}
	}
	middle := y + l.tileHeight/2
	if tile != 0 {
		drawNumber(c, x, middle, l.tileWidth, st, tile, v.marks[cell])
		return
	}
	// An empty cell gets a dot, unless a panel or a grid lies all round it.
	outlined := l.gap > 0 && (c.hasPanel() || c.colors == 0)
	if c.hasPanel() {
		st = emptyDot
	}
	if !outlined {
		c.put(x+l.tileWidth/2, middle, st, ".")
	}
}

// drawNumber centres a number in the width of a tile. Its mark goes beside it if
// there is room, so that the digits stay where they are when the mark goes.
func drawNumber(c *canvas, x, y, width int, st style, tile int, m mark) {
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
		c.put(start-1, y, st, "["+number+"]")
	case m == markMerged && c.fullScreen && len(number) < width:
		c.put(start-1, y, st, "+"+number)
	default:
		c.put(start, y, st, number)
	}
}
