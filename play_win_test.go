//go:build linux

package main

import (
	"fmt"
	"testing"

	. "2048/internal/testkit"
)

// aboutToWin wins with a move to the left.
var aboutToWin = setup{rules: original, start: board{1024, 1024}}

// winningKeys win at once, and go on for thirty moves.
func winningKeys() string { return withSolverMoves(played(aboutToWin, "j"), 30) }

func TestTheWinStaysForTenMovesAfterAFrameHasShownIt(t *testing.T) {
	keys := winningKeys()
	for _, firstFrame := range []int{1, 15} { // keys that come together share a frame
		s := testSession(aboutToWin)
		after(t, s, keys[:firstFrame-1])
		for n := firstFrame; n <= len(keys); n++ {
			v := after(t, s, keys[n-1:n])
			s.drawn()
			WantEqual(t, "no key was eaten", v.board, played(aboutToWin, keys[:n]).board)
			what := fmt.Sprintf("the win at move %d, first drawn at %d", n, firstFrame)
			WantEqual(t, what, v.won, n <= firstFrame+10)
		}
	}
}

func TestAFrameThatHidesTheWinHasNotShownIt(t *testing.T) {
	keys := winningKeys()
	for _, hiding := range []string{"?", "n", "t"} {
		s := testSession(aboutToWin)
		s.fullScreen = true
		after(t, s, keys[:1]+hiding)
		s.drawn()
		v := after(t, s, "x"+keys[1:21])
		WantEqual(t, "the win twenty moves after "+hiding, v.won, true)
	}
}

func TestTheWinFollowsUndoAndResume(t *testing.T) {
	keys := winningKeys()
	WantEqual(t, "the win once undone", after(t, testSession(aboutToWin), "ju").won, false)
	for moves, want := range map[int]bool{1: true, 11: true, 12: false} {
		s := testSession(aboutToWin)
		*s.game = *played(aboutToWin, keys[:moves])
		WantEqual(t, fmt.Sprint("the win on resuming at move ", moves), s.view().won, want)
	}
}
