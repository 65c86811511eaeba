package main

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
