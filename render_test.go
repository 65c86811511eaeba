package main

import (
	"errors"
	"math"
	"math/rand"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var displays = []display{{256, true}, {256, false}, {8, true}, {8, false}, {}}

// crowded has sixteen different tiles.
var crowded = board{131072, 65536, 32768, 16384, 1024, 2048, 4096, 8192, 512, 256, 128, 64, 4, 8, 16, 32}

func testScreen(d display, text *language, diff bool, columns, rows int) *screen {
	s := newScreen(&options{display: d, text: text, diff: diff}, true)
	s.resize(columns, rows)
	return s
}

func shown(t *testing.T, s *screen, v view) *emulator {
	t.Helper()
	e := newEmulator(s.columns, s.lines)
	e.erasesInColor = s.erasesInColor
	if e.feed(s.frame(v)); e.complaints != nil || strings.Contains(e.text(), "#") {
		t.Fatalf("at %dx%d: %v\n%s", s.columns, s.lines, e.complaints, e.text())
	}
	return e
}

// randomViews follows random play, with every kind of status on the way.
func randomViews(seed int64, n int, statuses bool) (views []view) {
	r := rand.New(rand.NewSource(seed))
	s := newSession(newGame(setup{rules: original, seed: uint32(seed)}), &options{})
	for len(views) < n {
		if s.game.board.dead() {
			s.game, s.best = newGame(setup{rules: original, seed: r.Uint32()}), max(s.best, s.game.score)
		} else if !s.game.move(direction(r.Intn(4))) {
			continue
		}
		v := s.view()
		if statuses {
			v.won, v.over, v.helped, v.speed = r.Intn(6) == 0, r.Intn(6) == 0, r.Intn(2) == 0, r.Intn(2)
			v.asking, v.hint = []key{0, 0, 0, keyNew, keyAuto}[r.Intn(5)], key(r.Intn(2))*direction(r.Intn(4)).key()
			v.notice = strings.Repeat("a 文件 é", r.Intn(3)*r.Intn(20))
			if r.Intn(9) == 0 {
				v.board, v.saveErr = crowded, errors.New("full")
			}
		}
		views = append(views, v)
	}
	return views
}

func TestDiffEndsUpAsAFullRedraw(t *testing.T) {
	for i, size := range [][2]int{{80, 24}, {20, 8}, {21, 9}, {37, 13}, {37, 21}, {34, 30}, {131, 61}, {15, 5}, {1, 1}} {
		for _, d := range displays {
			for _, text := range []*language{&english, &chinese} {
				full, diff := testScreen(d, text, false, size[0], size[1]), testScreen(d, text, true, size[0], size[1])
				got := shown(t, diff, view{})
				for _, v := range randomViews(int64(i), 40, true) {
					got.feed(diff.frame(v))
					if want := shown(t, full, v); !reflect.DeepEqual(got.cells, want.cells) || got.complaints != nil {
						t.Fatalf("%v, %+v: %v\n%s\nwant\n%s", size, d, got.complaints, got.text(), want.text())
					}
				}
			}
		}
	}
}

func TestEverySizeShowsTheGameOrTheRoomNeeded(t *testing.T) {
	v := view{board: crowded, newest: 12, score: 3900000, points: 65536, best: 3900001, won: true, over: true}
	for columns := 9; columns <= 42; columns++ {
		for rows := 1; rows <= 25; rows++ {
			for _, d := range []display{{256, true}, {}} {
				text := shown(t, testScreen(d, &english, false, columns, rows), v).text()
				if columns < 20 || rows < 8 {
					wantText(t, text, "Need 20x8")
					continue
				}
				wantText(t, strings.Replace(text, "128k", "131072", 1), "131072", "8192", "[4]", "You win", "Game over", "u undo", "q quit", "3900001", "3900000 +65536")
			}
		}
	}
}

func TestColumnsStayStraight(t *testing.T) {
	text := shown(t, testScreen(display{}, &english, false, 80, 24), view{board: crowded}).text()
	for _, line := range strings.Split(text, "\n")[2:19] {
		for x := 22; x <= 58; x += 9 {
			if line[x] != '|' && line[x] != '+' {
				t.Fatalf("column %d is bent:\n%s", x, text)
			}
		}
	}
}

func TestEqualNeighboursAreTwoTiles(t *testing.T) {
	for _, d := range displays[:4] {
		e := shown(t, testScreen(d, &english, false, 80, 24), view{board: board{8, 8, 0, 0, 8}, newest: -1})
		color := e.cells[3][23].bg
		if color == "" || e.cells[3][32].bg != color || e.cells[7][29].bg != color || e.cells[3][30].bg != "" || e.cells[6][23].bg != "" {
			t.Errorf("%+v: no solid tiles with gaps between", d)
		}
	}
}

// Contrast is as WCAG defines it.
func TestEachTileHasItsOwnReadableColor(t *testing.T) {
	seen := map[int]bool{}
	for _, color := range tileColors[1:] {
		levels := []float64{0, 95, 135, 175, 215, 255}
		rgb := [3]float64{levels[(color-16)/36%6], levels[(color-16)/6%6], levels[(color-16)%6]}
		luminance := 0.0
		for i, share := range []float64{0.2126, 0.7152, 0.0722} {
			if color >= 232 {
				rgb[i] = float64(8 + 10*(color-232))
			}
			luminance += share * math.Pow((rgb[i]/255+0.055)/1.055, 2.4)
		}
		if seen[color] || (luminance+0.05)/0.05 < 4.5 {
			t.Errorf("colour %d repeats or is too dark for black digits", color)
		}
		seen[color] = true
	}
	if largestPossible := 16 * 131072; len(tileColors) != rank(largestPossible)+1 {
		t.Errorf("%d colours", len(tileColors))
	}
}

func TestColorsKeepToTheDisplay(t *testing.T) {
	for d, tooMuch := range map[display]string{{8, true}: `[34]8;5;`, {}: `\[[0-9;]+m`} {
		if frame := testScreen(d, &english, false, 80, 24).frame(view{board: crowded}); regexp.MustCompile(tooMuch).Match(frame) {
			t.Errorf("%+v: %q", d, frame)
		}
	}
}

func TestMostOfTheBoardStaysUpDuringAFrame(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {20, 8}} {
		s, v := testScreen(displays[0], &english, false, size[0], size[1]), view{board: crowded, newest: -1}
		e := shown(t, s, v)
		whole := len(strings.Fields(e.text()))
		for _, c := range s.frame(v) {
			if e.feed([]byte{c}); len(strings.Fields(e.text())) < whole/2 {
				t.Fatalf("half blank:\n%s", e.text())
			}
		}
	}
}

