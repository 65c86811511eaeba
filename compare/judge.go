//go:build linux

// Judging a run by the rules: its boards and its prompts. Each turn is judged from the
// copy's own board before it, so one difference does not spoil all that follows.

package main

import (
	"math"
	"strings"
)

// judge returns a run's first example of each difference.
func (c *comparison) judge(run copyRun) findings {
	if !c.canReadBoard {
		return c.judgeScreenAlone(run)
	}
	r := c.judgeRules(run)
	r.found.add(c.judgeScreen(run, r.views, r.partedAt)...)
	return r.found
}

// A referee goes through the turns of one run.
type referee struct {
	c     *comparison
	run   copyRun
	found findings

	turnToJudge        // the present one
	random      stream // where Go would take its next number
	largest     int    // of the tiles on earlier turns
	prompt      prompt // at which the copy waited on the turn before
	partedAt    int    // the first turn that differs from the Go program's own game

	views []turnView // one for each turn that has been judged
}

// judgeRules finds a run's first difference of each kind.
func (c *comparison) judgeRules(run copyRun) *referee {
	r := &referee{c: c, run: run, random: newStream(run.seed), partedAt: math.MaxInt}
	if c.unseedable || run.isPlanted() {
		r.partedAt = -1 // the Go program has no such game
	}
	c.learnMovePlaces(run)
	for n := range run.turns {
		r.turnToJudge = r.prepareTurn(n)
		if r.occasion == exiting {
			r.judgeExit()
			return r
		}
		r.judgeBoard()
		r.judgePrompt()
	}
	if run.halt != "" {
		r.turnToJudge = turnToJudge{n: len(run.turns), before: r.after}
		r.noteHalt()
	}
	return r
}

// Preparing a turn

// A turnToJudge is a turn of the copy's, put in the order in which Go does things, and
// what Go makes of the same key. Judging only reads it.
type turnToJudge struct {
	n             int
	occasion      occasion
	meaning       keyMeaning // of the key, if it is one of the main loop's
	before, after copyTurn
	guessed       bool      // putOffNextGame has filled in part of after
	moved         board     // Go's, before any new tile
	ours          turnState // Go's, at the end of the turn
}

// An occasion is what brings a turn about.
type occasion int

const (
	plantedGame occasion = iota // the copy did not deal this board
	firstGame
	nextGame
	answerToWin
	mainLoopKey
	exiting
)

func (r *referee) occasionOf(n int) occasion {
	switch {
	case r.run.turns[n].exits:
		return exiting
	case n == 0 && r.run.isPlanted():
		return plantedGame
	case n == 0:
		return firstGame
	case r.prompt == overPrompt:
		return nextGame
	case r.prompt == winPrompt:
		return answerToWin
	}
	return mainLoopKey
}

// prepareTurn returns turn n, which follows the present one.
func (r *referee) prepareTurn(n int) turnToJudge {
	t := turnToJudge{n: n, occasion: r.occasionOf(n), before: r.after, after: r.run.turns[n]}
	switch t.occasion {
	case firstGame, nextGame:
		t.ours.board = r.addTiles(board{}, original.startTiles, t.after.board)
		t.ours.score = t.before.score
	case answerToWin:
		t.ours, t.moved = t.before.turnState, t.before.board
		if t.moved.dead() {
			t.putOffNextGame()
		}
	case mainLoopKey:
		t.meaning = r.c.keys[r.run.keys[n-1]]
		t.ours = afterMove(t.before.turnState, t.meaning)
		t.moved = t.ours.board
		if t.moved != t.before.board {
			t.ours.board = r.addTiles(t.moved, 1, t.after.board)
		}
		if waitsAtPrompt := !r.c.movePlaces[t.after.place]; waitsAtPrompt {
			t.putOffNextGame()
		}
	}
	return t
}

// addTiles adds Go's new tiles to a board. If the copy cannot be seeded, its own will do.
func (r *referee) addTiles(b board, count int, theirs board) board {
	if r.c.unseedable && holdsTilesOf(theirs, b) && countTiles(theirs) == countTiles(b)+count {
		return theirs
	}
	return withNewTiles(b, count, &r.random)
}

