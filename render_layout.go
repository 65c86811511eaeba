package main

const (
	minColumns, minRows    = 20, 8
	maxColumns, maxRows    = 80, 24 // of the picture, which a larger terminal centres
	headerRows, footerRows = 2, 3

	fullPitch, fullTileWidth, fullTileHeight = 9, 7, 3
)

// A layout is a size of board. The gaps between its tiles hold the grid when
// there is no colour.
type layout struct {
	pitch                 int // columns from one tile to the next
	tileWidth, tileHeight int
	gap                   int // rows between tiles: 0 or 1
	border                int // rows and columns around the board: 0 or 1
}

func (l layout) width() int { return (side-1)*l.pitch + l.tileWidth }

func (l layout) height() int { return side*l.tileHeight + (side-1)*l.gap + 2*l.border }

// largestLayout spends spare rows first on gaps, then on tall tiles, then on a border.
func largestLayout(width, height int) layout {
	l := layout{pitch: min((width+1)/side, fullPitch), tileHeight: 1}
	l.tileWidth = min(l.pitch-1, fullTileWidth)
	hasRows := func(more int) bool { return headerRows+l.height()+more+footerRows <= height }
	if hasRows(side - 1) {
		l.gap = 1
	}
	if l.tileWidth >= 2*fullTileHeight && hasRows(side*(fullTileHeight-1)) {
		l.tileHeight = fullTileHeight
	}
	if l.gap > 0 && hasRows(2) && width > side*l.pitch {
		l.border = 1
	}
	return l
}
