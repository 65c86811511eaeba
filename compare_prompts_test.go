//go:build linux

// Judging where a copy waits or exits: the prompts of the win and of game over.

package main

import "strings"

// A prompt is a wait for a key that is then eaten. Its value is the text that Go prints.
type prompt string

const (
	noPrompt   prompt = ""
	winPrompt  prompt = compatWin
	overPrompt prompt = compatOver
)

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

func (r *referee) isFirstWin(b board) bool {
	return r.largest < winningTile && b.largest() == winningTile
}

// duePrompt is the prompt that Go would show on the copy's board.
func (r *referee) duePrompt() prompt {
	switch {
	case r.isFirstWin(r.after.board):
		return winPrompt
	case r.after.board.dead():
		return overPrompt
	}
	return noPrompt
}

// shownPrompt is the prompt at which the copy waits. It is unknown if only the
// next turn could tell, and the run has ended.
func (r *referee) shownPrompt(due prompt) (shown prompt, known bool) {
	// The text comes first, as some copies read the answer with the main loop's getchar.
	printed := strings.ReplaceAll(r.after.printed, "\r", "")
	switch {
	case strings.HasSuffix(printed, compatWin):
		return winPrompt, true
	case strings.HasSuffix(printed, compatOver):
		return overPrompt, true
	case r.c.movePlaces[r.after.place]:
		return noPrompt, true
	case r.after.place == r.winPlace:
		return winPrompt, true
	case due != noPrompt:
		return due, true
	case r.n+1 == len(r.run.turns):
		return noPrompt, false
	}
	if next := r.run.turns[r.n+1]; next.board == r.after.board && !next.exits {
		return winPrompt, true
	}
	return overPrompt, true
}

// judgePrompt judges what the copy waits for at the end of the turn.
func (r *referee) judgePrompt(redraws bool) {
	if r.n == 0 && r.run.isPlanted() {
		r.views = append(r.views, turnView{unknown: true}) // the copy has yet to look at this board
		return
	}
	due := r.duePrompt()
	shown, known := r.shownPrompt(due)
	if !known {
		return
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
	if shown == winPrompt {
		r.winPlace = r.after.place
	}
	r.endTurn(shown, redraws)
}

// putOffNextGame is for a copy that resets its score or its board before it
// waits at game over. The reset is judged on the next turn, where Go makes it.
func (r *referee) putOffNextGame(moved board, ours turnState) {
	if r.c.movePlaces[r.after.place] {
		return
	}
	if r.after.score == 0 && r.before.score > 0 {
		r.after.score = ours.score
		r.guessed = true
	}
	if ours.board.dead() && startedAnew(r.after, moved) {
		r.after.board = ours.board
		r.guessed = true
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
		r.c.addMoveKey(r.noteHalt())
	}
	r.endTurn(due, r.after.printed != "")
}

// noteWait records that the two programs wait for different things on one board.
func (r *referee) noteWait(kind findingKind, what string) {
	detail := func() string { return boardsDetail([]string{"Board"}, r.after.turnState) }
	if f := r.note(kind, what, detail); f != nil {
		r.c.addMoveKey(f)
	}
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
