package main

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

func (l layout) narrow() bool   { return l.pitch < fullPitch }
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
