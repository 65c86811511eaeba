package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

func TestEverySizeShowsAllThatMatters(t *testing.T) {
	ended := view{board: crowded, over: true, helped: true}
	ended.score, ended.points, ended.best = 3900000, 65536, 3900001
	ended.marks[12], ended.marks[14] = markNew, markMerged
	placed := view{over: true, placing: placing{10, 123456}}
	record := view{score: 20512, best: 20512, newBest: true, helped: true}
	cases := []struct {
		words *language
		view  view
		want  []string
	}{
		{&english, ended, []string{"8192", "[4]", "+16", "Game over", "q quit", "3900001", "3900000 +65536", "helped"}},
		{&english, view{}, []string{"u undo", "n new", "q quit", "? hint", "p auto", " t "}},
		{&english, view{won: true}, []string{"You win!", "q quit"}},
		{&english, view{score: 9000, helped: true, unsaved: true}, []string{"Score 9000", "helped", "not saved"}},
		{&english, view{score: 20512, best: 20512, unsaved: true}, []string{"Best 20512", "not saved"}},
		{&english, record, []string{"Score 20512", "New best 20512", "helped"}},
		{&english, placed, []string{"Game over", "#10 ", "123456", "q quit"}},
		{&english, view{scores: fullSheet()}, []string{"Score", "3900000", ">", "1234", "back", "q quit"}},
		{&chinese, view{won: true, helped: true, unsaved: true}, []string{"你赢了", "已求助", "未保存", "退出"}},
		{&chinese, record, []string{"得分 20512", "新纪录 20512", "已求助", "排行"}},
		{&chinese, placed, []string{"游戏结束", "10", "123456", "退出"}},
		{&chinese, view{scores: fullSheet()}, []string{"3900000", ">", "1234", "返回", "退出"}},
	}
	for columns := minColumns; columns <= 41; columns++ {
		for rows := minRows; rows <= 24; rows++ {
			d := displays[(columns+rows)%len(displays)]
			for _, c := range cases {
				s := testScreen(d, c.words, columns, rows)
				WantText(t, shown(t, s, c.view).Text(), c.want...)
			}
		}
	}
}

func TestASmallerWindowSaysWhatIsNeeded(t *testing.T) {
	for _, size := range [][2]int{{19, 24}, {80, 7}, {9, 1}} {
		s := testScreen(displays[0], &english, size[0], size[1])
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
		WantText(t, wordsOn(shown(t, testScreen(displays[0], &english, columns, 8), v)), want)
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
			WantEqual(t, fmt.Sprintf("%+v: %s", d, spot.name), e.Cells[spot.y][spot.x].BG, want)
		}
	}
}

func TestEmptyCellsHaveDotsOnlyWhereRowsTouch(t *testing.T) {
	apart := shown(t, testScreen(displays[0], &english, 40, 15), view{})
	WantEqual(t, "dots at 40x15", strings.Count(apart.Text(), "."), 0)
	touching := shown(t, testScreen(displays[0], &english, 20, 8), view{})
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
	e := shown(t, testScreen(displays[0], &chinese, 80, 24), v)
	WantText(t, e.Text(), "得分 12", "最高 3456", "游戏结束")
	WantEqual(t, "the best score's last digit, at the board's edge", e.Cells[1][58].Char, '6')
	WantText(t, shown(t, testScreen(display{}, &chinese, 20, 8), v).Text(), "游戏结束", "q退出")
}

func TestOutsideTextShowsItsLettersAndNoControlCodes(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b\x9b\u202e文"
	WantEqual(t, "printable", printable(hostile), `a\x1b]0;x\x07\xc2\x9b\x9b\xe2\x80\xae文`)
	s := testScreen(displays[0], &english, 80, 24)
	troubled := view{notice: hostile, saveErr: errors.New(hostile)}
	WantText(t, shown(t, s, troubled).Text(), "a?]0;x????文", printable(hostile))
	WantText(t, shown(t, s, view{notice: "Jörg ёж Việt 한😀"}).Text(), "Jörg ёж Việt ??")
}

func TestHugeNumbersAreShortened(t *testing.T) {
	v := view{board: board{2097152, 1048576, 524288, 16384}}
	WantText(t, wordsOn(shown(t, testScreen(displays[0], &english, 20, 8), v)), "2M 1M 512k 16k")
}

func TestTheStatusIsWhatMattersMost(t *testing.T) {
	v := view{asking: keyNew, over: true, hint: keyUp, won: true, speed: 3}
	wantThenDrop := func(want string, drop func()) {
		WantText(t, shown(t, testScreen(displays[0], &english, 80, 24), v).Text(), want)
		drop()
	}
	wantThenDrop("New game?", func() { v.asking = keyNone })
	wantThenDrop("Game over", func() { v.over = false })
	wantThenDrop("Hint: up", func() { v.hint = keyNone })
	wantThenDrop("You win!", func() { v.won = false })
	wantThenDrop("Autoplay, speed 3", func() {})
}

func TestTheWinHasTheColorOfItsTile(t *testing.T) {
	for _, colors := range []int{256, 8} {
		e := shown(t, testScreen(display{colors, true}, &english, 80, 24), view{won: true})
		WantEqual(t, "behind the words", e.Cells[20][40].BG, digitOf(t, winningTile, colors).BG)
	}
}
