// A game: its rules, what it starts from, its moves and undos, and its result. It
// does no input or output.

package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The rules say how a game starts, which tiles come, and what scores.
type rules struct {
	name        string
	startTiles  int
	fourPercent int  // the odds that a new tile is a 4
	scoresSum   bool // the score is the sum of the board, not of the merges
}

// ruleSets starts with the default.
var ruleSets = [...]rules{
	{name: "original", startTiles: 2},
	{name: "standard", startTiles: 2, fourPercent: 10},
	{name: "even", startTiles: 2, fourPercent: 50},
	{name: "sum", startTiles: 1, fourPercent: 50, scoresSum: true},
}

func ruleNames() (names []string) {
	for _, r := range ruleSets {
		names = append(names, r.name)
	}
	return names
}

// A setup is all that a game is before its first key.
type setup struct {
	rules rules
	seed  uint32
	start board // all empty when the seed deals the first tiles
}

// dealt reports whether the first tiles come from the seed.
func (s setup) dealt() bool { return s.start == board{} }

const winningTile = 2048

// largestInAGame is the largest tile that a dealt game has room to make, even with 4s.
const largestInAGame = 131072

// autoplayMark stands among a game's keys where autoplay first moved. In the files of
// release 1.0 it may also stand for a hint, and ends scoring just the same.
const autoplayMark = '?'

// A game is a setup and what has been played on it.
type game struct {
	setup
	board   board
	score   int // in C: total
	random  stream
	history []step // the moves that have not been undone
	keys    []byte // a letter for every move and undo so far, and the autoplayMark

	undos        int
	undoneEnding result // the best game over that was undone

	autoplayed bool   // autoplay has moved, which a hint does not count as
	ownResult  result // as it stood before that
	ownMoves   int    // how much of history is from before that too
}

// A step is a move and the position before it, kept small because a game can
// have over 100,000 of them.
type step struct {
	ranks [cells]uint8
	score int32
	draws int32
	move  direction
}

// board is the board before the move.
func (s *step) board() (b board) {
	for cell, r := range &s.ranks {
		b[cell] = tileOfRank(int(r))
	}
	return b
}

func newGame(s setup) *game {
	// Room that is never touched costs no memory, whereas growing leaves garbage.
	const longGame = 8192 // moves
	g := &game{history: make([]step, 0, longGame)}
	g.reset(s)
	return g
}

// reset starts another game in this one's memory.
func (g *game) reset(s setup) {
	*g = game{
		setup:   s,
		board:   s.start,
		random:  newStream(s.seed),
		history: g.history[:0],
		keys:    g.keys[:0],
	}
	if s.dealt() {
		g.deal()
	}
	if g.rules.scoresSum {
		g.score = g.board.sum()
	}
}

// deal clears the board and places the starting tiles.
// In C: init.
func (g *game) deal() {
	g.board = board{}
	g.history, g.keys = g.history[:0], g.keys[:0]
	for range g.rules.startTiles {
		g.addTile()
	}
}

// addTile draws as the original does. A change here would change every seed's
// game, and so every saved one.
// In C: rand_num.
func (g *game) addTile() {
	cell := g.random.next() % cells
	for g.board[cell] != 0 {
		cell = g.random.next() % cells
	}
	g.board[cell] = 2
	if odds := g.rules.fourPercent; odds > 0 && g.random.next()%100 < odds {
		g.board[cell] = 4
	}
}

// move plays d, and reports whether that changed the board.
// In C: a case of main's switch, which calls move_up_pre or a sibling, and rand_num.
func (g *game) move(d direction) bool {
	before := step{move: d, score: int32(g.score), draws: int32(g.random.draws)}
	for cell, tile := range &g.board {
		before.ranks[cell] = uint8(rank(tile))
	}
	points, changed := g.board.move(d)
	if !changed {
		return false
	}
	g.keys = append(g.keys, moveLetters[d])
	g.history = append(g.history, before)
	g.addTile()
	if g.rules.scoresSum {
		g.score = g.board.sum()
	} else {
		g.score += points
	}
	return true
}

