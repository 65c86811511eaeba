package main

import (
	"bytes"
	"math/rand"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

var displays = []display{{256, true}, {256, false}, {8, true}, {8, false}, {}}

// crowded has sixteen different tiles.
var crowded = board{
	131072, 65536, 32768, 16384,
	1024, 2048, 4096, 8192,
	512, 256, 128, 64,
	4, 8, 16, 32,
}

func testScreen(d display, words *language, columns, rows int) *screen {
	s := newScreen(words, d, true, false)
	s.resize(columns, rows)
	return s
}

// shown draws a full frame on a fresh terminal.
func shown(t *testing.T, s *screen, v view) *Emulator {
	t.Helper()
	e := NewEmulator(s.windowWidth, s.windowHeight)
	e.ErasesInColor = s.erasesInColor
	frame := s.frame(v, false)
	e.Feed(frame)
	oldTextLeft := strings.Count(e.Text(), "#") > bytes.Count(frame, []byte("#"))
	if e.Complaints != nil || oldTextLeft {
		t.Fatalf("at %dx%d: %v\n%s", s.windowWidth, s.windowHeight, e.Complaints, e.Text())
	}
	return e
}

// randomViews follows random play.
func randomViews(seed int64, n int) (views []view) {
	r := rand.New(rand.NewSource(seed))
	p, best := playback{game: newGame(setup{rules: original, seed: uint32(seed)})}, 0
	for len(views) < n {
		if p.game.board.dead() {
			p.game.reset(setup{rules: original, seed: r.Uint32()})
		} else if !p.game.move(direction(r.Intn(4))) {
			continue
		}
		v := p.view()
		best = max(best, v.score)
		v.best = best
		views = append(views, v)
	}
	return views
}

// eventfulViews are randomViews with every kind of status and remark on the way.
func eventfulViews(seed int64, n int) []view {
	r, views := rand.New(rand.NewSource(seed)), randomViews(seed, n)
	oneIn := func(n int) bool { return r.Intn(n) == 0 }
	for i := range views {
		v := &views[i]
		v.won, v.over = oneIn(4), oneIn(6)
		v.helped, v.unsaved, v.newBest = oneIn(2), oneIn(2), oneIn(2)
		v.speed = r.Intn(2)
		v.asking = []key{keyNone, keyNone, keyNone, keyNew, keyAuto}[r.Intn(5)]
		if oneIn(2) {
			v.hint = direction(r.Intn(4)).key()
		}
		if oneIn(2) {
			v.notice = strings.Repeat("a 文件 é", r.Intn(40))
		}
		if oneIn(9) {
			v.board = crowded
		}
	}
	return views
}

// fullSheet has the longest rows that a game makes, and the present game last.
func fullSheet() *scoreSheet {
	sheet := &scoreSheet{present: keptScores}
	e := entry{original, result{3900000, 131072, 130000, 10000}, "2026-12-25", 4294967295}
	for place := 1; place <= keptScores; place++ {
		sheet.rows = append(sheet.rows, sheetRow(decimal(place), e.fields()))
	}
	e.score = 1234
	sheet.rows = append(sheet.rows, sheetRow("-", e.fields()))
	return sheet
}

// wordsOn is the text of a screen, without its layout.
func wordsOn(e *Emulator) string { return strings.Join(strings.Fields(e.Text()), " ") }
