//go:build linux

// Judging a run. Each turn is judged from the copy's own board
// before it, so one difference does not spoil all that follows.

package main

import "math"

// A referee goes through the turns of one run.
type referee struct {
	c     *comparison
	run   copyRun
	found findings

	n             int // the turn being judged
	before, after copyTurn
	guessed       bool      // putOffNextGame has filled in part of after
	random        stream    // where Go would take its next number
	largest       int       // of the tiles on earlier turns
	prompt        prompt    // at which the copy waited on the turn before
	winPlace      readPlace // where it last waited at a win prompt
	partedAt      int       // the first turn that differs from the Go program's own game

	views []turnView // one for each turn that has been judged
}

// judgeRules finds a run's first difference of each kind.
func (c *comparison) judgeRules(run copyRun) *referee {
	r := &referee{c: c, run: run, random: newStream(run.seed), partedAt: math.MaxInt}
	if c.unseedable || run.isPlanted() {
		r.partedAt = -1 // the Go program has no such game
	}
	c.learnMovePlaces(run)
	for n, turn := range run.turns {
		r.n = n
		r.after = turn
		r.guessed = false
		if r.after.exits {
			r.judgeExit()
			return r
		}
		redraws := r.judgeBoard()
		r.judgePrompt(redraws)
		r.before = r.after
	}
	if run.halt != "" {
		r.n = len(run.turns)
		r.noteHalt()
	}
	return r
}

// note records a difference on the present turn. It returns the finding if it
// is the first of its kind.
func (r *referee) note(kind findingKind, what string, detail func() string) *finding {
	r.partedAt = min(r.partedAt, r.n)
	if r.found[kind] != nil {
		return nil
	}
	f := &finding{kind: kind, what: what, detail: detail(), before: r.before.turnState}
	r.found[kind] = r.c.locate(f, r.run.trial, r.n, r.partedAt == r.n)
	return f
}

// noteAgainst records a difference from what Go makes of the board before.
func (r *referee) noteAgainst(ours turnState, kind findingKind, what string) {
	f := r.note(kind, what, func() string {
		if r.n == 0 {
			return boardsDetail([]string{"C", "Go"}, r.after.turnState, ours)
		}
		return turnDetail(r.before.turnState, r.after.turnState, ours)
	})
	if f != nil && r.after.printed == "" {
		f.detail += "The C program draws no frame here, so the commands add a move.\n"
		r.c.addMoveKey(f)
	}
}

// judgeBoard judges what the turn's key did to the board and the score. It
// reports whether that calls for a frame.
func (r *referee) judgeBoard() (redraws bool) {
	var ours turnState
	redraws = true
	switch {
	case r.n == 0 && r.run.isPlanted(): // the copy did not deal this board
	case r.n == 0:
		ours = r.judgeFirstGame()
	case r.prompt == winPrompt:
		ours = r.judgeAnswerToWin()
	case r.prompt == overPrompt:
		ours = r.judgeNextGame()
	default:
		meaning := r.c.keys[r.run.keys[r.n-1]]
		ours = r.judgeKey(meaning)
		redraws = meaning != meansNothing || r.after.turnState != r.before.turnState
	}
	if r.after.board != ours.board {
		r.getInStep()
	}
	return redraws
}

// getInStep takes Go's stream to where the copy's is, so that a difference is
// not blamed on every later tile too.
func (r *referee) getInStep() {
	r.partedAt = min(r.partedAt, r.n)
	r.random = streamAfter(r.random, r.after.draws)
}

func (r *referee) judgeFirstGame() (ours turnState) {
	ours.board = r.addTiles(board{}, original.startTiles)
	if r.after.score != 0 {
		r.noteAgainst(ours, wrongPoints, pointsDiffer)
	}
	r.judgeNewTiles(board{}, ours)
	return ours
}

func (r *referee) judgeAnswerToWin() (ours turnState) {
	ours = r.before.turnState
	if r.after.turnState != ours {
		r.noteAgainst(ours, winEndsGame, "The answer to the win prompt changes the game")
	}
	return ours
}

