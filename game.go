package main

import "slices"

const winningTile = 2048

// A step is a move and the position before it, kept small because a game can
// have over 100,000 of them.
type step struct {
	ranks  [cells]uint8
	score  int32
	drawn  int32
	newest int8
	move   direction
}

// A result is what the scores say of a game.
type result struct{ score, largest, moves, undos int }

type game struct {
	setup
	board    board
	score    int
	newest   int // the cell of the last move's new tile, or -1
	random   stream
	history  []step
	journal  []byte // a letter for each move, undo and first help, until someone takes them
	undos    int
	kept     result // the result at the first help, or else the best game over that was undone
	helped   bool
	ownMoves int // how much of history is from before the help
}

func newGame(s setup) *game {
	// Room that is never touched costs no memory, whereas growing leaves garbage.
	g := &game{history: make([]step, 0, 1<<13)}
	g.reset(s)
	return g
}

func (g *game) reset(s setup) {
	*g = game{setup: s, board: s.start, newest: -1, random: newStream(s.seed), history: g.history[:0], journal: g.journal[:0]}
	if g.board == (board{}) {
		g.deal()
	}
	if g.rules.scoresSum {
		g.score = g.board.sum()
	}
}

// deal clears the board and places the starting tiles.
func (g *game) deal() {
	g.board, g.history, g.journal = board{}, g.history[:0], g.journal[:0]
	for range g.rules.startTiles {
		g.addTile()
	}
}

// addTile draws as the original does. A change here would change every seed's
// game, and so every saved one.
func (g *game) addTile() (cell int) {
	cell = g.random.next() % cells
	for g.board[cell] != 0 {
		cell = g.random.next() % cells
	}
	g.board[cell] = 2
	if odds := g.rules.fourPercent; odds > 0 && g.random.next()%100 < odds {
		g.board[cell] = 4
	}
	return cell
}

// move plays d, and reports whether that changed the board.
func (g *game) move(d direction) bool {
	before := step{score: int32(g.score), drawn: int32(g.random.drawn), newest: int8(g.newest), move: d}
	for i, tile := range &g.board {
		before.ranks[i] = uint8(rank(tile))
	}
	points, changed := g.board.move(d)
	if !changed {
		return false
	}
	g.journal = append(g.journal, moveLetters[d])
	g.history = append(g.history, before)
	g.newest = g.addTile()
	if g.rules.scoresSum {
		points = g.board[g.newest]
	}
	g.score += points
	return true
}

// undo takes back the last move, and reports whether there was one.
func (g *game) undo() bool {
	if len(g.history) == 0 {
		return false
	}
	if g.board.dead() {
		g.kept = g.result()
	}
	before := g.lastStep()
	for i, r := range &before.ranks {
		g.board[i] = tileOfRank(int(r))
	}
	g.score, g.newest = int(before.score), int(before.newest)
	g.random.rewind(int(before.drawn))
	g.history = g.history[:len(g.history)-1]
	g.ownMoves = min(g.ownMoves, len(g.history))
	g.journal = append(g.journal, byte(keyUndo))
	g.undos++
	return true
}

// press plays a move key or the undo key, and reports whether the board changed.
func (g *game) press(k key) bool {
	if d, ok := k.direction(); ok {
		return g.move(d)
	}
	return k == keyUndo && g.undo()
}

// markHelped freezes the result: what the solver adds is not the player's.
func (g *game) markHelped() {
	if !g.helped {
		g.kept, g.ownMoves = g.result(), len(g.history)
		g.journal = append(g.journal, byte(keyHint))
		g.helped = true
	}
}

// result is the game as it stands, unless it once ended higher.
func (g *game) result() result {
	switch {
	case g.helped:
		return g.kept
	case g.kept.score > g.score:
		return result{g.kept.score, g.kept.largest, g.kept.moves, g.undos}
	}
	return result{g.score, g.board.largest(), len(g.history), g.undos}
}

func (g *game) lastStep() *step { return &g.history[len(g.history)-1] }

// lastPoints is what the last move scored.
func (g *game) lastPoints() int {
	if len(g.history) == 0 {
		return 0
	}
	return g.score - int(g.lastStep().score)
}

// justWon reports whether the last move made the first 2048.
func (g *game) justWon() bool {
	return len(g.history) > 0 && g.board.largest() >= winningTile &&
		int(slices.Max(g.lastStep().ranks[:])) < rank(winningTile)
}
