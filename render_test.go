// Tests of the screen: what it shows, and the bytes that paint it.

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

// Each kind of display goes by a terminal that has it.
var (
	onXterm     = display{colors: 256, erasesInColor: true}
	onUnknown   = display{colors: 256}
	onTmux      = display{colors: 256, erasesInColor: true, multiplexed: true}
	onGNUScreen = display{colors: 256, multiplexed: true}
	onConsole   = display{colors: 8, erasesInColor: true}
	onANSI      = display{colors: 8}

	displays = []display{onXterm, onUnknown, onTmux, onGNUScreen, onConsole, onANSI, {}}
)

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
		v.autoplayed, v.unsaved, v.newBest = oneIn(2), oneIn(2), oneIn(2)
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
	longest := result{3900000, 131072, 130000, 10000}
	e := entry{rules: original, result: longest, date: "2026-12-25", seed: 4294967295}
	for place := 1; place <= keptScores; place++ {
		sheet.rows = append(sheet.rows, sheetRow(decimal(place), e.fields()))
	}
	e.score = 1234
	sheet.rows = append(sheet.rows, sheetRow("-", e.fields()))
	return sheet
}

// wordsOn is the text of a screen, without its layout.
func wordsOn(e *Emulator) string { return strings.Join(strings.Fields(e.Text()), " ") }

func TestEverySizeShowsAllThatMatters(t *testing.T) {
	ended := view{board: crowded, over: true, autoplayed: true}
	ended.score, ended.points, ended.best = 3900000, 65536, 3900001
	ended.marks[12], ended.marks[14] = markNew, markMerged
	placed := view{over: true, placing: placing{10, 123456}}
	wonAtTheEnd := view{won: true, over: true, placing: placing{10, 123456}}
	record := view{score: 20512, best: 20512, newBest: true, autoplayed: true}
	cases := []struct {
		words *language
		view  view
		want  []string
	}{
		{&english, ended, []string{"8192", "[4]", "+16", "Game over", "q quit", "3900001", "3900000 +65536"}},
		{&english, view{}, []string{"u undo", "n new", "q quit", "? hint", "p auto", " t "}},
		{&english, wonAtTheEnd, []string{"You win!", "Game over", "q quit"}},
		{&chinese, wonAtTheEnd, []string{"你赢了", "游戏结束", "退出"}},
		{&english, view{won: true}, []string{"You win!", "q quit"}},
		{&english, view{score: 9000, autoplayed: true, unsaved: true}, []string{"Score 9000", "not saved"}},
		{&english, view{score: 20512, best: 20512, unsaved: true}, []string{"Best 20512", "not saved"}},
		{&english, record, []string{"Score 20512", "New best 20512"}},
		{&english, placed, []string{"Game over", "#10 ", "123456", "q quit"}},
		{&english, view{scores: fullSheet()}, []string{"Score", "3900000", ">", "1234", "back", "q quit"}},
		{&chinese, view{won: true, autoplayed: true, unsaved: true}, []string{"你赢了", "未保存", "退出"}},
		{&chinese, record, []string{"得分 20512", "新纪录 20512", "排行"}},
		{&chinese, placed, []string{"游戏结束", "10", "123456", "退出"}},
		{&chinese, view{scores: fullSheet()}, []string{"3900000", ">", "1234", "返回", "退出"}},
	}
	for columns := minColumns; columns <= 41; columns++ {
		for rows := minRows; rows <= 24; rows++ {
			d := displays[(columns+rows)%len(displays)]
			for _, c := range cases {
				s := testScreen(d, c.words, columns, rows)
				text := shown(t, s, c.view).Text()
				WantText(t, text, c.want...)
				if c.view.autoplayed { // in the header, as the keys have the word too
					header := strings.Join(strings.Split(text, "\n")[:headerRows], "\n")
					WantText(t, header, map[string]string{"en": "auto", "zh": "自动"}[c.words.code])
				}
			}
		}
	}
}

func TestTheHeaderSaysThatAutoplayDoesNotScore(t *testing.T) {
	v := view{rules: "original", score: 56604, best: 2652, newBest: true, autoplayed: true}
	unsaved := v
	unsaved.unsaved = true
	for _, d := range displays {
		WantText(t, shown(t, testScreen(d, &english, 37, 22), v).Text(), "original, autoplay not scored")
		WantText(t, shown(t, testScreen(d, &english, 37, 22), unsaved).Text(), "autoplay not scored, not saved")
		WantText(t, shown(t, testScreen(d, &chinese, 37, 22), v).Text(), "original，自动不计分")
	}
}

func TestASmallerWindowSaysWhatIsNeeded(t *testing.T) {
	for _, size := range [][2]int{{19, 24}, {80, 7}, {9, 1}} {
		s := testScreen(onXterm, &english, size[0], size[1])
		WantText(t, shown(t, s, view{}).Text(), "Need 20x8")
	}
}

