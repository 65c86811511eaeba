//go:build linux

// Judging a run's screen, frame by frame, and telling one change to it from another.

package main

import (
	"math"
	"regexp"
	"slices"
	"strings"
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

// judgeScreen returns a run's first frame with each change. Until the two
// games part, the right frames come from the real --compat.
func (c *comparison) judgeScreen(run copyRun, views []turnView, partedAt int) (found findings) {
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
		theirs := run.turns[n].printed
		for _, line := range wrongLinesOf(theirs, ours) {
			f := &finding{kind: wrongScreen, change: line.change, theirs: theirs, ours: ours}
			f.before = run.turns[max(0, n-1)].turnState
			if found.like(f) == nil {
				found.add(c.locate(f, run.trial, n, sameGame))
			}
		}
		if len(found) > 0 && !c.canReadBoard {
			break // the copy may be playing another game from here on
		}
	}
	return found
}

// judgeScreenAlone judges a copy whose board cannot be read, up to its first wrong frame.
func (c *comparison) judgeScreenAlone(run copyRun) findings {
	var views []turnView
	for _, turn := range run.turns {
		views = append(views, turnView{redraws: turn.printed != ""})
	}
	if found := c.judgeScreen(run, views, math.MaxInt); len(found) > 0 || run.halt == "" {
		return found
	}
	f := &finding{kind: copyHalts, what: "The C program " + run.halt}
	n := len(run.turns)
	if n == 0 || !run.turns[n-1].exits {
		return findings{c.locate(f, run.trial, n, true)}
	}
	f.kind = wrongScreen // an exit may be the copy's way to quit, which is no fault of its rules
	c.addMoveKey(c.locate(f, run.trial, n-1, true), nextKeyTells)
	return findings{f}
}

// Telling changes apart

// A screenChange is what wrong lines have in common if one edit is likely to be behind them.
// So two edits of one sort to the same line, or to the rows of tiles, may show as one.
type screenChange struct {
	place string // the port's line without what varies, so that all rows of tiles are one place
	how   lineChange
}

// A lineChange is how a line is wrong. Other findings have the zero value.
type lineChange int

const (
	addedText lineChange = iota + 1 // after its place
	missingLine
	missingFrame
	unseenBytes // such as NULs
	otherNumber
	otherText
)

type wrongLine struct {
	linePair
	change screenChange
}

// wrongLinesOf returns the lines in which two frames differ.
func wrongLinesOf(theirs, ours string) (wrong []wrongLine) {
	switch theirs {
	case ours:
		return nil
	case "":
		pair := linePair{"(no frame)", frameLines(ours)[0]}
		return []wrongLine{{pair, screenChange{how: missingFrame}}}
	}
	above := noLine
	for _, pair := range lineUp(frameLines(theirs), frameLines(ours)) {
		if pair.differs() {
			place, how := pair.ours, howLineDiffers(pair)
			if how == addedText {
				place = above
			}
			change := screenChange{strings.Map(dropVarying, place), how}
			wrong = append(wrong, wrongLine{pair, change})
		}
		if pair.ours != noLine {
			above = pair.ours
		}
	}
	return wrong
}

func dropVarying(r rune) rune {
	if strings.ContainsRune(decimalDigits+" \x00\r", r) {
		return -1
	}
	return r
}

var number = regexp.MustCompile(`\d+`)

func howLineDiffers(pair linePair) lineChange {
	switch {
	case pair.theirs == noLine:
		return missingLine
	case pair.ours == noLine || strings.HasSuffix(pair.theirs, pair.ours):
		return addedText
	case !pair.bare().differs():
		return unseenBytes
	}
	theirNumbers := number.FindAllString(pair.theirs, -1)
	for _, ours := range number.FindAllString(pair.ours, -1) {
		if !slices.Contains(theirNumbers, ours) {
			return otherNumber
		}
	}
	return otherText
}

// describeScreen puts a wrong frame into words, and adds its changes to those that the
// report has shown. The first frame is given whole, and of a later one only what is new.
func (f *finding) describeScreen(shown map[screenChange]bool) {
	isFirst := len(shown) == 0
	f.what = "The screen also differs"
	f.offBoard = lastBoard(f.theirs) == lastBoard(f.ours)
	for _, line := range wrongLinesOf(f.theirs, f.ours) {
		if !shown[line.change] {
			shown[line.change] = true
			f.detail += pairDetail(line.linePair)
			f.offBoard = f.offBoard || hiddenOnBoard(f.theirs, line.linePair)
		}
	}
	if isFirst {
		f.what = "The screen differs"
	}
	if isFirst && f.theirs != "" {
		f.detail = screenDetail(f.theirs, f.ours)
	}
}
