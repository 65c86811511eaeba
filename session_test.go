package main

import (
	"io"
	"math/rand"
	"strings"
	"testing"
)

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

func testSession(s setup) *session {
	session := newSession(newGame(s), &options{text: &english, effort: 1})
	session.adviser.blocking, session.adviser.wake = true, func() {}
	return session
}

func (s *session) typeKeys(t testing.TB, input string) *session {
	t.Helper()
	var d decoder
	for _, c := range []byte(input) {
		check(t, s.press(d.feed(c)))
	}
	return s
}

func TestNewGameAsksFirst(t *testing.T) {
	for input, stays := range map[string]string{
		"ans": "j", "anq": "j", "anny": "j", "anxy": "j", "an\x1b[18~y": "j", "anss": "jk", "ay": "j", "a\x1b[200~ny\x1b[201~": "j",
		"any": "gone", "anＹ": "gone", "an\x0cy": "gone", "n": "gone",
	} {
		g := testSession(seed42).typeKeys(t, input).game
		if stays == "gone" && (g.seed == 42 || len(g.history) > 0) || stays != "gone" && !samePosition(g, played(seed42, stays)) {
			t.Errorf("%q leaves seed %d after %d moves", input, g.seed, len(g.history))
		}
	}
	if testSession(seed42).typeKeys(t, "an").press(ctrlC) != io.EOF {
		t.Error("Ctrl-C must quit at a question")
	}
}

func TestGameOverKeepsTheBoard(t *testing.T) {
	s := testSession(setup{rules: original, start: nearlyOver}).typeKeys(t, "d")
	last := s.game.board
	s.drawn()
	if v := s.typeKeys(t, "ddddwasd?p").view(); v.board != last || !v.over || !v.won || v.helped || v.speed > 0 {
		t.Errorf("got %+v", v)
	}
	if v := s.typeKeys(t, "u").view(); v.board != nearlyOver || v.over || v.won {
		t.Errorf("after undo: %+v", v)
	}
	if v := s.typeKeys(t, "dn").view(); v.score != 0 || v.board.sum() != 4 || v.best != 2048 {
		t.Errorf("after n: %+v", v)
	}
}

func TestWinIsShownAndEatsNoKey(t *testing.T) {
	start := setup{rules: original, start: board{1024, 1024}}
	s := testSession(start).typeKeys(t, "asd")
	if !s.view().won || s.game.board != played(start, "jkl").board {
		t.Errorf("keys that came together: %+v", s.view())
	}
	if s.drawn(); s.typeKeys(t, "w").view().won {
		t.Error("the message outstays the next move")
	}
}

func TestHintLastsUntilTheBoardChanges(t *testing.T) {
	s := testSession(seed42).typeKeys(t, "a?")
	if v := s.view(); v.hint == keyNone || !v.helped || v.board != played(seed42, "j").board {
		t.Errorf("got %+v", v)
	}
	if s.typeKeys(t, "s").view().hint != keyNone {
		t.Error("the hint is for another board")
	}
}

func TestAutoplay(t *testing.T) {
	s := testSession(seed42)
	if s.ranked = true; s.typeKeys(t, "p").auto || s.typeKeys(t, "x").auto || !s.typeKeys(t, "py").auto {
		t.Fatal("p must ask in a game that counts")
	}
	s.ranked = false
	s.typeKeys(t, "++++++")
	for range 50 {
		s.drawn()
		s.speed = s.topSpeed
		check(t, s.tick())
		check(t, s.tick()) // the frame is not out, so this must not move
	}
	if s.typeKeys(t, "a"); s.auto || len(s.game.history) != 50 || s.view().best != 0 {
		t.Errorf("after %d moves: %+v", len(s.game.history), s.view())
	}
	if s.typeKeys(t, strings.Repeat("u", 50)).game.board != newGame(seed42).board {
		t.Error("it cannot be undone")
	}
}

func TestReplayStepsBothWays(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	keys, s, at := playableKeys(seed42, r, "ijkluu", 60), testSession(seed42), 0
	s.film = &film{keys: []key(keys)}
	for _, c := range randomKeys(r, "aadddwsun?", 1000) {
		at = min(max(at+map[rune]int{'a': -1, 'd': 1}[c], 0), len(keys))
		if !samePosition(s.typeKeys(t, string(c)).game, played(seed42, keys[:at])) {
			t.Fatalf("wrong board at %d", at)
		}
	}
}
