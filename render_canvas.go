// The canvas that a frame is drawn on: rows of characters, each in a style, and the
// colours that the styles have on each kind of terminal.

package main

import (
	"strings"
)

// A canvas is a frame as rows of characters, before it becomes bytes.
type canvas struct {
	display
	words         language
	fullScreen    bool // or else plain frames, which start at the left edge
	width, height int
	rows          [maxRows]canvasRow
}

// A larger terminal has the canvas in its middle.
const maxColumns, maxRows = 80, 24

// A character is one column of one row. The second column of a wide one has no code.
type character struct {
	code  uint16
	style style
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

type style uint8

const (
	plain style = iota
	bold
	emptyDot // the dot of an empty cell, on a panel
	panel
	emptyCell // on a panel; each rank of tile has the next style
)

func tileStyle(tile int) style { return emptyCell + style(rank(tile)) }

// A display is what the terminal can show.
type display struct {
	colors        int  // 0, 8 or 256
	erasesInColor bool // it has ESC [ n X, and erased cells take the current background
	multiplexed   bool // it is tmux or GNU screen, which may cut 256 colours down to 8
}

// hasPanel reports whether the tiles lie on a panel. Eight colours have no grey for one.
func (d display) hasPanel() bool { return d.colors == 256 }

// usualColors are backgrounds among the 256 colours, by style. Each tile's is light
// enough for dark digits.
var usualColors = []int{
	panel: 236, emptyCell: 238, // greys
	250, 180, 215, 208, 210, 212, // 2 to 64: grey to pink
	186, 220, 178, 148, 41, // 128 to 2048: gold to green
	44, 39, 111, 141, 177, 218, // 4096 to 131072: cyan to rose
	115, 153, 183, 152, // only --board leads here
}

// sturdyColors stay legible when cut down to 8, which turns oranges red and dark greys
// black. The panel becomes blue, and each tile white, yellow, green, cyan or magenta.
var sturdyColors = []int{
	panel: 60, emptyCell: 236, // slate and dark grey
	250, 187, 157, 116, 219, // 2 to 32: pale
	142, 41, 37, 207, 231, 226, // 64 to 2048: deep, then white and gold
	49, 195, 176, 247, 229, 154, // 4096 to 131072
	109, 225, 253, 144, // only --board leads here
}

// basicTileColors are pairs of text and background among 8 colours, which start
// again at 128. Further pairs are hard to read in some palettes, and black and
// white would vanish as backgrounds.
var basicTileColors = [...]string{
	"0;30;46", "0;30;42", "0;30;43", // black on cyan, green and yellow
	"1;37;41", "1;37;45", "1;37;44", // bold white on red, magenta and blue
}

// appendStyleChange appends the sequence that takes a terminal from one style to another.
func (d display) appendStyleChange(out []byte, from, to style) []byte {
	const dotColor = 250 // a light grey
	if from == to || d.colors == 0 {
		return out
	}
	digits, backgrounds := d.palette()
	out = append(out, "\x1b["...)
	switch {
	case to == plain: // with no parameter, the sequence resets
	case to == bold:
		out = append(out, "0;1"...)
	case to == emptyDot:
		out = append(out, "0;38;5;"+decimal(dotColor)+";48;5;"+decimal(backgrounds[emptyCell])...)
	case d.colors == 8:
		out = append(out, basicTileColors[int(to-tileStyle(2))%len(basicTileColors)]...)
	default:
		if from < panel { // the later styles have dark digits already
			out = append(out, digits...)
		}
		out = append(out, "48;5;"+decimal(backgrounds[to])...)
	}
	return append(out, 'm')
}

// palette gives the digits and their backgrounds. The digits are the darkest grey, 232,
// because themes redefine colours 0 to 23, which include both blacks. Cut down to 8
// colours they become black, which would show as grey if it were bold.
func (d display) palette() (digits string, backgrounds []int) {
	if d.multiplexed {
		return "0;38;5;232;", sturdyColors
	}
	return "1;38;5;232;", usualColors
}
