package main

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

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

func TestMostOfTheBoardStaysUpDuringAFrame(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {20, 8}} {
		s, v := testScreen(displays[0], &english, size[0], size[1]), view{board: crowded}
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

func TestDiffKeepsToItsByteBudget(t *testing.T) {
	views := randomViews(1, 2000)
	for d, budget := range map[display]int{
		{256, true}: 290, {256, false}: 330, {8, true}: 290, {8, false}: 290, {}: 70,
	} {
		s, total := testScreen(d, &english, 80, 24), 0
		for _, v := range views {
			total += len(s.frame(v, true))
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
		rules: "standard", helped: true, unsaved: true,
		score: 3900000, points: 65536, best: 3900000,
		won: true, saveErr: fileError{"standard.game", errors.New("no space left on device")},
	}
	ended := worst
	ended.over, ended.newBest, ended.placing = true, true, placing{1, 3900000}
	views := append(randomViews(1, 300), worst, ended, view{scores: fullSheet()})
	for _, d := range displays {
		budget := 1400
		if d.hasPanel() && !d.erasesInColor {
			budget = 2000
		}
		for _, words := range languages {
			s, most := testScreen(d, words, 80, 24), 0
			for _, v := range views {
				most = max(most, len(s.frame(v, false))+roomForQuery)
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
			s := testScreen(displays[0], words, 80, 24)
			allocations := testing.AllocsPerRun(1, func() {
				for _, v := range views {
					s.frame(v, diff)
				}
			})
			what := fmt.Sprintf("allocations in %s, diff %v", words.name, diff)
			WantEqual(t, what, allocations, 0)
		}
	}
}

func TestTheFrameAfterAResizeIsAFullOne(t *testing.T) {
	s := testScreen(displays[0], &english, 80, 24)
	full := string(s.frame(view{}, false))
	s.resize(80, 24)
	WantEqual(t, "the frame", string(s.frame(view{}, true)), full)
}