func TestMessagesAreWholeOnTheSmallestScreen(t *testing.T) {
	for want, v := range map[string]view{
		"Autoplay? y/n Scoring stops here.":        {asking: keyAuto},
		"Game not being saved u undo n new q quit": {saveErr: errNoHome},
		"Hint: left Game not being saved":          {saveErr: errNoHome, hint: keyLeft},
		"Best 0 Score 8388612 .":                   {score: 8388612, points: 2097152},
	} {
		wantText(t, strings.Join(strings.Fields(shown(t, testScreen(display{}, &english, false, 20, 8), v).text()), " "), want)
	}
}

func TestDiffKeepsToItsByteBudget(t *testing.T) {
	views := randomViews(1, 2000, false)
	for d, budget := range map[display]int{{256, true}: 290, {8, true}: 290, {}: 70} {
		s, total := testScreen(d, &english, true, 80, 24), 0
		for _, v := range views {
			total += len(s.frame(v))
		}
		if total > budget*len(views) {
			t.Errorf("%+v: %d bytes a move", d, total/len(views))
		}
	}
}

func TestAFrameFitsOnePacket(t *testing.T) {
	worst := view{board: crowded, newest: 12, rules: "standard", helped: true, score: 3900000, points: 65536, best: 3900000,
		hint: keyLeft, saveErr: fileError{"standard.game", errors.New("no space left on device")}}
	for _, d := range displays {
		for _, text := range []*language{&english, &chinese} {
			s := testScreen(d, text, false, 80, 24)
			for _, v := range append(randomViews(1, 300, false), worst) {
				if n := len(s.frame(v)); n > 1400 {
					t.Fatalf("%+v: %d bytes for %v", d, n, v.board)
				}
			}
		}
	}
}

func TestDrawingDoesNotAllocate(t *testing.T) {
	for _, diff := range []bool{false, true} {
		s, views, i := testScreen(displays[0], &chinese, diff, 80, 24), randomViews(1, 200, false), 0
		if n := testing.AllocsPerRun(199, func() { s.frame(views[i]); i++ }); n > 0 {
			t.Errorf("%v allocations a frame", n)
		}
	}
}

func TestChineseLinesUp(t *testing.T) {
	v := view{board: crowded, rules: "original", score: 12, best: 3456, won: true, over: true}
	e := shown(t, testScreen(displays[0], &chinese, false, 80, 24), v)
	if wantText(t, e.text(), "得分 12", "最高 3456", "你赢了", "游戏结束"); e.cells[1][56].char != '6' {
		t.Errorf("the best score does not end at the board's edge:\n%s", e.text())
	}
	wantText(t, shown(t, testScreen(display{}, &chinese, false, 20, 8), v).text(), "你赢了！ 游戏结束", "q退出")
}

func TestOutsideTextCarriesNoControlCodes(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b\x9b\u202e文"
	if got := printable(hostile); got != `a\x1b]0;x\x07\xc2\x9b\x9b\xe2\x80\xae文` {
		t.Errorf("got %s", got)
	}
	shown(t, testScreen(displays[0], &english, false, 80, 24), view{notice: hostile, saveErr: errors.New(hostile)})
}

// BenchmarkFrame gives the time and bytes of a frame of random play, at 80x24.
func BenchmarkFrame(b *testing.B) {
	views := randomViews(1, 10000, false)
	for _, diff := range []bool{false, true} {
		for _, d := range displays {
			b.Run("diff="+strconv.FormatBool(diff)+"/colors="+decimal(d.colors)+"/bce="+strconv.FormatBool(d.erasesInColor), func(b *testing.B) {
				s, total := testScreen(d, &english, diff, 80, 24), 0
				for i := range b.N {
					total += len(s.frame(views[i%len(views)]))
				}
				b.ReportMetric(float64(total)/float64(b.N), "bytes/frame")
			})
		}
	}
}