func (r *referee) judgeNextGame() (ours turnState) {
	ours.score = r.before.score
	ours.board = r.addTiles(board{}, original.startTiles)
	r.c.markCompared(gameOverPart)
	if r.after.score != ours.score {
		r.noteAgainst(ours, wrongNextGame, "The next game starts with another score")
	}
	if countTiles(r.after.board) != original.startTiles {
		r.noteAgainst(ours, wrongNextGame, "The next game does not start with two tiles")
		return ours
	}
	r.judgeNewTiles(board{}, ours)
	return ours
}

// judgeKey judges a key of the main loop.
func (r *referee) judgeKey(meaning keyMeaning) (ours turnState) {
	moved := afterMove(r.before.turnState, meaning)
	ours = moved
	changed := moved.board != r.before.board
	if changed {
		ours.board = r.addTiles(moved.board, 1)
	}
	r.putOffNextGame(moved.board, ours)
	switch {
	case !movedTo(r.after, moved.board) && meaning == meansNothing:
		r.noteAgainst(ours, keyActsLater, "A key that does nothing at first changes the board")
	case startedAnew(r.after, moved.board) && r.isFirstWin(moved.board):
		r.noteAgainst(ours, winEndsGame, "The win starts a new game")
	case startedAnew(r.after, moved.board):
		r.noteAgainst(ours, wrongNextGame, "The next game starts without waiting for a key")
	case !movedTo(r.after, moved.board) && r.after.board == ours.board:
		r.getInStep() // the new tile happens to hide the wrong move, which makes it no example
	case !movedTo(r.after, moved.board):
		r.noteAgainst(ours, wrongMove, moveDiffers)
	default:
		if changed {
			r.c.markCompared(movesPart, pointsPart)
		}
		if changed && !r.c.unseedable {
			r.c.markCompared(newTilesPart)
		}
		if r.after.score != ours.score {
			r.noteAgainst(ours, wrongPoints, pointsDiffer)
		}
		r.judgeNewTiles(moved.board, ours)
	}
	return ours
}

// addTiles adds Go's new tiles to a board. If the copy cannot be seeded, its own will do.
func (r *referee) addTiles(b board, count int) board {
	theirs := r.after.board
	if r.c.unseedable && holdsTilesOf(theirs, b) && countTiles(theirs) == countTiles(b)+count {
		return theirs
	}
	return withNewTiles(b, count, &r.random)
}

// afterMove returns what Go makes of a key, before any new tile.
func afterMove(state turnState, meaning keyMeaning) turnState {
	if d, ok := meaning.direction(); ok {
		points, _ := state.board.move(d)
		state.score += points
	}
	return state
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

// judgeNewTiles judges what the copy added to a board, to which Go added the tiles in ours.
func (r *referee) judgeNewTiles(base board, ours turnState) {
	theirs := r.after.board
	switch {
	case theirs == ours.board || r.c.unseedable:
	case countTiles(theirs) < countTiles(ours.board):
		r.noteAgainst(ours, missingTile, "A new tile is missing")
	case countTiles(theirs) > countTiles(ours.board):
		r.noteAgainst(ours, extraTile, "There is a new tile too many")
	case theirs.sum() != ours.board.sum():
		r.noteAgainst(ours, wrongTileValue, "A new tile has another value")
	case r.drawsExplain(base):
		r.noteAgainst(ours, shiftedTile, "Other draws of random numbers put a new tile elsewhere")
	default:
		r.noteAgainst(ours, wrongTileCell, "A new tile is in another cell")
	}
}

// drawsExplain reports whether each new tile is in a cell that one of the turn's
// draws names. If so, the copy differs only in which of its draws it uses for cells.
func (r *referee) drawsExplain(base board) bool {
	var named [cells]bool
	random := streamAfter(r.random, r.before.draws)
	for range r.after.draws - r.before.draws {
		named[random.next()%cells] = true
	}
	for cell, tile := range r.after.board {
		if tile != base[cell] && !named[cell] {
			return false
		}
	}
	return true
}

func (r *referee) noteHalt() *finding {
	return r.note(copyHalts, "The C program "+r.run.halt, func() string {
		if r.n == 0 {
			return ""
		}
		return boardsDetail([]string{"Before"}, r.before.turnState)
	})
}

// judge returns a run's first finding of each kind.
func (c *comparison) judge(run copyRun) (found findings) {
	if !c.canReadBoard {
		found.add(c.judgeScreenAlone(run))
		return found
	}
	r := c.judgeRules(run)
	r.found.add(c.judgeScreen(run, r.views, r.partedAt))
	return r.found
}
