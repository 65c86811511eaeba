package main

import (
	"errors"
	"fmt"
	"math/rand"
	"strings"
	"testing"
)

var displays = []display{{256, true}, {256, false}, {8, true}, {8, false}, {}}

// crowded has sixteen different tiles.
var crowded = board{131072, 65536, 32768, 16384, 1024, 2048, 4096, 8192, 512, 256, 128, 64, 4, 8, 16, 32}

func testScreen(d display, text *language, columns, rows int) *screen {
	s := newScreen(text, d, true, false)
	s.resize(columns, rows)
	return s
}

// shown draws a full frame on a fresh terminal.
func shown(t *testing.T, s *screen, v view) *emulator {
	t.Helper()
	e := newEmulator(s.windowWidth, s.windowHeight)
	e.erasesInColor = s.erasesInColor
	e.feed(s.frame(v, false))
	if e.complaints != nil || strings.Contains(e.text(), "#") {
		t.Fatalf("at %dx%d: %v\n%s", s.windowWidth, s.windowHeight, e.complaints, e.text())
	}
	return e
}

// randomViews follows random play, with every kind of status on the way.
func randomViews(seed int64, n int, statuses bool) (views []view) {
	r := rand.New(rand.NewSource(seed))
	s, best := playback{game: newGame(setup{rules: original, seed: uint32(seed)})}, 0
	for len(views) < n {
		if s.game.board.dead() {
			s.game, best = newGame(setup{rules: original, seed: r.Uint32()}), max(best, s.game.score)
		} else if !s.game.move(direction(r.Intn(4))) {
			continue
		}
		v := s.view()
		v.best = max(best, v.score)
		if statuses {
			v.won, v.over, v.helped, v.speed = r.Intn(6) == 0, r.Intn(6) == 0, r.Intn(2) == 0, r.Intn(2)
			v.asking, v.hint = []key{0, 0, 0, keyNew, keyAuto}[r.Intn(5)], key(r.Intn(2))*direction(r.Intn(4)).key()
			v.unsaved = r.Intn(2) == 0
			v.notice = strings.Repeat("a 文件 é", r.Intn(3)*r.Intn(20))
			if r.Intn(9) == 0 {
				v.board, v.saveErr = crowded, errors.New("full")
			}
		}
		views = append(views, v)
	}
	return views
}

func TestEverySizeShowsTheGameOrTheRoomNeeded(t *testing.T) {
	ended := view{board: crowded, marks: [cells]mark{12: markNew}, score: 3900000, points: 65536, best: 3900001, won: true, over: true, helped: true}
	for columns := 9; columns <= 42; columns++ {
		for rows := 1; rows <= 25; rows++ {
			for _, d := range []display{{256, true}, {}} {
				s := testScreen(d, &english, columns, rows)
				text := shown(t, s, ended).text()
				if columns < 20 || rows < 8 {
					wantText(t, text, "Need 20x8")
					continue
				}
				largest := "131072"
				if columns < 27 {
					largest = "128k"
				}
				wantText(t, text, largest, "8192", "[4]", "Game over", "u undo", "q quit", "3900001", "3900000 +65536", "helped")
				wantText(t, shown(t, s, view{}).text(), "? hint")
				wantText(t, shown(t, s, view{score: 9000, points: 16, helped: true, unsaved: true}).text(), "Score 9000", "helped", "not saved")
				wantText(t, shown(t, s, view{score: 20512, best: 20512, unsaved: true}).text(), "Best 20512", "not saved")
				s = testScreen(d, &chinese, columns, rows)
				wantText(t, shown(t, s, view{helped: true, unsaved: true}).text(), "已求助", "未保存")
			}
		}
	}
}

func TestTilesLieOnAPanelWhereThereAreColorsForOne(t *testing.T) {
	const eight, panel, empty = "48;5;215", "48;5;236", "48;5;238"
	for _, d := range displays[:4] {
		e := shown(t, testScreen(d, &english, 80, 24), view{board: board{8, 8, 0, 0, 8}})
		for _, spot := range []struct {
			name           string
			x, y           int
			with256, with8 string
		}{
			{"the first 8", 23, 3, eight, "43"},
			{"the 8 beside it", 32, 3, eight, "43"},
			{"the 8 below it", 29, 7, eight, "43"},
			{"the gap beside it", 30, 3, panel, ""},
			{"the gap below it", 23, 6, panel, ""},
			{"an empty cell", 44, 4, empty, ""},
			{"the top left corner", 21, 2, panel, ""},
			{"the bottom right corner", 58, 18, panel, ""},
			{"left of the board", 20, 2, "", ""},
			{"right of the board", 59, 18, "", ""},
		} {
			want := map[int]string{256: spot.with256, 8: spot.with8}[d.colors]
			wantEqual(t, fmt.Sprintf("%+v: %s", d, spot.name), e.cells[spot.y][spot.x].bg, want)
		}
	}
}

func TestEmptyCellsHaveDotsOnlyWhereRowsTouch(t *testing.T) {
	apart := shown(t, testScreen(displays[0], &english, 40, 15), view{})
	wantEqual(t, "dots at 40x15", strings.Count(apart.text(), "."), 0)
	touching := shown(t, testScreen(displays[0], &english, 20, 8), view{})
	wantEqual(t, "dots at 20x8", strings.Count(touching.text(), "."), cells)
	wantEqual(t, "a dot", touching.cells[2][2], glyph{char: '.', fg: "38;5;250", bg: "48;5;238"})
}

func TestMessagesAreWholeOnTheSmallestScreen(t *testing.T) {
	for want, v := range map[string]view{
		"Autoplay? y/n Scoring stops here.":        {asking: keyAuto},
		"Game not being saved u undo n new q quit": {saveErr: errNotOurs},
		"Hint: left Game not being saved":          {saveErr: errNotOurs, hint: keyLeft},
		"Best 0 Score 8388612 .":                   {score: 8388612, points: 2097152},
	} {
		wantText(t, strings.Join(strings.Fields(shown(t, testScreen(display{}, &english, 20, 8), v).text()), " "), want)
	}
}

func TestChineseLinesUp(t *testing.T) {
	v := view{board: crowded, rules: "original", score: 12, best: 3456, won: true, over: true}
	e := shown(t, testScreen(displays[0], &chinese, 80, 24), v)
	wantText(t, e.text(), "得分 12", "最高 3456", "游戏结束")
	wantEqual(t, "the best score's last digit, at the board's edge", e.cells[1][58].char, '6')
	wantText(t, shown(t, testScreen(display{}, &chinese, 20, 8), v).text(), "游戏结束", "q退出")
}

func TestOutsideTextShowsItsLettersAndNoControlCodes(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b\x9b\u202e文"
	wantEqual(t, "printable", printable(hostile), `a\x1b]0;x\x07\xc2\x9b\x9b\xe2\x80\xae文`)
	s := testScreen(displays[0], &english, 80, 24)
	wantText(t, shown(t, s, view{notice: hostile, saveErr: errors.New(hostile)}).text(), "a?]0;x????文", printable(hostile))
	wantText(t, shown(t, s, view{notice: "Jörg ёж Việt 한😀"}).text(), "Jörg ёж Việt ??")
}
