//go:build linux

// What the comparison can find, and what the report says of it: an example of each kind
// of finding, and a verdict on each part of the rules.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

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

// A findingKind is a way to differ. A report shows one example of each, in this order,
// and of wrongScreen one for each screenChange.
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
	copyHalts // a hang, a crash, or an exit in the middle of a game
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

	offBoard bool // -show board would hide the difference

	// A wrong frame has these, from which describeScreen makes its words.
	change       screenChange
	theirs, ours string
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
	if f.commandCount() != other.commandCount() {
		return f.commandCount() > other.commandCount()
	}
	return f.inC != nil && len(f.inC.keys) < len(other.inC.keys) // on planted boards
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

// nextKeyTells is why the commands for a prompt or an exit go on past it.
const nextKeyTells = "The next key shows how the game goes on"

// addMoveKey lengthens a finding's trials, and has the report say why.
func (c *comparison) addMoveKey(f *finding, why string) {
	f.detail += why + ", so the commands add a key.\n"
	key := c.keys.translateFrom(portKeys, anyMoveKey)
	f.inC.keys += key
	if f.inGo != nil {
		f.inGo.keys += portKeys.translateFrom(c.keys, key)
	}
}

// findings holds the clearest example of each difference.
type findings []*finding

// of returns an example of a kind, or nil.
func (all findings) of(kind findingKind) *finding {
	for _, f := range all {
		if f.kind == kind {
			return f
		}
	}
	return nil
}

// like returns the example of the same difference as another, or nil.
func (all findings) like(other *finding) *finding {
	for _, f := range all {
		if f.kind == other.kind && f.change == other.change {
			return f
		}
	}
	return nil
}

func (all *findings) add(more ...*finding) {
	for _, f := range more {
		if f == nil {
			continue
		}
		if old := all.like(f); old == nil {
			*all = append(*all, f)
		} else if f.clearerThan(old) {
			(*all)[slices.Index(*all, old)] = f
		}
	}
}

// addNew adds only the differences that have no example yet.
func (all *findings) addNew(more findings) {
	for _, f := range more {
		if all.like(f) == nil {
			all.add(f)
		}
	}
}

// countIn returns how many kinds have been found in a part of the rules.
func (all findings) countIn(part rulePart) (count int) {
	for _, kind := range kindsInPart[part] {
		if all.of(kind) != nil {
			count++
		}
	}
	return count
}

// Reporting the findings

func (c *comparison) reportFindings() {
	slices.SortStableFunc(c.found, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.keyCount(), b.keyCount()))
	})
	shown := map[screenChange]bool{}
	for _, f := range c.found {
		followsFromAnother := f.kind == shiftedTile && c.found.countIn(newTilesPart) > 1
		if followsFromAnother || shown[f.change] {
			continue
		}
		f = c.shorten(f)
		if f.theirs != f.ours {
			f.describeScreen(shown)
		}
		c.report(f)
	}
}

func (c *comparison) report(f *finding) {
	text := strings.TrimSpace(f.what+" "+f.when) + ".\n" + f.detail
	c.say("\n%s", strings.TrimSuffix(text, "\n"))
	switch {
	case f.inC == nil:
		c.say("The search found no keys that show this.")
		return
	case f.inC.isPlanted():
		c.say("No game was found that repeats this, so BOARD plants the tiles and the score.")
	case f.inGo == nil:
		c.say("The two games have parted, so this is judged from the copy's own board.")
	}
	if c.unseedable {
		c.say("New tiles come by chance, so the command may put them elsewhere.")
	}
	where := "each program"
	if f.inGo == nil {
		where = "the C program"
	}
	if f.inC.onPTY {
		c.say("A pipe does not show this. To see it in %s, type the keys and then Ctrl-C:", where)
	} else {
		c.say("To see it in %s:", where)
	}
	c.sayCommands(f)
}

// The verdicts

const (
	verdictAgree       = "agree"
	verdictDiffer      = "differ"
	verdictNotCompared = "not compared"
)

// giveVerdicts ends the report, and returns whether everything agrees.
func (c *comparison) giveVerdicts() bool {
	c.say("")
	anyDiffers, anyUncompared := false, false
	for _, part := range ruleParts {
		switch reason := c.whyUncompared[part]; {
		case c.found.countIn(part) > 0:
			c.say("%s: %s", part, verdictDiffer)
			anyDiffers = true
		case reason != "":
			c.say("%s: %s (%s)", part, verdictNotCompared, reason)
			anyUncompared = true
		default:
			c.say("%s: %s", part, verdictAgree)
		}
	}
	if c.canReadBoard && !c.provedMoves {
		c.say("Moves and Points rest on play alone, as their proof was skipped.")
	}
	if c.canReadBoard && !c.provedGameOver {
		c.say("Game over rests on play alone, as its proof was skipped.")
	}
	halts := c.found.of(copyHalts) != nil
	rules := summedVerdict(anyDiffers || halts, anyUncompared)
	screen := summedVerdict(c.found.of(wrongScreen) != nil || halts, !c.canPlay)
	c.say("\nRules: %s\nScreen: %s", rules, screen)
	return rules == verdictAgree && screen == verdictAgree
}

func summedVerdict(differs, uncompared bool) string {
	switch {
	case differs:
		return verdictDiffer
	case uncompared:
		return verdictNotCompared
	}
	return verdictAgree
}