// putOffNextGame is for a copy that resets its score or its board before it waits at
// game over. That leaves the reset to the next turn, where Go makes it.
func (t *turnToJudge) putOffNextGame() {
	if t.after.score == 0 && t.before.score > 0 {
		t.after.score = t.ours.score
		t.guessed = true
	}
	if t.ours.board.dead() && startedAnew(t.after, t.moved) {
		t.after.board = t.ours.board
		t.guessed = true
	}
}

// callsForFrame reports whether the turn has anything to draw.
func (t *turnToJudge) callsForFrame() bool {
	idle := t.occasion == mainLoopKey && t.meaning == meansNothing
	return !idle || t.after.turnState != t.before.turnState
}

// Noting what differs

// note records a difference on the present turn. It returns the finding if it
// is the first of its kind.
func (r *referee) note(kind findingKind, what string, detail func() string) *finding {
	r.partedAt = min(r.partedAt, r.n)
	if r.found.of(kind) != nil {
		return nil
	}
	f := &finding{kind: kind, what: what, detail: detail(), before: r.before.turnState}
	r.found.add(r.c.locate(f, r.run.trial, r.n, r.partedAt == r.n))
	return f
}

// noteAgainst records a difference from what Go makes of the board before.
func (r *referee) noteAgainst(kind findingKind, what string) {
	f := r.note(kind, what, func() string {
		if r.n == 0 {
			return boardsDetail([]string{"C", "Go"}, r.after.turnState, r.ours)
		}
		return turnDetail(r.before.turnState, r.after.turnState, r.ours)
	})
	if f != nil && r.hasYetToDraw() {
		r.c.addMoveKey(f, "The C program draws no frame of this yet")
	}
}

// hasYetToDraw reports whether the turn's output cannot show that its state is wrong. It is
// empty, or only the win prompt, or it was drawn while the state was still right.
func (r *referee) hasYetToDraw() bool {
	shown, _ := r.shownPrompt(r.duePrompt())
	largest := max(r.largest, r.ours.board.largest())
	right := turnView{turnState: r.ours, largest: largest, answered: r.prompt}
	drewRight := strings.Contains(r.after.printed, right.frame(r.run.onPTY))
	return r.after.printed == "" || shown == winPrompt || drewRight
}

// noteWait records that the two programs wait for different things on one board.
func (r *referee) noteWait(kind findingKind, what string) {
	detail := func() string { return boardsDetail([]string{"Board"}, r.after.turnState) }
	if f := r.note(kind, what, detail); f != nil {
		r.c.addMoveKey(f, nextKeyTells)
	}
}

func (r *referee) noteHalt() *finding {
	return r.note(copyHalts, "The C program "+r.run.halt, func() string {
		if r.n == 0 {
			return ""
		}
		return boardsDetail([]string{"Before"}, r.before.turnState)
	})
}

// The board and the score

// judgeBoard judges what the turn did to the board and the score.
func (r *referee) judgeBoard() {
	switch r.occasion {
	case firstGame:
		r.judgePoints()
		r.judgeNewTiles()
	case nextGame:
		r.judgeNextGame()
	case answerToWin:
		r.c.winPlaces[r.before.place] = true
		if r.after.turnState != r.ours {
			r.noteAgainst(winEndsGame, "The answer to the win prompt changes the game")
		}
	case mainLoopKey:
		r.judgeKey()
	}
	if r.after.board != r.ours.board {
		r.getInStep()
	}
}

// getInStep takes Go's stream to where the copy's is, so that a difference is
// not blamed on every later tile too.
func (r *referee) getInStep() {
	r.partedAt = min(r.partedAt, r.n)
	r.random = streamAfter(r.random, r.after.draws)
}

// judgeNextGame blames a start without two tiles on game over. In the first game, that
// counts under new tiles.
func (r *referee) judgeNextGame() {
	r.c.markCompared(gameOverPart)
	r.c.overPlaces[r.before.place] = true
	hasTwoTiles := countTiles(r.after.board) == original.startTiles
	keptOldBoard := !hasTwoTiles && r.after.board == r.before.board
	clearedAndWaiting := r.after.board == board{} && !r.c.movePlaces[r.after.place]
	wantsAnotherKey := keptOldBoard || clearedAndWaiting
	switch {
	case wantsAnotherKey:
		r.noteAgainst(wrongNextGame, "Only the Go program starts the next game")
	case r.after.score != r.ours.score:
		r.noteAgainst(wrongNextGame, "The next game starts with another score")
	case !hasTwoTiles:
		r.noteAgainst(wrongNextGame, "The next game does not start with two tiles")
	}
	if hasTwoTiles {
		r.judgeNewTiles()
	}
}

