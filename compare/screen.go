//go:build linux

// Judging a run's screen, frame by frame.

package main

import (
	"math"
)

// A turnView is what a turn's frame has to show, by the copy's own rules.
type turnView struct {
	turnState
	unknown  bool // the copy's game at the time of the frame could not be read
	redraws  bool
	largest  int
	answered prompt // by the turn's key
	shown    prompt // at the end of the turn
}

// frame is what --compat would print if its game were the copy's.
func (v turnView) frame(onPTY bool) string {
	frame := compatClear
	if v.answered == winPrompt {
		frame = "" // the prompt has cleared the screen
	}
	if v.shown != winPrompt {
		frame += string(appendCompatFrame(nil, &game{board: v.board, score: v.score}, v.largest))
	}
	frame += string(v.shown)
	if onPTY {
		return asOnPTY(frame)
	}
	return frame
}

// judgeScreen returns a run's first wrong frame, if there is one. Until the two
// games part, the right frames come from the real --compat.
func (c *comparison) judgeScreen(run copyRun, views []turnView, partedAt int) *finding {
	var portOutput string
	if partedAt > 0 {
		portOutput = c.runPort(c.forPort(run.trial))
	}
	for n, view := range views {
		sameGame := n < partedAt
		var ours string
		switch {
		case sameGame && n == len(run.keys):
			ours = portOutput // all the rest, so that a frame too many is seen
		case view.unknown && !sameGame:
			continue
		case !view.redraws:
			ours = ""
		case sameGame:
			ours, portOutput = cutCompatFrame(portOutput)
		default:
			ours = view.frame(run.onPTY)
		}
		if theirs := run.turns[n].printed; theirs != ours {
			f := &finding{kind: wrongScreen, what: "The screen differs"}
			f.detail = screenDetail(theirs, ours)
			f.offBoard = lastBoard(theirs) == lastBoard(ours)
			for _, pair := range lineUp(frameLines(theirs), frameLines(ours)) {
				f.offBoard = f.offBoard || hiddenOnBoard(theirs, pair)
			}
			f.before = run.turns[max(0, n-1)].turnState
			return c.locate(f, run.trial, n, sameGame)
		}
	}
	return nil
}

// judgeScreenAlone judges a copy whose board cannot be read. Nothing after its
// first wrong frame counts, as it may be playing another game by then.
func (c *comparison) judgeScreenAlone(run copyRun) *finding {
	var views []turnView
	for _, turn := range run.turns {
		views = append(views, turnView{redraws: turn.printed != ""})
	}
	if f := c.judgeScreen(run, views, math.MaxInt); f != nil || run.halt == "" {
		return f
	}
	f := &finding{kind: copyHalts, what: "The C program " + run.halt}
	n := len(run.turns)
	if n == 0 || !run.turns[n-1].exits {
		return c.locate(f, run.trial, n, true)
	}
	f.kind = wrongScreen // an exit may be the copy's way to quit, which is no fault of its rules
	c.addMoveKey(c.locate(f, run.trial, n-1, true))
	return f
}
