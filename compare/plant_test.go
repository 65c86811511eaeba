//go:build linux

// Tests of play on planted boards, which has to find what the proof cannot reach, and
// must not blame a correct copy for a game that it never saw begin.

package main

import (
	"fmt"
	"slices"
	"testing"

	. "2048/internal/testkit"
)

var (
	// These move with one function. The first leaves the old ones in, unused.
	bypassesItsMoves = stubEdit{
		"/* Reads a key,", `static void slide(int wall, int step, int stride) {
			sliding = 1;
			for (int n = 0; n < 4; n++) push(wall + n * step, stride);
		}
		/* Reads a key,`,
		"static int record;", "static int record, sliding;",
		"move_up_pre();", "slide(0, 1, 4);",
		"move_down_pre();", "slide(12, 1, -4);",
		"move_left_pre();", "slide(0, 4, 1);",
		"move_right_pre();", "slide(3, 4, -1);",
	}
	restructured = append(bypassesItsMoves, "_pre", "_old", "is_dead", "is_over")
)

const stubWins = "before < 2048 && record == 2048"

func TestLargeTilesAreJudgedThroughTheKeys(t *testing.T) {
	t.Parallel()
	neverJoins2048s := stubEdit{"tile == open", "tile == open && !(sliding && tile == 2048)"}
	t.Run("the old functions are gone", func(t *testing.T) {
		r := compareStub(t, slices.Concat(restructured, neverJoins2048s), withTilesUpTo(4096))
		r.wantVerdicts("differ", "agree").wantParts("differ", movesPart)
		move := r.finding("The move differs on a planted board")
		move.wantKeysAtMost(2) // the move, and an answer to the win prompt
		WantText(t, move.paste()[0].stdout, asRows(move.boardOf("C")))
		WantEqual(t, "Go makes a 4096", slices.Contains(move.boardOf("Go"), "4096"), true)
		WantEqual(t, "C makes a 4096", slices.Contains(move.boardOf("C"), "4096"), false)
	})
	t.Run("the old functions are unused", func(t *testing.T) {
		r := compareStub(t, slices.Concat(bypassesItsMoves, neverJoins2048s), withTilesUpTo(4096))
		r.wantVerdicts("differ", "agree").wantParts("differ", movesPart)
		r.wantOnce("\n  0 of 458976 ", "The move differs on a planted board")
	})
}

func TestPlantedBoardsFindWhatGamesDoNotReach(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit    stubEdit
		heading string
		parts   []rulePart
	}{
		"wins again at 4096": {
			stubEdit{stubWins, "before < record && (record == 2048 || record == 4096)"},
			"Only the C program waits at a win prompt", []rulePart{winPart},
		},
		"wins again at 16384": {
			stubEdit{stubWins, "before < record && (record == 2048 || record == 16384)"},
			"Only the C program waits at a win prompt", []rulePart{winPart},
		},
		"one merge in one place": {
			atStubMerge("if (tile == 16384 && wall == 11 && used == 2) total--;"),
			pointsDiffer, []rulePart{pointsPart},
		},
		"joins a tile twice to make the largest": {
			atStubMerge(`if (tile == 32768 && used == 2 && line[0] == 65536) {
				line[0] = 131072; line[1] = 0; used = 1;
			}`),
			moveDiffers, []rulePart{movesPart},
		},
		"caps the score": {
			atStubMerge("if (total > 999999) total = 999999;"),
			pointsDiffer, []rulePart{pointsPart},
		},
		"overlooks a large pair": {
			stubEdit{"n < 12 &&", "n < 12 && arr[n] < 8192 &&"},
			overOnlyInC, []rulePart{gameOverPart},
		},
		"deals fours late": {
			stubEdit{"arr[cell] = 2;", "arr[cell] = record > 8192 ? 4 : 2;"},
			"A new tile has another value", []rulePart{newTilesPart},
		},
		"marks a large tile on a terminal": {
			stubEdit{`puts("|");`, `puts(record > 8192 && isatty(1) ? "|*" : "|");`},
			"The screen differs", nil,
		},
		"draws only the largest tile wrongly": {
			stubEdit{`8d", arr[n]`, `8d", arr[n] % 131072`}, "The screen differs", nil,
		},
		"draws a large tile wrongly": {
			stubEdit{`8d", arr[n]`, `8d", (short)arr[n]`}, "The screen differs", nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			edit := slices.Concat(restructured, c.edit)
			r := compareStub(t, edit, withWholeProof, withEveryPlant, withPTY)
			r.wantParts("differ", c.parts...).finding(c.heading + " on a planted board")
			WantEqual(t, "succeeds", r.agreed, false)
		})
	}
}