func TestANumberComesBeforeItsMark(t *testing.T) {
	v := view{board: board{131072, 2048, 128}}
	v.marks = [cells]mark{markMerged, markMerged, markMerged}
	for columns, want := range map[int]string{
		20: "128k 2048 +128",
		26: "+128k +2048 +128",
		27: "131072 +2048 +128",
		80: "+131072 +2048 +128",
	} {
		WantText(t, wordsOn(shown(t, testScreen(onXterm, &english, columns, 8), v)), want)
	}
}

func TestEmptyCellsHaveDotsOnlyWhereRowsTouch(t *testing.T) {
	apart := shown(t, testScreen(onXterm, &english, 40, 15), view{})
	WantEqual(t, "dots at 40x15", strings.Count(apart.Text(), "."), 0)
	touching := shown(t, testScreen(onXterm, &english, 20, 8), view{})
	WantEqual(t, "dots at 20x8", strings.Count(touching.Text(), "."), cells)
	WantEqual(t, "a dot", touching.Cells[2][2], Glyph{Char: '.', FG: "38;5;250", BG: "48;5;238"})
}

func TestMessagesAreWholeOnTheSmallestScreen(t *testing.T) {
	for want, v := range map[string]view{
		"Autoplay? y/n Scoring stops here.":        {asking: keyAuto},
		"Game not being saved u undo n new q quit": {saveErr: errNotOurs},
		"Hint: left Game not being saved":          {saveErr: errNotOurs, hint: keyLeft},
		"Best 0 Score 8388612 .":                   {score: 8388612, points: 2097152},
	} {
		WantText(t, wordsOn(shown(t, testScreen(display{}, &english, 20, 8), v)), want)
	}
}

func TestChineseLinesUp(t *testing.T) {
	v := view{board: crowded, rules: "original", score: 12, best: 3456, won: true, over: true}
	e := shown(t, testScreen(onXterm, &chinese, 80, 24), v)
	WantText(t, e.Text(), "得分 12", "最高 3456", "游戏结束")
	WantEqual(t, "the best score's last digit, at the board's edge", e.Cells[1][58].Char, '6')
	WantText(t, shown(t, testScreen(display{}, &chinese, 20, 8), v).Text(), "游戏结束", "q退出")
}

func TestOutsideTextShowsItsLettersAndNoControlCodes(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b\x9b\u202e文"
	WantEqual(t, "printable", printable(hostile), `a\x1b]0;x\x07\xc2\x9b\x9b\xe2\x80\xae文`)
	s := testScreen(onXterm, &english, 80, 24)
	troubled := view{notice: hostile, saveErr: errors.New(hostile)}
	WantText(t, shown(t, s, troubled).Text(), "a?]0;x????文", printable(hostile))
	WantText(t, shown(t, s, view{notice: "Jörg ёж Việt 한😀"}).Text(), "Jörg ёж Việt ??")
}

func TestHugeNumbersAreShortened(t *testing.T) {
	v := view{board: board{2097152, 1048576, 524288, 16384}}
	WantText(t, wordsOn(shown(t, testScreen(onXterm, &english, 20, 8), v)), "2M 1M 512k 16k")
}

func TestTheStatusIsWhatMattersMost(t *testing.T) {
	v := view{asking: keyNew, over: true, hint: keyUp, won: true, speed: 3}
	wantThenDrop := func(want string, drop func()) {
		WantText(t, shown(t, testScreen(onXterm, &english, 80, 24), v).Text(), want)
		drop()
	}
	wantThenDrop("New game?", func() { v.asking = keyNone })
	wantThenDrop("Game over", func() { v.over = false })
	wantThenDrop("Hint: up", func() { v.hint = keyNone })
	wantThenDrop("You win!", func() { v.won = false })
	wantThenDrop("Autoplay, speed 3", func() {})
}

func TestDiffEndsUpAsAFullRedraw(t *testing.T) {
	sizes := [][2]int{
		{80, 24}, {20, 8}, {21, 9}, {37, 13}, {40, 12}, {40, 15}, {29, 22}, {37, 22}, {34, 30},
		{131, 61}, {15, 5}, {1, 1},
	}
	for i, size := range sizes {
		views := eventfulViews(int64(i), 40)
		views[10].scores = fullSheet()
		views[20].saveErr = errors.New("full")
		for _, d := range displays {
			for _, words := range languages {
				full := testScreen(d, words, size[0], size[1])
				diff := testScreen(d, words, size[0], size[1])
				got := shown(t, diff, view{})
				for _, v := range views {
					got.Feed(diff.frame(v, true))
					want := shown(t, full, v)
					if !reflect.DeepEqual(got.Cells, want.Cells) || got.Complaints != nil {
						t.Errorf("%v, %+v: %v", size, d, got.Complaints)
						t.Fatalf("got\n%s\nwant\n%s", got.Text(), want.Text())
					}
				}
			}
		}
	}
}