// judgeKey judges a key of the main loop.
func (r *referee) judgeKey() {
	movedRightly, anew := movedTo(r.after, r.moved), startedAnew(r.after, r.moved)
	switch {
	case !movedRightly && r.meaning == meansNothing:
		r.noteAgainst(keyActsLater, "A key that does nothing at first changes the board")
	case anew && r.isFirstWin(r.moved):
		r.noteAgainst(winEndsGame, "The win starts a new game")
	case anew:
		r.noteAgainst(wrongNextGame, "The next game starts without waiting for a key")
	case !movedRightly && r.after.board == r.ours.board:
		r.getInStep() // the new tile happens to hide the wrong move, which makes it no example
	case !movedRightly:
		r.noteAgainst(wrongMove, moveDiffers)
	default:
		changed := r.moved != r.before.board
		if changed {
			r.c.markCompared(movesPart, pointsPart)
		}
		if changed && !r.c.unseedable {
			r.c.markCompared(newTilesPart)
		}
		r.judgePoints()
		r.judgeNewTiles()
	}
}

func (r *referee) judgePoints() {
	if r.after.score != r.ours.score {
		r.noteAgainst(wrongPoints, pointsDiffer)
	}
}

// movedTo reports whether the copy's move, apart from its new tiles, gave a board.
func movedTo(turn copyTurn, want board) bool {
	if turn.drew {
		return turn.boardAtDraw == want
	}
	// With no draw to mark the end of the move, whatever fills a gap passes for a new tile.
	return holdsTilesOf(turn.board, want)
}

// startedAnew reports whether the copy went on from a move to another game in the same turn.
func startedAnew(turn copyTurn, moved board) bool {
	mostTilesAreGone := 2*countTiles(turn.board) < countTiles(moved)
	return mostTilesAreGone && (!turn.drew || turn.boardAtDraw == moved)
}

// judgeNewTiles judges what the copy added to the moved board.
func (r *referee) judgeNewTiles() {
	theirs, ours := r.after.board, r.ours.board
	switch {
	case theirs == ours || r.c.unseedable:
	case countTiles(theirs) < countTiles(ours):
		r.noteAgainst(missingTile, "A new tile is missing")
	case countTiles(theirs) > countTiles(ours):
		r.noteAgainst(extraTile, "There is a new tile too many")
	case theirs.sum() != ours.sum():
		r.noteAgainst(wrongTileValue, "A new tile has another value")
	case r.drawsExplain():
		r.noteAgainst(shiftedTile, "Other draws of random numbers put a new tile elsewhere")
	default:
		r.noteAgainst(wrongTileCell, "A new tile is in another cell")
	}
}

// drawsExplain reports whether each new tile is in a cell that one of the turn's
// draws names. If so, the copy differs only in which of its draws it uses for cells.
func (r *referee) drawsExplain() bool {
	var named [cells]bool
	random := streamAfter(r.random, r.before.draws)
	for range r.after.draws - r.before.draws {
		named[random.next()%cells] = true
	}
	for cell, tile := range r.after.board {
		if tile != r.moved[cell] && !named[cell] {
			return false
		}
	}
	return true
}

// Where the copy waits or exits

// A prompt is a wait for a key that is then eaten. Its value is the text that Go prints.
type prompt string

const (
	noPrompt   prompt = ""
	winPrompt  prompt = compatWin
	overPrompt prompt = compatOver
)

