package main

import "strings"

// A larger terminal has the canvas in its middle.
const maxColumns, maxRows = 80, 24

// A character is one column of one row. The second column of a wide one has no code.
type character struct {
	code  uint16
	style style
}

// A canvas is a frame as rows of characters, before it becomes bytes.
type canvas struct {
	display
	words         language
	fullScreen    bool // or else plain frames, flush from
	width, height int
	rows          [maxRows]canvasRow
}

type canvasRow [maxColumns]character

func blankRow() (row canvasRow) {
	row.fill(0, len(row), character{' ', plain})
	return row
}

func (row *canvasRow) fill(x, width int, with character) {
	for i := range width {
		row[x+i] = with
	}
}

// extent returns the first column that has a style, and the one after the last.
// Without any, the first is not less than the second.
func (row *canvasRow) extent(pen style) (from, to int) {
	from = len(row)
	for x, c := range row {
		if c.style == pen {
			from, to = min(from, x), x+1
		}
	}
	return from, to
}

func (c *canvas) clear() {
	blank := blankRow()
	for y := range c.height {
		c.rows[y] = blank
	}
}

// put writes as much of s as fits, and returns the column after it. Whatever
// is not plainly one or two columns wide, control codes included, becomes "?".
func (c *canvas) put(x, y int, pen style, s string) int {
	for _, r := range s {
		if x < 0 || x+runeWidth(r) > c.width || y >= c.height {
			break
		}
		if isWide(r) {
			c.rows[y][x+1] = character{0, pen}
		} else if !isNarrow(r) {
			r = '?'
		}
		c.rows[y][x] = character{uint16(r), pen}
		x += runeWidth(r)
	}
	return x
}

func (c *canvas) fill(x, y, width int, pen style, code uint16) {
	c.rows[y].fill(x, width, character{code, pen})
}

// indent is the column at which something of this width starts, to be centred.
func (c *canvas) indent(width int) int {
	if !c.fullScreen {
		return 0
	}
	return (c.width - width) / 2
}

// centre writes one line, and returns the row after it.
func (c *canvas) centre(y int, pen style, line string) int {
	c.put(c.indent(textWidth(line)), y, pen, line)
	return y + 1
}

// paragraph wraps and centres s from row y down, and returns the row after it.
func (c *canvas) paragraph(y int, pen style, s string) int {
	for s != "" {
		var line string
		line, s = cutLine(s, c.width)
		y = c.centre(y, pen, strings.Trim(line, " "))
	}
	return y
}
