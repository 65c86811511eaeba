//go:build linux

// What the comparison can find, and to which part of the rules each finding belongs.

package main

import "math"

// A rulePart is a part of the rules that gets a verdict of its own.
type rulePart string

const (
	keysPart     rulePart = "Keys"
	movesPart    rulePart = "Moves"
	pointsPart   rulePart = "Points"
	newTilesPart rulePart = "New tiles"
	winPart      rulePart = "Win"
	gameOverPart rulePart = "Game over"
)

var ruleParts = []rulePart{keysPart, movesPart, pointsPart, newTilesPart, winPart, gameOverPart}

// A findingKind is a way to differ. A report shows one example of each, in this order.
type findingKind int

const (
	wrongScreen findingKind = iota
	wrongKeys
	keyActsLater
	wrongMove
	wrongPoints
	missingTile
	extraTile
	wrongTileValue
	wrongTileCell
	shiftedTile // in another cell only because of other draws
	missingWin
	extraWin
	winEndsGame
	missingGameOver
	earlyGameOver
	wrongNextGame
	copyHalts    // a hang, a crash, or an exit in the middle of a game
	findingKinds // how many there are
)

var kindsInPart = map[rulePart][]findingKind{
	keysPart:     {wrongKeys, keyActsLater},
	movesPart:    {wrongMove},
	pointsPart:   {wrongPoints},
	newTilesPart: {missingTile, extraTile, wrongTileValue, wrongTileCell, shiftedTile},
	winPart:      {missingWin, extraWin, winEndsGame},
	gameOverPart: {missingGameOver, earlyGameOver, wrongNextGame},
}

// These begin findings of both the proof and play.
const (
	moveDiffers  = "The move differs"
	pointsDiffer = "The points differ"
	overOnlyInC  = "Only the C program ends the game"
	overOnlyInGo = "Only the Go program ends the game"
)

// A finding is an example of a difference.
type finding struct {
	kind   findingKind
	what   string    // a sentence without its full stop
	when   string    // the rest of that sentence
	detail string    // the boards or the frames
	before turnState // from which a key or two should show it again
	inC    *trial    // what shows it in the C program; nil if only the proof has reached it
	inGo   *trial    // what shows Go's side of it; nil if the two games had parted before
}

// hasGame reports whether keys alone reach the finding, from the start of a game.
func (f *finding) hasGame() bool { return f.inC != nil && !f.inC.isPlanted() }

// keyCount is the number of keys that a shorter example has to beat.
func (f *finding) keyCount() int {
	if !f.hasGame() {
		return math.MaxInt
	}
	return len(f.inC.keys)
}

// clearerThan reports whether f is the better example to show.
func (f *finding) clearerThan(other *finding) bool {
	if f.keyCount() != other.keyCount() {
		return f.keyCount() < other.keyCount()
	}
	return f.commandCount() > other.commandCount()
}

func (f *finding) commandCount() int {
	switch {
	case f.inC == nil:
		return 0
	case f.inGo == nil:
		return 1
	}
	return 2
}

// findings holds the clearest example of each kind, or nil.
type findings [findingKinds]*finding

func (all *findings) add(more ...*finding) {
	for _, f := range more {
		if f != nil && (all[f.kind] == nil || f.clearerThan(all[f.kind])) {
			all[f.kind] = f
		}
	}
}

// countIn returns how many kinds have been found in a part of the rules.
func (all *findings) countIn(part rulePart) (count int) {
	for _, kind := range kindsInPart[part] {
		if all[kind] != nil {
			count++
		}
	}
	return count
}

// locate says that a run shows the finding at turn n. The Go program can show its
// side only if the two were still playing the same game.
func (c *comparison) locate(f *finding, tr trial, n int, sameGame bool) *finding {
	f.when = "before the first key"
	if n > 0 {
		f.when = "after key " + decimal(n) + ", " + c.keys.nameOf(tr.keys[n-1])
	}
	f.when = "on " + tr.start() + ", " + f.when
	if tr.onPTY {
		f.when += ", on a pty"
	}
	tr.keys = tr.keys[:n]
	f.inC = &tr
	if sameGame {
		inGo := c.forPort(tr)
		f.inGo = &inGo
	}
	return f
}

// addMoveKey lengthens a finding's trials. A prompt or an exit shows only by
// what becomes of the next key.
func (c *comparison) addMoveKey(f *finding) {
	key := c.keys.translateFrom(portKeys, anyMoveKey)
	f.inC.keys += key
	if f.inGo != nil {
		f.inGo.keys += portKeys.translateFrom(c.keys, key)
	}
}