// Some serial lines add them, and so does minicom on its alternate screen.
func TestReturnsAddedToLineFeedsChangeNothing(t *testing.T) {
	views := eventfulViews(1, 20)
	views[10].scores = fullSheet()
	for _, size := range [][2]int{{80, 24}, {20, 8}, {37, 22}, {131, 61}} {
		for _, d := range displays {
			for _, diff := range []bool{false, true} {
				s := testScreen(d, &english, size[0], size[1])
				usual := testScreen(d, &english, size[0], size[1])
				got := shown(t, s, view{})
				got.AddsReturns = true
				for _, v := range views {
					got.Feed(s.frame(v, diff))
					want := shown(t, usual, v)
					if !reflect.DeepEqual(got.Cells, want.Cells) || got.Complaints != nil {
						t.Errorf("%v, %+v, diff %v: %v", size, d, diff, got.Complaints)
						t.Fatalf("got\n%s\nwant\n%s", got.Text(), want.Text())
					}
				}
			}
		}
	}
}

func TestMostOfTheBoardStaysUpDuringAFrame(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {20, 8}} {
		s, v := testScreen(onXterm, &english, size[0], size[1]), view{board: crowded}
		e := shown(t, s, v)
		whole := len(strings.Fields(e.Text()))
		for _, c := range s.frame(v, false) {
			e.Feed([]byte{c})
			if len(strings.Fields(e.Text())) < whole/2 {
				t.Fatalf("half blank:\n%s", e.Text())
			}
		}
	}
}

// bytesSent counts a frame, and the way back to the top that loop.send adds to it.
func bytesSent(s *screen, v view, diff bool) int {
	sent := len(s.frame(v, diff))
	if s.multiplexed {
		sent += len(cursorHome)
	}
	return sent
}

func TestDiffKeepsToItsByteBudget(t *testing.T) {
	views := randomViews(1, 2000)
	for d, budget := range map[display]int{
		onXterm: 290, onTmux: 290, onUnknown: 350, onGNUScreen: 350,
		onConsole: 290, onANSI: 325, {}: 70,
		{colors: 8, multiplexed: true}: 325, {multiplexed: true}: 70,
	} {
		s, total := testScreen(d, &english, 80, 24), 0
		for _, v := range views {
			total += bytesSent(s, v, true)
		}
		if total > budget*len(views) {
			t.Errorf("%+v: %d bytes a move, want at most %d", d, total/len(views), budget)
		}
	}
}

// 1,400 bytes fit in one packet. Only a panel that is made of spaces needs more.
func TestAFullFrameKeepsToItsByteBudget(t *testing.T) {
	const roomForQuery = 12 // which goes out in the same write
	worst := view{
		board: crowded, marks: [cells]mark{1: markMerged, 5: markMerged, 12: markNew},
		rules: "standard", autoplayed: true, unsaved: true,
		score: 3900000, points: 65536, best: 3900000,
		won: true, saveErr: fileError{"standard.game", errors.New("no space left on device")},
	}
	ended := worst
	ended.over, ended.newBest, ended.placing = true, true, placing{1, 3900000}
	views := append(randomViews(1, 300), worst, ended, view{scores: fullSheet()})
	for _, d := range displays {
		budget := 1400
		if d.hasPanel() && !d.erasesInColor {
			budget = 2010
		}
		for _, words := range languages {
			s, most := testScreen(d, words, 80, 24), 0
			for _, v := range views {
				s.resize(80, 24) // so that the frame sets the modes too
				most = max(most, bytesSent(s, v, false)+roomForQuery)
			}
			t.Logf("%+v, %s: at most %d bytes", d, words.name, most)
			if most > budget {
				t.Errorf("that is over the budget of %d", budget)
			}
		}
	}
}

// With no garbage the collector never runs, so memory stays level.
func TestDrawingDoesNotAllocate(t *testing.T) {
	views := eventfulViews(1, 200)
	for _, words := range languages {
		for _, diff := range []bool{false, true} {
			count := func() float64 {
				s := testScreen(onXterm, words, 80, 24)
				return testing.AllocsPerRun(1, func() {
					for _, v := range views {
						s.frame(v, diff)
					}
					s.resize(80, 50)
					s.frame(views[0], diff)
					s.resize(80, 24)
				})
			}
			allocations := min(count(), count(), count()) // the runtime's own come now and then
			what := fmt.Sprintf("allocations in %s, diff %v", words.name, diff)
			WantEqual(t, what, allocations, 0)
		}
	}
}