// judgePrompt judges what the copy waits for at the end of the turn.
func (r *referee) judgePrompt() {
	if r.occasion == plantedGame {
		r.views = append(r.views, turnView{unknown: true}) // the copy has yet to look at this board
		return
	}
	due := r.duePrompt()
	shown, known := r.shownPrompt(due)
	if !known {
		return
	}
	if shown != winPrompt && r.after.board.largest() > winningTile {
		// A planted game may leap past 2048, which a correct copy need not take for a win.
		due = endingPrompt(r.after.board)
	}
	if due == winPrompt {
		r.c.markCompared(winPart)
	}
	switch {
	case shown == due:
	case shown == winPrompt:
		r.noteWait(extraWin, "Only the C program waits at a win prompt")
	case due == winPrompt:
		r.noteWait(missingWin, "Only the Go program waits at the win prompt")
	case shown == overPrompt:
		r.noteWait(earlyGameOver, overOnlyInC)
	default:
		r.noteWait(missingGameOver, overOnlyInGo)
	}
	r.endTurn(shown, r.callsForFrame())
}

// duePrompt is the prompt that Go would show on the copy's board.
func (r *referee) duePrompt() prompt {
	if r.isFirstWin(r.after.board) {
		return winPrompt
	}
	return endingPrompt(r.after.board)
}

func endingPrompt(b board) prompt {
	if b.dead() {
		return overPrompt
	}
	return noPrompt
}

func (r *referee) isFirstWin(b board) bool {
	return r.largest < winningTile && b.largest() >= winningTile
}

// shownPrompt is the prompt at which the copy waits. It is unknown if only the next turn
// could tell, and the run has ended.
func (r *referee) shownPrompt(due prompt) (shown prompt, known bool) {
	// The text comes first, as some copies read the answer with the main loop's getchar.
	printed := strings.ReplaceAll(r.after.printed, "\r", "")
	hasShownAWin, hasEndedAGame := r.c.winPlaces[r.after.place], r.c.overPlaces[r.after.place]
	// A copy may win at a tile of its own choice, and on a dead board too.
	mayWin := r.after.board.largest() > r.largest || hasShownAWin
	switch {
	case strings.HasSuffix(printed, compatWin):
		return winPrompt, true
	case strings.HasSuffix(printed, compatOver):
		return overPrompt, true
	case r.c.movePlaces[r.after.place]:
		return noPrompt, true
	case due == winPrompt && (hasShownAWin || !hasEndedAGame || !r.after.board.dead()):
		// A copy that skips the win may be at its usual game over, but only on a dead board.
		return winPrompt, true
	case due == overPrompt && (hasEndedAGame || !mayWin):
		// A known place of game over beats the guess below, which a second key can mislead.
		return overPrompt, true
	case r.n+1 == len(r.run.turns):
		return noPrompt, false
	}
	// After a win, the same game goes on, or comes to its game over.
	next := r.run.turns[r.n+1]
	goesOn := next.board == r.after.board && !next.exits
	if goesOn || r.c.overPlaces[next.place] {
		return winPrompt, true
	}
	return overPrompt, true
}

// learnMovePlaces finds the copy's main loop, which is where it reads the first
// key and any key that makes a move.
func (c *comparison) learnMovePlaces(run copyRun) {
	if run.usedGetchar() {
		c.movePlaces[run.turns[0].place] = true
	}
	for n := 1; n < len(run.turns) && n <= len(run.keys); n++ {
		before := run.turns[n-1]
		moved := afterMove(before.turnState, c.keys[run.keys[n-1]])
		if moved.board != before.board && movedTo(run.turns[n], moved.board) {
			c.movePlaces[before.place] = true
		}
	}
}

// judgeExit judges a last turn, on which the copy exits. The Go program never does.
func (r *referee) judgeExit() {
	due := r.duePrompt()
	switch what := "The C program " + r.run.halt; {
	case r.prompt == winPrompt || due == winPrompt:
		r.noteWait(winEndsGame, what+" at the win")
	case r.prompt == overPrompt || due == overPrompt:
		r.noteWait(wrongNextGame, what+" at game over")
	default:
		r.c.addMoveKey(r.noteHalt(), nextKeyTells)
	}
	r.endTurn(due, r.after.printed != "")
}

// endTurn keeps what the next turn and the judging of the screen need to know.
func (r *referee) endTurn(shown prompt, redraws bool) {
	r.largest = max(r.largest, r.after.board.largest())
	r.views = append(r.views, turnView{
		turnState: r.after.turnState,
		unknown:   r.guessed,
		redraws:   redraws,
		largest:   r.largest,
		answered:  r.prompt,
		shown:     shown,
	})
	r.prompt = shown
}
