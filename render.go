package main

func render(c *canvas, v *view) {
	blank := blankRow()
	for y := range c.height {
		c.rows[y] = blank
	}
	if c.width < minColumns || c.height < minRows {
		c.paragraph(0, plain, c.words.needRoom)
		return
	}
	l := largestLayout(c.width, c.height)
	x := max(c.indent(l.width()), l.border)
	drawHeader(c, v, l, x)
	if c.colors == 0 {
		drawGrid(c, l, x)
	}
	for i := range cells {
		drawTile(c, v, l, i, x+i%side*l.pitch, headerRows+l.border+i/side*(l.tileHeight+l.gap))
	}
	drawFooter(c, v, l)
}

func drawGrid(c *canvas, l layout, x int) {
	for y := range l.height() {
		bar := "|"
		if l.gap > 0 && (y+1-l.border)%(l.tileHeight+1) == 0 {
			bar = "+"
			c.fill(x, headerRows+y, l.width()+l.border, plain, '-')
		}
		for column := 1 - l.border; column < side+l.border; column++ {
			c.put(x-1+column*l.pitch, headerRows+y, plain, bar)
		}
	}
}

// drawTile leaves an empty cell unfilled, as no colour is quiet on both a dark and
// a light terminal.
func drawTile(c *canvas, v *view, l layout, i, x, y int) {
	tile, st := v.board[i], plain
	if c.colors > 0 && tile != 0 {
		st = firstTile + style(rank(tile)-1)
		for row := range l.tileHeight {
			c.fill(x, y+row, l.tileWidth, st, ' ')
		}
	}
	label := decimal(tile)
	switch {
	case tile == 0 && c.colors == 0 && l.gap > 0:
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
	c.put(x+(l.tileWidth-len(label)+1)/2, y+l.tileHeight/2, st, label)
}
