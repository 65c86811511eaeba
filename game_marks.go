package main

// A mark says what the last move did to a tile.
type mark uint8

const (
	unmarked mark = iota
	markNew
	markMerged
)

// marksOf works the marks out by making the last move again. So they need no
// memory, and are right after an undo, in a resumed game and in a replay.
func marksOf(g *game) (marks [cells]mark) {
	if len(g.history) == 0 {
		return marks
	}
	last := g.lastStep()
	b := last.board()
	b.slide(last.move)
	beforeMerge := b
	b.merge(last.move)
	for cell := range b {
		if b[cell] > beforeMerge[cell] {
			b[cell] = -b[cell] // negated, to be found again after the second slide
		}
	}
	b.slide(last.move)
	for cell, tile := range b {
		switch {
		case tile < 0:
			marks[cell] = markMerged
		case tile != g.board[cell]:
			marks[cell] = markNew
		}
	}
	return marks
}