func TestPlantedBoardsDoNotBlameACorrectCopy(t *testing.T) {
	t.Parallel()
	winsAtAMerge := func(condition string) stubEdit {
		return append(atStubMerge("made |= "+condition+";"),
			"int record,", "int record, made, told,", stubWins, "made && !told++")
	}
	for name, edit := range map[string]stubEdit{
		"wins at exactly 2048":      nil,
		"wins at 2048 or more":      {"record == 2048", "record >= 2048"},
		"wins as two 1024s join":    winsAtAMerge("tile == 1024"),
		"or as any larger two join": winsAtAMerge("tile >= 1024"),
		"refuses to draw a tile that no game has": {
			"if (arr[n]) printf", "if (arr[n] > 131072) abort(); if (arr[n]) printf",
		},
		"refuses a score that no game has": {
			"int before = record;", "int before = record; if (total % 4) abort();",
		},
		"notes its largest tile as two join": append(
			atStubMerge("if (2 * tile > top) top = 2 * tile;"),
			"int record,", "int record, top = 2,",
			"record = arr[n] > record ? arr[n] : record;", "record = top;",
		),
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, slices.Concat(restructured, edit), withWholeProof, withPTY)
			r.wantVerdicts("agree", "agree")
		})
	}
}

// plantedGames returns the planted games of a whole comparison.
func plantedGames() (all []trial) {
	c := newComparison(nil, paths{})
	for top := crowdSizes; top <= c.proofRank; top++ {
		for n := range c.plants {
			all = append(all, c.largeTileTrial(top, n))
		}
	}
	return all
}

func TestNoPlantedGameCanMakeATileThatNoGameHas(t *testing.T) {
	for _, tr := range plantedGames() {
		if withFours := tr.plant.board.sum() + 4*len(tr.keys); withFours >= 262144 {
			t.Errorf("the tiles of %v can add up to %d", tr.plant.board, withFours)
		}
	}
}

func TestPlantedGamesTryEachSizeInEachPlace(t *testing.T) {
	type tileAt struct{ tile, cell int }
	type pair struct {
		tile  int
		inRow bool
	}
	type join struct {
		tile, position int
		toward         direction
	}
	drawn, joined := map[tileAt]bool{}, map[join]bool{}
	lastPairs := map[pair]bool{} // each was all that kept off game over
	for _, tr := range plantedGames() {
		g := newGame(setup{rules: original, seed: tr.seed})
		g.board = tr.plant.board
		for _, letter := range []byte(tr.keys) {
			d, isMove := portKeys[letter].direction()
			if !isMove {
				continue
			}
			slid := g.board
			slid.slide(d)
			for position, line := range lines[d] {
				for i := range side - 1 {
					if tile := slid[line[i]]; tile == slid[line[i+1]] {
						joined[join{tile, position, d}] = true
					}
				}
			}
			g.move(d)
			var pairs []pair
			for cell, tile := range g.board {
				drawn[tileAt{tile, cell}] = true
				if cell%side > 0 && tile == g.board[cell-1] {
					pairs = append(pairs, pair{tile, true})
				}
				if cell >= side && tile == g.board[cell-side] {
					pairs = append(pairs, pair{tile, false})
				}
			}
			if len(pairs) == 1 && countTiles(g.board) == cells {
				lastPairs[pairs[0]] = true
			}
		}
	}
	for tile := 2; tile <= 65536; tile *= 2 {
		for n := range cells {
			j := join{tile, n % side, direction(n / side)}
			WantEqual(t, fmt.Sprintf("%+v", j), joined[j], true)
			WantEqual(t, fmt.Sprint(2*tile, " in cell ", n), drawn[tileAt{2 * tile, n}], true)
		}
		for _, last := range []pair{{tile, true}, {tile, false}} {
			WantEqual(t, fmt.Sprintf("the last pair %+v", last), lastPairs[last], true)
		}
	}
}

func TestCommandsGoOnToAFrameThatShowsTheDifference(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]stubEdit{
		"past the win prompt": atStubMerge("if (tile == 1024) total = -7;"),
		"past the frame after that prompt": {
			"changed = 0;", "changed = 0; if (just_won) total = -7; just_won = 0;",
			"stdout);\n\t\tgetchar();", "stdout); getchar(); just_won = 1;",
			"int record;", "int record, just_won;",
		},
		"past a frame that came too soon": {
			"changed = 0;", "changed = 0; if (total > 50) total = -7;",
			"total += 2 * tile;", "if (total >= 0) total += 2 * tile;",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, edit, withTilesUpTo(1024))
			pasted := r.finding("draws no frame of this yet").paste()
			WantText(t, pasted[len(pasted)-1].stdout, "总分是：-7\n")
		})
	}
}

func TestEachByteIsTriedAsTheAnswerToEachPrompt(t *testing.T) {
	t.Parallel()
	for part, edit := range map[rulePart]stubEdit{
		winPart:      {"stdout);\n\t\tgetchar();", "stdout); if (getchar() == 3) exit(0);"},
		gameOverPart: {"getchar();\n\t}\n}", "if (getchar() == 3) total = 0; }}"},
	} {
		t.Run(string(part), func(t *testing.T) {
			// Games leave this byte out, as a terminal keeps it for itself.
			compareStub(t, edit, withBytes("ijkl\x03")).wantParts("differ", part)
		})
	}
}
