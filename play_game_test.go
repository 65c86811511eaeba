package main

import (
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
