// Tests of what each key does in a game and in a replay.

package main

import (
	"fmt"
	"math/rand"
	"strconv"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

func testSession(start setup) *session {
	g := newGame(start)
	return &session{
		playback: playback{game: g, speed: defaultSpeed},
		store:    &store{game: g},
		words:    &english,
		adviser:  adviser{effort: 1, blocking: true, wake: func() {}},
	}
}

// after types keys, and returns the view that they lead to.
func after(t testing.TB, a activity, input string) view {
	t.Helper()
	var d decoder
	for _, c := range []byte(input) {
		if k := d.feed(c); k != keyNone && k != keyAnswer {
			Check(t, a.press(k))
		}
	}
	return a.view()
}

func TestNewGameAsksFirst(t *testing.T) {
	for input, moves := range map[string]string{
		"ans":                   "j",
		"anq":                   "j",
		"anny":                  "j",
		"anxy":                  "j",
		"an\x1b[18~y":           "j",
		"anss":                  "jk",
		"ay":                    "j",
		"a\x1b[200~ny\x1b[201~": "j",
	} {
		got := after(t, testSession(seed42), input).board
		WantEqual(t, "the board after "+strconv.Quote(input), got, played(seed42, moves).board)
	}
	for _, input := range []string{"any", "anＹ", "an\x0cy", "n"} {
		s := testSession(seed42)
		after(t, s, input)
		isNew := s.game.seed != 42 && len(s.game.history) == 0
		WantEqual(t, "a new game after "+strconv.Quote(input), isNew, true)
	}
}

func TestGameOverKeepsTheBoard(t *testing.T) {
	s := testSession(setup{rules: original, start: nearlyOver})
	ended := after(t, s, "d")
	WantEqual(t, "the status", ended.status(), statusOver)
	WantEqual(t, "after more keys", after(t, s, "ddddwasd?p"), ended)
	undone := view{board: nearlyOver, rules: "original", best: 2048}
	WantEqual(t, "after undo", after(t, s, "u"), undone)
	fresh := after(t, s, "dn")
	WantEqual(t, "the score after n", fresh.score, 0)
	WantEqual(t, "the tiles after n", fresh.board.sum(), 2+2)
	WantEqual(t, "the best after n", fresh.best, 2048)
}

func TestALowerGameDoesNotLowerTheBest(t *testing.T) {
	s := testSession(aboutToWin)
	WantEqual(t, "the best after one game", after(t, s, "jny").best, 2048)
	s.game.reset(seed42)
	WantEqual(t, "the next game's score", after(t, s, "j").score, 4)
	WantEqual(t, "the best after that game", after(t, s, "ny").best, 2048)
}

func TestHintLastsUntilTheBoardChanges(t *testing.T) {
	s := testSession(setup{rules: original, start: onlyUp})
	want := view{board: onlyUp, rules: "original", hint: keyUp}
	WantEqual(t, "after keys that move nothing", after(t, s, "?+s"), want)
	WantEqual(t, "the hint after a move", after(t, s, "w").hint, keyNone)
}

func TestAutoplay(t *testing.T) {
	const moves = 50
	s := testSession(seed42)
	after(t, s, "p++++++x")
	WantEqual(t, "a move is due at top speed", s.untilTick(false) <= 0, true)
	for range moves {
		Check(t, s.tick())
	}
	v := after(t, s, "a")
	WantEqual(t, "the speed after a move key", v.speed, 0)
	WantEqual(t, "the moves", len(s.game.history), moves)
	WantEqual(t, "the best, which is not the solver's", v.best, 0)
	v = after(t, s, strings.Repeat("u", moves))
	WantEqual(t, "the board after undoing it all", v.board, newGame(seed42).board)
}

func TestAutoplayKeepsToTheDefaultSpeedWhileBlind(t *testing.T) {
	p := playback{running: true, speed: maxSpeed, lastMove: time.Now().Add(time.Hour)}
	const defaultPause = 120 * time.Millisecond
	extra := p.untilTick(true) - p.untilTick(false)
	WantEqual(t, "the extra pause", extra.Round(defaultPause), defaultPause)
}

func TestANewGameForgetsTheHint(t *testing.T) {
	s := testSession(setup{rules: original, start: onlyUp})
	WantEqual(t, "the hint", after(t, s, "?").hint, keyUp)
	WantEqual(t, "the hint after n", after(t, s, "n").hint, keyNone)
	WantEqual(t, "the advice after n", s.adviser.advice(), keyNone)
}

func TestTheScoresStopAutoplay(t *testing.T) {
	s := testSession(seed42)
	s.fullScreen = true
	WantEqual(t, "the speed after p", after(t, s, "p").speed, defaultSpeed)
	WantEqual(t, "the speed after t", after(t, s, "t").speed, 0)
}

func TestEscStopsAutoplay(t *testing.T) {
	s := testSession(seed42)
	WantEqual(t, "the speed after p", after(t, s, "p").speed, defaultSpeed)
	Check(t, s.press(keyEscape))
	WantEqual(t, "the speed after Esc", s.view().speed, 0)
}

func TestInPlainFramesTLeavesAutoplayAlone(t *testing.T) {
	WantEqual(t, "the speed", after(t, testSession(seed42), "pt").speed, defaultSpeed)
}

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

func TestATroubleThatLastsIsToldOnceAndAgainIfItComesBack(t *testing.T) {
	var n notice
	full := []string{"full"}
	n.post(&records{troubles: full})
	for range noticeLife {
		WantEqual(t, "the notice", n.text, "full")
		n.countKey()
		n.post(&records{troubles: full})
	}
	WantEqual(t, "the notice after its time", n.text, "")
	n.post(&records{})
	n.post(&records{troubles: full})
	WantEqual(t, "the notice when the trouble is back", n.text, "full")
}

func TestReplayStepsAndJumps(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	keys := playableKeys(seed42, r, "ijkluu", 60)
	film := &replay{keys: []key(keys), playback: playback{game: newGame(seed42)}}
	steps := map[rune]int{'a': -1, 'd': 1, 'w': -len(keys), 's': len(keys)}
	at := 0
	for _, c := range RandomKeys(r, "aaaaaddddddwsun?t", 1000) {
		at = min(max(at+steps[c], 0), len(keys))
		v, want := after(t, film, string(c)), played(seed42, keys[:at])
		if v.board != want.board || v.marks != marksOf(want) || v.replayed != at {
			t.Fatalf("after %c: got %+v, want %v at key %d", c, v, want.board, at)
		}
	}
}

func TestPPlaysAndPausesAReplayUntilItsEnd(t *testing.T) {
	film := &replay{keys: []key("jk"), playback: playback{game: newGame(seed42), speed: 3}}
	WantEqual(t, "the speed after p", after(t, film, "p").speed, 3)
	WantEqual(t, "the speed after another", after(t, film, "p").speed, 0)
	WantEqual(t, "the speed after p at the end", after(t, film, "sp").speed, 0)
}
