//go:build linux

// Tests of how far the proof and the search for keys reach.

package main

import (
	"io"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestCompareACopyWithRenamedFunctions(t *testing.T) {
	r := compareStub(t, stubEdit{"_pre", "_all", "is_dead", "is_over"})
	r.wantVerdicts("agree", "agree")
	r.wantOnce("The proof of the moves is skipped", "The proof of game over is skipped")
}

func TestCompareACopyWhoseMovesAddTheTile(t *testing.T) {
	edit := stubEdit{
		"push(n, 4); }", "push(n, 4); if (changed) drop_tile(); changed = 0; }",
		"static int changed", "static void drop_tile(void);\nstatic int changed",
	}
	compareStub(t, edit).wantVerdicts("agree", "agree").wantOnce("The rest is skipped")
}

func TestCompareFindsFewKeysForAMergeBug(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]stubEdit{
		"in one column and direction": atStubMerge("if (tile == 16 && wall == 13 && stride == -4) total++;"),
		"without the proof":           append(atStubMerge("if (tile == 16 && stride == 1) total++;"), "_pre", "_all"),
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, edit, withWholeSearch).wantParts("differ", pointsPart)
			r.finding("The points differ").wantKeysAtMost(shortEnoughKeys)
		})
	}
}

func TestProofFindsWhatPlayDoesNotReach(t *testing.T) {
	t.Parallel()
	t.Run("a move", func(t *testing.T) {
		edit := atStubMerge("if (tile == 16384 && wall == 11) line[used - 1] = tile;")
		r := compareStub(t, edit, withWholeProof).wantVerdicts("differ", "agree")
		r.wantParts("differ", movesPart).wantOnce("of 1679616 moves differ", "on a planted board")
		r.wantOnce(" 16384 16384        0     2     0 16384        0     2     0 32768\n")
		r.wantOnce("printf 'l' | SEED=1 BOARD='0 0 0 0 0 0 0 0 0 0 16384 16384 ")
	})
	t.Run("a crash", func(t *testing.T) {
		r := compareStub(t, atStubMerge("if (tile == 16384) abort();"), withWholeProof)
		r.wantVerdicts("differ", "differ")
		crash := r.finding("crashed with SIGABRT (aborted) on a planted board, after key 1, 'i'")
		WantEqual(t, "the command's status", crash.run()[0].status, 128+int(syscall.SIGABRT))
		WantEqual(t, "tiles of 16384", strings.Count(r.text, "\n  16384 "), 2)
	})
	t.Run("game over", func(t *testing.T) {
		upTo4096 := func(c *comparison) { c.topRank = rank(4096) }
		r := compareStub(t, stubEdit{"n < 12 &&", "n < 12 && arr[n] < 4096 &&"}, upTo4096)
		r.wantVerdicts("differ", "agree").wantParts("differ", gameOverPart)
		WantText(t, r.finding(overOnlyInC).run()[0].stdout, compatOver)
	})
	t.Run("a function that play does not call", func(t *testing.T) {
		edit := stubEdit{
			"push(n, 4); }", "; }",
			"case 'i': move_up_pre();", "case 'i': for (int n = 0; n < 4; n++) push(n, 4);",
		}
		r := compareStub(t, edit).wantParts("differ", movesPart)
		r.wantOnce("The move differs in move_up_pre.", "The search found no keys")
	})
}

func TestSolverFindsKeysForABugPastTheWin(t *testing.T) {
	c := newComparison(t, io.Discard, "")
	for d := range directions {
		for _, q := range everyLine(d, 0, rank(2048)) {
			if b := q.board(); b.sum() > 2048+256 && b.largest() == 2048 {
				c.wrongLines[lineMoveOn(&b, d, 0)] = wrongMove
			}
		}
	}
	s := &keySearch{c: c, best: &finding{kind: wrongMove}, game: newGame(seed42)}
	var tr trial
	for solve := solverMover(); tr.keys == "" && tr.seed < 20; {
		tr.seed++
		tr.keys = s.keysToWrongLine(tr.seed, mostSolverKeys, solve)
	}
	if tr.keys == "" {
		t.Fatal("got no keys on 20 seeds, want some")
	}
	tr.keys = tr.keys[:len(tr.keys)-1]
	shown := strings.Join(lastBoardIn(runCompat(c.user, binary, tr)), " ")
	before, err := parseBoard(shown)
	Check(t, err)
	if _, found := s.wrongMoveOn(&before); !found {
		t.Errorf("seed %d leads to %v, want a line with 2048 and over 256 more", tr.seed, before)
	}
}

func TestCompareGivesKeysThatAreEasyToType(t *testing.T) {
	commands := compareStub(t, resetsTheScore, withNoSearch).finding("another score").text
	if keys := pipedCommand.FindStringSubmatch(commands)[1]; strings.Trim(keys, "aijkl") != "" {
		t.Errorf("got the keys %q, want small letters only", keys)
	}
}