func TestTheFrameAfterAResizeIsAFullOne(t *testing.T) {
	s := testScreen(onXterm, &english, 80, 24)
	full := string(s.frame(view{}, false))
	s.resize(80, 24)
	WantEqual(t, "the frame", string(s.frame(view{}, true)), full)
}

// wantScrolls draws the next frame, of which the terminal should have no other complaint.
func wantScrolls(t *testing.T, when string, s *screen, scrolls int) {
	t.Helper()
	e := NewEmulator(s.windowWidth, s.windowHeight)
	e.Feed(s.frame(view{}, true))
	WantEqual(t, when, strings.Join(e.Complaints, ""), strings.Repeat("scrolled", scrolls))
}

func TestAFrameScrollsOnceForEachRowGained(t *testing.T) {
	s := testScreen(onXterm, &english, 80, 24)
	for _, c := range []struct {
		heights []int // that the window has had since the frame before
		scrolls int
	}{
		{[]int{24}, 0},
		{[]int{50}, 26},
		{[]int{50}, 0},
		{[]int{30}, 0},
		{[]int{31, 33}, 3},
		{[]int{20, 25}, 5},
		{slices.Repeat([]int{1000, 24}, 50), 24}, // no more than the window has
	} {
		for _, height := range c.heights {
			s.resize(80, height)
		}
		wantScrolls(t, fmt.Sprint("after the heights ", c.heights), s, c.scrolls)
	}
}

func TestTheFirstWideningAfterANarrowingScrollsTheWholeWindow(t *testing.T) {
	s := testScreen(onGNUScreen, &english, 80, 24)
	for _, c := range []struct {
		widths  []int // that the window has had since the frame before
		scrolls int
	}{
		{[]int{100}, 0},
		{[]int{60}, 0},
		{[]int{60}, 0}, // as after Ctrl-L
		{[]int{70}, 24},
		{[]int{80}, 0},
		{[]int{40, 80, 40, 80}, 24},
	} {
		for _, width := range c.widths {
			s.resize(width, 24)
		}
		wantScrolls(t, fmt.Sprint("after the widths ", c.widths), s, c.scrolls)
	}
}

func TestOnlyAFrameOnAnUnknownScreenSetsTheModes(t *testing.T) {
	s := testScreen(onXterm, &english, 80, 24)
	first := string(s.frame(view{}, false))
	WantEqual(t, "the first frame", first, usualModes+string(s.frame(view{}, false)))
}

func TestTakingTheScreenClearsItInThePlainColor(t *testing.T) {
	const redBackground = "\x1b[41m"
	e := NewEmulator(80, 24)
	e.Feed([]byte(redBackground + enterScreen))
	for _, g := range slices.Concat(e.Cells...) {
		if g != (Glyph{Char: ' '}) {
			t.Fatalf("got the cell %+v, want a plain blank", g)
		}
	}
}

// Each of these works wherever it is sent. Try a new one in real terminals first.
func TestEachTerminalIsSentOnlyTheSequencesThatItHas(t *testing.T) {
	const anywhere = "\b \n \r [?nh [?nl [A [B [C [H [J [K [m [n;nH [nA [nB [nC [nD [nn" +
		" [r [nl (B \x0f >"
	const colors, erasing = " [n;…m", " [nX"
	sequence := regexp.MustCompile(`\x1b\[[^@-~]*.|\x1b\(?.|[\x00-\x1f]`)
	number := regexp.MustCompile(`\d+`)
	for settings, list := range map[string]string{
		"auto TERM=xterm-256color":              anywhere + colors + erasing,
		"auto TERM=tmux-256color":               anywhere + colors + erasing,
		"auto TERM=linux":                       anywhere + colors + erasing,
		"auto TERM=screen-256color STY=1.a":     anywhere + colors,
		"auto TERM=eterm-color":                 anywhere + colors,
		"auto TERM=eterm-color COLORTERM=24bit": anywhere + colors,
		"always TERM=vt100":                     anywhere + colors,
		"auto TERM=vt100":                       anywhere,
		"never TERM=xterm-256color":             anywhere,
	} {
		s := testScreen(chooseDisplay(strings.Fields(settings)[0], environmentOf(settings)), &english, 100, 30)
		sent := []byte(enterScreen + positionQuery(1) + leaveScreen)
		for i, v := range eventfulViews(1, 100) {
			sent = append(sent, s.frame(v, i%10 > 0)...)
		}
		for _, found := range sequence.FindAllString(string(sent), -1) {
			form := number.ReplaceAllString(strings.TrimPrefix(found, "\x1b"), "n")
			if strings.HasSuffix(form, "nm") {
				form = "[n;…m"
			}
			if !slices.Contains(strings.Split(list, " "), form) {
				t.Fatalf("%s is sent %q, which is not on its list", settings, found)
			}
		}
	}
}