// undo takes back the last move, and reports whether there was one.
func (g *game) undo() bool {
	if len(g.history) == 0 {
		return false
	}
	if g.board.dead() {
		g.undoneEnding = g.result()
	}
	before := g.lastStep()
	g.board = before.board()
	g.score = int(before.score)
	g.random.rewind(int(before.draws))
	g.history = g.history[:len(g.history)-1]
	g.ownMoves = min(g.ownMoves, len(g.history))
	g.keys = append(g.keys, byte(keyUndo))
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

// A result is what the scores say of a game.
type result struct{ score, largest, moves, undos int }

// counts reports whether a result is worth a place in the scores.
func (r result) counts() bool { return r.moves > 0 && r.score > 0 }

// result is the game as it stands, unless autoplay has moved or it once ended higher.
func (g *game) result() result {
	if g.autoplayed {
		return g.ownResult
	}
	r := result{score: g.score, largest: g.board.largest(), moves: len(g.history)}
	if g.undoneEnding.score > r.score {
		r = g.undoneEnding
	}
	r.undos = g.undos
	return r
}

// endScoring freezes the result: what the solver adds is not the player's.
func (g *game) endScoring() {
	if g.autoplayed {
		return
	}
	g.ownResult = g.result()
	g.ownMoves = len(g.history)
	g.autoplayed = true
	g.keys = append(g.keys, autoplayMark)
}

// keysPlayed counts the moves, undone or not, and the undos.
func (g *game) keysPlayed() int { return len(g.history) + 2*g.undos }

func (g *game) lastStep() *step { return &g.history[len(g.history)-1] }

// lastPoints is what the last move scored.
func (g *game) lastPoints() int {
	if len(g.history) == 0 {
		return 0
	}
	return g.score - int(g.lastStep().score)
}

// winningMove is the number of the move that made the first 2048. It is zero if
// there is no such tile, or if the game started with one.
func (g *game) winningMove() int {
	if g.board.largest() < winningTile {
		return 0
	}
	// The largest tile never shrinks, so a binary search finds how many moves
	// began without a 2048.
	byLargest := func(s step, r int) int { return int(slices.Max(s.ranks[:])) - r }
	stepsWithout, _ := slices.BinarySearchFunc(g.history, rank(winningTile), byLargest)
	return stepsWithout
}

func (g *game) justWon() bool {
	return len(g.history) > 0 && g.winningMove() == len(g.history)
}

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

func parseRules(word string) (rules, error) {
	for _, r := range ruleSets {
		if strings.EqualFold(word, r.name) {
			return r, nil
		}
	}
	return rules{}, notOneOf(word, ruleNames())
}

// parseBoard takes the cells as people copy them from programs and tables.
func parseBoard(text string) (board, error) {
	var tiles []int
	for _, word := range strings.FieldsFunc(text, separatesCells) {
		tile, err := parseCell(word)
		if err != nil {
			return board{}, err
		}
		tiles = append(tiles, tile)
	}
	switch {
	case len(tiles) != cells:
		return board{}, errors.New("needs 16 cells, not " + decimal(len(tiles)))
	case board(tiles) == board{}:
		return board{}, errors.New("needs at least one tile")
	}
	return board(tiles), nil
}

func separatesCells(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;/|[]{}()，；、｜", r)
}

func parseCell(word string) (tile int, err error) {
	if word == "." || word == "_" {
		return 0, nil
	}
	number, err := parseNumber(word, 0, largestInAGame)
	tile = int(number)
	if err != nil || tile != tileOfRank(rank(tile)) {
		allowed := "0, . or a power of two from 2 to " + decimal(largestInAGame)
		return 0, errors.New(quote(word) + " is not " + allowed)
	}
	return tile, nil
}

func parseSeed(word string) (uint32, error) { return parseNumber(word, 0, math.MaxUint32) }
