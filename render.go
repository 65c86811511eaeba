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

// drawHeader has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func drawHeader(c *canvas, v *view, l layout, x int) {
	t := &c.words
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
	afterScore, limit := c.put(x, 1, plain, t.score+decimal(v.score)), c.width+1
	if l.pitch == fullPitch {
		c.put(x, 0, bold, "2048")
		c.putBefore(x+l.width(), 0, remarks)
		limit = c.putBefore(x+l.width(), 1, best)
	} else {
		afterBest, room := c.put(x, 0, plain, best), c.width-textWidth(t.notSaved)
		if v.helped {
			c.putBefore(c.width, 0, t.helped)
		}
		if v.unsaved && afterScore < room {
			limit = c.putBefore(c.width, 1, t.notSaved)
		} else if v.unsaved && !v.helped && afterBest < room {
			c.putBefore(c.width, 0, t.notSaved)
		}
	}
	if points := " +" + decimal(v.points); v.points > 0 && afterScore+len(points) < limit {
		c.put(afterScore, 1, plain, points)
	}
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

// drawFooter writes the status, any notices and the keys. Where rows are short,
// the later ones lose.
func drawFooter(c *canvas, v *view, l layout) {
	top := headerRows + l.height()
	y := drawStatus(c, v, top)
	if c.height-top > footerRows {
		y = max(y, top+1) // keeps the keys from jumping when a status appears
	}
	cramped := l.pitch < fullPitch || c.height-top < footerRows
	if v.saveErr != nil && cramped {
		y = c.paragraph(y, plain, c.words.notBeingSaved)
	} else if v.saveErr != nil {
		y = c.paragraph(y, plain, c.words.notBeingSaved+": "+printable(v.saveErr.Error()))
	}
	y = c.paragraph(y, plain, v.notice)
	keys := c.words.playKeys
	switch {
	case v.replaying:
		keys = c.words.replayKeys
	case v.over:
		keys = c.words.overKeys
	case v.speed > 0:
		keys = c.words.autoKeys
	case v.scoring:
		keys = c.words.scoringKeys
	}
	if cramped {
		c.paragraph(y, plain, keys.short)
	} else {
		c.paragraph(y, plain, keys.long)
	}
}

// drawStatus writes the one message that matters most, and returns the row after it.
func drawStatus(c *canvas, v *view, y int) int {
	t, status := &c.words, ""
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
	return c.paragraph(y, bold, status)
}
