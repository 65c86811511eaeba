package main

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
