//go:build linux

// What each byte does as a key, in the port and in a copy. A copy's keys are learned by
// trying each byte on a planted board.

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A keyMeaning is a direction, or else one of the values below.
type keyMeaning direction

const (
	meansNothing = keyMeaning(directions) + iota
	meansQuit
	meansOther  // such as a help screen or a new game
	keyMeanings // how many there are
)

func (m keyMeaning) direction() (d direction, ok bool) {
	return direction(m), direction(m) < directions
}

func (m keyMeaning) String() string {
	return [...]string{"up", "left", "down", "right", "no move", "quit", "other"}[m]
}

// A keyTable gives the meaning of each byte.
type keyTable [256]keyMeaning

// portKeys is the table of --compat.
var portKeys = func() *keyTable {
	var table keyTable
	for letter := range table {
		table[letter] = meansNothing
	}
	for d := range directions {
		table[moveLetters[d]] = keyMeaning(d)
		table[strings.ToUpper(moveLetters)[d]] = keyMeaning(d)
	}
	return &table
}()

// anyMoveKey is the port's key for when it does not matter which move is made.
var anyMoveKey = string(moveLetters[left])

// everyByte starts with the small letters, which are the easiest to read and to type.
var everyByte = func() (all []byte) {
	for n := range len(keyTable{}) {
		all = append(all, 'a'+byte(n))
	}
	return all
}()

// keysFor lists the bytes that have a meaning.
func (table *keyTable) keysFor(m keyMeaning) (letters []byte) {
	for _, letter := range everyByte {
		if table[letter] == m {
			letters = append(letters, letter)
		}
	}
	return letters
}

// translateFrom turns keys of another table into this one's. It leaves out a key
// whose meaning this table lacks.
func (table *keyTable) translateFrom(other *keyTable, keys string) string {
	var translated []byte
	for _, letter := range []byte(keys) {
		if meaning := other[letter]; table[letter] == meaning {
			translated = append(translated, letter)
		} else if letters := table.keysFor(meaning); len(letters) > 0 {
			translated = append(translated, letters[0])
		}
	}
	return string(translated)
}

func (table *keyTable) nameOf(letter byte) string {
	return fmt.Sprintf("'%s' (%v)", printable(string([]byte{letter})), table[letter])
}

// forPort translates a trial of the copy's for the Go program.
func (c *comparison) forPort(tr trial) trial {
	tr.keys = portKeys.translateFrom(c.keys, tr.keys)
	return tr
}

// Learning a copy's keys

// keyBoard can move every way, and no new tile can be mistaken for its tiles. It
// has two, so that a fault in the move of one line does not pass for a dead key.
var keyBoard = board{
	0, 0, 0, 0,
	0, keyTile, 0, 0,
	0, 0, keyTile, 0,
	0, 0, 0, 0,
}

const keyTile = 8

// learnKeys fills in the table of the copy's keys, which all later play uses.
// A byte on which the copy halts keeps the port's meaning.
func (c *comparison) learnKeys() {
	c.say("Trying each byte as a key.")
	press := func(letter byte) copyRun {
		plant := turnState{board: keyBoard}
		return c.runCopy(trial{seed: 1, keys: string([]byte{letter}), plant: plant}, nil)
	}
	const unboundByte = 0
	clues := keyClues{idle: press(unboundByte), ownMoves: c.movesOnKeyBoard()}
	learned := *portKeys
	var timeInHalts time.Duration
	for _, letter := range c.bytesTried {
		if timeInHalts >= copySilenceLimit {
			break
		}
		start := time.Now()
		run := press(letter)
		switch {
		case len(run.turns) < 2:
			c.found.add(c.judgeRules(run).found.of(copyHalts))
			timeInHalts += time.Since(start)
		case run.turns[1].exits:
			learned[letter] = meansQuit
		default:
			learned[letter] = clues.meaningOf(letter, run.turns[1])
		}
	}
	c.keys = &learned
	if timeInHalts == 0 {
		c.markCompared(keysPart)
	}
}

// movesOnKeyBoard returns what the copy's own move functions make of keyBoard, if it can.
func (c *comparison) movesOnKeyBoard() map[keyMeaning]board {
	moves := map[keyMeaning]board{}
	if len(c.lacks(moveNames)) > 0 {
		return moves
	}
	for d := range directions {
		q := proofQuestion{letter: moveLetters[d]}
		for i, tile := range keyBoard {
			q.ranks[i] = uint8(rank(tile))
		}
		keep := func(_ proofQuestion, answer turnState) { moves[keyMeaning(d)] = answer.board }
		c.askInOneRun("buffered", []proofQuestion{q}, keep)
	}
	return moves
}

// keyClues are what a key's turn on keyBoard is held against.
type keyClues struct {
	idle     copyRun // of a byte that does nothing
	ownMoves map[keyMeaning]board
}

// meaningOf tells a key's meaning from its turn on keyBoard. Play does without a key that
// means "other", as one that makes two moves does. If a copy has other keys, and a move that
// ends at the opposite wall, its new tiles may be blamed as well as its moves.
func (clues keyClues) meaningOf(letter byte, turn copyTurn) keyMeaning {
	if movesAfterDraw(turn) {
		return meansOther
	}
	unmoved := movedTo(turn, keyBoard)
	if unmoved && clues.idle.tookAllKeys() {
		switch idle := clues.idle.turns[1]; {
		case turn.place != idle.place:
			return meansOther // it waits at a prompt
		case turn.printed == idle.printed:
			return meansNothing
		}
	}
	if m, found := clues.ownMoveMade(letter, turn); found {
		return m
	}
	if d, found := directionOfTiles(turn.board); found {
		return keyMeaning(d)
	}
	if unmoved {
		return meansNothing
	}
	return meansOther
}

// movesAfterDraw reports whether a turn empties a cell after it has chosen a new tile.
// That is a second move, as when a case lacks its break.
func movesAfterDraw(turn copyTurn) bool {
	for cell, tile := range turn.boardAtDraw {
		if turn.drew && tile != 0 && turn.board[cell] == 0 {
			return true
		}
	}
	return false
}

// ownMoveMade finds the copy's move function that did what the turn did. The key is
// that move's, however wrongly the function moves. The port's meaning settles a tie.
func (clues keyClues) ownMoveMade(letter byte, turn copyTurn) (m keyMeaning, found bool) {
	var matches []keyMeaning
	for move, moved := range clues.ownMoves {
		if movedTo(turn, moved) {
			matches = append(matches, move)
		}
	}
	if len(matches) == 1 {
		return matches[0], true
	}
	return portKeys[letter], slices.Contains(matches, portKeys[letter])
}

// directionOfTiles tells which way the tiles of keyBoard have gone, on the whole.
func directionOfTiles(b board) (d direction, found bool) {
	// These are twice the distances from the middle of the board, summed over the tiles.
	rightward, downward := 0, 0
	for cell, tile := range b {
		if tile == keyTile {
			rightward += 2*(cell%side) - (side - 1)
			downward += 2*(cell/side) - (side - 1)
		}
	}
	pulls := []int{up: -downward, left: -rightward, down: downward, right: rightward}
	strongest := slices.Max(pulls)
	return direction(slices.Index(pulls, strongest)), strongest > 0
}

// Comparing them with the port's

func (c *comparison) compareKeys() {
	for _, letter := range everyByte {
		if c.keys[letter] != portKeys[letter] {
			c.found.add(c.keysFinding(letter))
			return
		}
	}
}

// keysFinding lists both programs' keys, and gives both one byte on which they differ.
func (c *comparison) keysFinding(letter byte) *finding {
	tr := trial{seed: 1, keys: string([]byte{letter})}
	if c.keys[letter] == meansQuit || c.keys[letter] == meansOther {
		tr.keys += anyMoveKey // to show that Go plays on
	}
	if c.unseedable {
		tr.plant.board = keyBoard
	}
	f := &finding{kind: wrongKeys, what: "The keys differ", inC: &tr, inGo: &tr}
	f.detail = keysDetail(c.keys)
	run := c.runCopy(tr, nil)
	if !run.usedGetchar() {
		return f
	}
	before, theirs := run.turns[0].turnState, run.turns[len(run.turns)-1].turnState
	portGame := newGame(setup{rules: original, seed: tr.seed})
	sameStart := before == turnState{board: portGame.board}
	ours := before
	for _, letter := range []byte(tr.keys) {
		if moved := afterMove(ours, portKeys[letter]); moved != ours {
			ours = turnState{withNewTiles(moved.board, 1, &portGame.random), moved.score}
		}
	}
	f.detail += fmt.Sprintf("This is what '%s' does on %s:\n", printable(tr.keys), tr.start())
	f.detail += turnDetail(before, theirs, ours)
	if !sameStart {
		f.inGo = nil
	}
	return f
}
