//go:build linux

// Tests that the comparison blames each edit of the rules on its own part, and of how far
// the proof and the search for keys reach.

package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestCompareBlamesOnePart(t *testing.T) {
	t.Parallel()
	const afterOver = "请按任意键重新开始！\");\n\t\tgetchar();"
	const afterWin = "stdout);\n\t\tgetchar();"
	for _, c := range []struct {
		name    string
		edit    stubEdit
		part    rulePart
		heading string
		screen  string
	}{
		{"uses WASD", usesWASD, keysPart, "* left    a A   j J\n", "agree"},
		{"swaps two keys",
			stubEdit{"'i': move_up", "'i': move_down", "'k': move_down", "'k': move_up"},
			keysPart, "* up      k K   i I\n", "agree"},
		{"ignores capitals", stubEdit{"tolower(getchar())", "getchar()"},
			keysPart, "* up      i   i I\n", "agree"},
		{"quits on q", withStubKey("case 'q': exit(0);"),
			keysPart, "* quit    q Q   (none)\n", "agree"},
		{"has a help screen", withStubKey(`case 'h': puts("help"); getchar(); return 1;`),
			keysPart, "* other   h H   (none)\n", "agree"},
		{"has a key that acts later",
			withStubKey("case 'x': if (total > 99) move_up_pre(); changed = 0; break;"),
			keysPart, "does nothing at first", "differ"},
		{"lacks a break",
			stubEdit{"move_up_pre(); return 1;", "move_up_pre(); if (changed) drop_tile();"},
			keysPart, "* other   i I      (none)\n", "agree"},
		{"merges twice", mergesTwice, movesPart, "The move differs", "agree"},
		{"leaves a column", stubEdit{"push(12 + n, -4)", "push(12 + n % 3, -4)"},
			movesPart, "The move differs", "agree"},
		{"moves the wrong way", stubEdit{"push(12 + n, -4)", "push(n, 4)"},
			movesPart, "The move differs", "agree"},
		{"leaves a gap at a merge", atStubMerge("if (stride == 1) used++;"),
			movesPart, "The move differs", "agree"},
		{"halves the points", halvesPoints, pointsPart, "The points differ", "agree"},
		{"scores the last merge alone", stubEdit{"total += 2", "total = 2"},
			pointsPart, "The points differ", "agree"},
		{"starts with points", stubEdit{"arr[16], total;", "arr[16], total = 10;"},
			pointsPart, "before the first key", "agree"},
		{"adds fours", addsFours, newTilesPart, "A new tile has another value", "agree"},
		{"deals again with fours",
			stubEdit{"for (draw", "for (int n = 0; total && n < 16; n++) arr[n] *= 2; for (draw"},
			newTilesPart, "A new tile has another value", "agree"},
		{"misses a tile", noTileAfterAMerge, newTilesPart, "A new tile is missing", "agree"},
		{"adds a tile to no move", stubEdit{"if (changed)", "if (changed || !arr[5])"},
			newTilesPart, "a new tile too many", "agree"},
		{"mirrors the cell", stubEdit{"rand() % 16", "15 - rand() % 16"},
			newTilesPart, "A new tile is in another cell", "agree"},
		{"wastes a draw", stubEdit{"arr[cell] = 2;", "arr[cell] = 2; rand();"},
			newTilesPart, "Other draws", "agree"},
		{"never seeds", stubEdit{"srand(42);", ""},
			newTilesPart, "A new tile is in another cell", "agree"},
		{"wins at 1024", winsAt1024, winPart, "Only the C program waits", "agree"},
		{"never wins", stubEdit{"record == 2048", "0"},
			winPart, "Only the Go program waits", "agree"},
		{"wins on every frame", stubEdit{"before < 2048 && ", ""},
			winPart, "Only the C program waits", "agree"},
		{"wins on every frame in other words",
			stubEdit{"before < 2048 && ", "", "恭喜过关", "Well done"},
			winPart, "Only the C program waits", "differ"},
		{"wins in every game", stubEdit{stubNewGame, stubNewGame + " record = 0;"},
			winPart, "Only the C program waits", "differ"},
		{"exits at the win", stubEdit{afterWin, afterWin + " exit(0);"},
			winPart, "exited with status 0 at the win", "agree"},
		{"resets the score", resetsTheScore, gameOverPart, "starts with another score", "agree"},
		{"resets the score before the key", resetsTheScoreEarly,
			gameOverPart, "starts with another score", "agree"},
		{"deals again with three", stubEdit{stubNewGame, stubNewGame + " if (total) drop_tile();"},
			gameOverPart, "not start with two tiles", "agree"},
		{"deals again with none", stubEdit{"\t\tdrop_tile();", "if (!total) drop_tile();"},
			gameOverPart, "not start with two tiles", "agree"},
		{"overlooks a pair", stubEdit{"n < 12 &&", "n < 8 &&"}, gameOverPart, overOnlyInC, "agree"},
		{"never ends", stubEdit{"!is_dead(); draw()", "; draw()"},
			gameOverPart, overOnlyInGo, "agree"},
		{"exits at game over", stubEdit{afterOver, afterOver + " return 3;"},
			gameOverPart, "exited with status 3 at game over", "agree"},
		{"starts again at once", stubEdit{afterOver, `");`},
			gameOverPart, "without waiting for a key", "differ"},
	} {
		t.Run(c.name, func(t *testing.T) {
			settings := []stubSetting{withEveryMove} // some of these copies are slow to win
			if c.part == keysPart {
				settings = append(settings, withLetters)
			}
			r := compareStub(t, c.edit, settings...).wantVerdicts("differ", c.screen)
			r.wantParts("differ", c.part).wantOnce(c.heading)
		})
	}
}

func TestCompareACopyThatStaysAtGameOver(t *testing.T) {
	t.Parallel()
	wantsYesOrNo := stubEdit{
		"getchar();\n\t}\n}", "int c; do c = getchar(); while (c != 'y' && c != 'n'); }}",
	}
	for name, edit := range map[string]stubEdit{
		"until y or n":           wantsYesOrNo,
		"until a second key":     wantsTwoKeys,
		"with its board cleared": slices.Concat(wantsTwoKeys, clearsEarly),
		"with its score at 0":    slices.Concat(wantsYesOrNo, resetsTheScoreEarly),
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, edit).wantVerdicts("differ", "differ")
			r.wantParts("differ", gameOverPart).wantOnce("Only the Go program starts the next game")
			r.wantNone("The next game")
		})
	}
	t.Run("with its next game dealt", func(t *testing.T) {
		dealsEarly := stubEdit{"int c;", stubNewGame + " drop_tile(); drop_tile(); int c;"}
		// Only its words can show that a copy with two tiles is still at game over.
		asksAgain := stubEdit{
			"c = getchar();", fmt.Sprintf("{ draw(); printf(%q); c = getchar(); }", compatOver),
		}
		r := compareStub(t, slices.Concat(wantsYesOrNo, dealsEarly, asksAgain))
		r.wantVerdicts("differ", "differ").wantNone("Only the Go program starts")
	})
}

func TestCompareSeesPastFours(t *testing.T) {
	t.Parallel()
	t.Run("halved points", func(t *testing.T) {
		r := compareStub(t, slices.Concat(addsFours, halvesPoints))
		r.wantParts("differ", newTilesPart, pointsPart)
		r.wantOnce("A new tile has another value", "The points differ")
		WantEqual(t, "findings with commands", len(r.shownFindings()), 2)
	})
	t.Run("the value is drawn before the cell", func(t *testing.T) {
		edit := stubEdit{
			"int cell;", "int cell, is4 = rand() % 10 == 0;",
			"] = 2;", "] = 2 << is4;",
		}
		r := compareStub(t, edit).wantParts("differ", newTilesPart)
		r.wantOnce("A new tile has another value", "To see it in")
	})
	t.Run("a missing tile", func(t *testing.T) {
		r := compareStub(t, slices.Concat(addsFours, noTileAfterAMerge), withSureWin)
		r.wantParts("differ", newTilesPart)
		r.wantOnce("A new tile has another value", "A new tile is missing")
	})
	t.Run("all the rest", func(t *testing.T) {
		// With other names there is no proof, so play has to find everything.
		edit := slices.Concat(addsFours, mergesTwice, halvesPoints, winsAt1024, resetsTheScore)
		r := compareStub(t, append(edit, "_pre", "_all", "is_dead", "is_over"))
		r.wantParts("differ", movesPart, pointsPart, newTilesPart, winPart, gameOverPart)
		WantText(t, r.text, "To see it in the C program:")
	})
	t.Run("echo", func(t *testing.T) {
		r := compareStub(t, slices.Concat(addsFours, stubEdit{" & ~ECHO", ""}), withPTY)
		r.wantVerdicts("differ", "differ").wantOnce("A pipe does not show this")
	})
	t.Run("a screen that goes wrong later", func(t *testing.T) {
		r := compareStub(t, slices.Concat(addsFours, stubEdit{"game over!", "Game over!"}))
		r.wantVerdicts("differ", "differ").wantParts("differ", newTilesPart)
		r.wantOnce("  C:  Game over!")
	})
}

func TestCompareSeesPastWASD(t *testing.T) {
	t.Parallel()
	t.Run("a missing tile", func(t *testing.T) {
		edit := slices.Concat(usesWASD, noTileAfterAMerge)
		r := compareStub(t, edit, withLetters, withSureWin)
		r.wantParts("differ", keysPart, newTilesPart)
		r.wantOnce("* up      w W   i I\n", "A new tile is missing")
		WantEqual(t, "commands", len(r.finding("A new tile is missing").run()), 2)
	})
	t.Run("a move that does nothing", func(t *testing.T) {
		edit := slices.Concat(usesWASD, stubEdit{"push(4 * n + 3, -1);", ";"})
		r := compareStub(t, edit, withBytes("wasdijklWASDIJKL"))
		r.wantOnce("* right   d D   l L\n", "The move differs").wantVerdict("Screen", "agree")
	})
	t.Run("all the rest", func(t *testing.T) {
		edit := slices.Concat(usesWASD, addsFours, mergesTwice, halvesPoints, winsAt1024)
		r := compareStub(t, append(edit, resetsTheScore...), withEveryByte)
		r.wantParts("differ", ruleParts...)
	})
}

func TestCompareLeavesAWinThatItCannotReach(t *testing.T) {
	r := compareStub(t, stubEdit{"if (tile == open)", "if (tile == open && tile < 64)"})
	r.wantVerdict("Moves", "differ")
	r.wantOnce("\nWin: not compared (no game reached 2048)\n")
}

var readsBothAnswersInOneCall = stubEdit{
	"draw()", "draw(0)",
	"draw(void) {", "draw(int over) { if (over) goto ask;",
	"stdout);\n\t\tgetchar();", "stdout); ask: getchar(); if (over) return;",
	"getchar();\n\t}\n}", "draw(1); }}",
}

func TestCompareTellsPromptsFromTheMainLoop(t *testing.T) {
	t.Parallel()
	const ownWords = "按任意键"
	for name, edit := range map[string]stubEdit{
		"one function reads every key": {
			"getchar()", "ask()",
			"static int changed", "static int ask(void) { return getchar(); }\nstatic int changed",
		},
		"one call reads both answers": readsBothAnswersInOneCall,
		"main calls itself for the next game": {
			"srand(42);", "if (!total) srand(42);",
			"getchar();\n\t}\n}", "getchar(); main();\n\t}\n}",
		},
		"the first key is read before the loop": {
			"tolower(getchar())", "tolower(asked++ ? getchar() : (getchar)())",
			"int record;", "int record, asked;",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, append(edit, ownWords, "any key"))
			r.wantVerdicts("agree", "differ")
		})
	}
	t.Run("the board is cleared before the prompt", func(t *testing.T) {
		compareStub(t, clearsEarly).wantVerdicts("agree", "agree")
	})
	t.Run("the main loop reads the answer to game over", func(t *testing.T) {
		edit := stubEdit{
			"switch (tolower(getchar()))", "switch (tolower(getchar()) * !is_dead())",
			"while (!obey()) continue;", "again: while (!obey()) if (is_dead()) goto deal;",
			stubNewGame, "deal: " + stubNewGame,
			"getchar();\n\t}\n}", "goto again;\n\t}\n}",
		}
		compareStub(t, edit).wantVerdicts("agree", "agree")
	})
}

// Planted games often make their largest tile on a dead board, where either prompt may come.
func TestCompareTellsRewordedPromptsApart(t *testing.T) {
	t.Parallel()
	var (
		rewordsWin  = stubEdit{"恭喜过关", "Well done"}
		rewordsOver = stubEdit{"重新开始", "to start again"}
		winsAt256   = stubEdit{stubWins, "before < 256 && record == 256"}
		winsAt4096  = stubEdit{stubWins, "before < 4096 && record == 4096"}
	)
	for name, c := range map[string]struct {
		edit    stubEdit
		planted int // the largest tile, two of which join
		parts   []rulePart
	}{
		"a lower tile":  {winsAt256, 128, []rulePart{winPart}},
		"a higher tile": {slices.Concat(rewordsOver, winsAt4096), 2048, []rulePart{winPart}},
		"the board is cleared before game over": {
			slices.Concat(rewordsOver, winsAt256, clearsEarly), 128, []rulePart{winPart},
		},
		"game over resets the score": {
			slices.Concat(rewordsOver, winsAt256, resetsTheScore), 1024,
			[]rulePart{winPart, gameOverPart},
		},
		"game over takes two keys": {
			slices.Concat(rewordsOver, wantsTwoKeys), 128, []rulePart{gameOverPart},
		},
	} {
		t.Run(name, func(t *testing.T) {
			edit := slices.Concat(restructured, rewordsWin, c.edit) // which skips the slow proof
			r := compareStub(t, edit, withTilesUpTo(c.planted), withMorePlants, withNoSearch)
			r.wantVerdicts("differ", "differ").wantParts("differ", c.parts...)
		})
	}
}

func TestCompareAWinThatSharesTheCodeOfGameOver(t *testing.T) {
	t.Parallel()
	edit := stubEdit{
		"arr[16], total;", "arr[16], total, won;",
		"fputs(\"恭喜过关，请按任意键继续！\", stdout);\n\t\tgetchar();", "won = 1;",
		"!is_dead(); draw()", "!won && !is_dead(); draw()",
		`puts("game over!`, `puts(won ? "You win!" : "game over!`,
		stubNewGame, stubNewGame + " won = 0;",
	}
	for name, first := range map[string]stubSetting{
		"a win comes first":     withPTY,
		"game over comes first": withFewMoves, // so that only planted games win
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, slices.Concat(edit, restructured), first,
				withTilesUpTo(1024), withMorePlants, withNoSearch)
			r.wantVerdicts("differ", "differ").wantParts("differ", winPart)
			r.wantOnce("The answer to the win prompt changes the game")
			r.wantNone("Only the Go program waits", "A pipe does not show this")
		})
	}
}

// One call reads both answers, so a run's later prompt could cast doubt on its first.
func TestTheSameKeysAreJudgedAlikeOnAPipeAndOnAPTY(t *testing.T) {
	t.Parallel()
	Need(t, cCompiler()[0])
	var (
		takesTwoKeys   = stubEdit{"draw(1);", "draw(1); draw(1);"}
		dealsAWinAgain = stubEdit{stubNewGame, stubNewGame + " if (total) arr[0] = arr[1] = 1024;"}
	)
	for name, run := range map[string]struct {
		edit   stubEdit
		joined int // the first move joins two of these, and leaves a dead board
		fault  findingKind
	}{
		"a win comes first":     {winsAt1024, 512, extraWin},
		"game over comes first": {slices.Concat(takesTwoKeys, dealsAWinAgain), 128, wrongNextGame},
	} {
		t.Run(name, func(t *testing.T) {
			edit := slices.Concat(readsBothAnswersInOneCall, run.edit, stubEdit{"按任意键", "any key"})
			c := smallComparison(t, io.Discard)
			c.usesPTY = true
			Check(t, c.build(WriteFile(t, t.TempDir()+"/copy.c", edit.source(t))))
			c.examine()
			tr := c.promptTrial('x')
			tr.keys = "x" + tr.keys + "xx" // or every planted tile would count as new
			tr.plant.board[0], tr.plant.board[1] = run.joined, run.joined
			found := c.judgeWithPTY(c.runCopy(tr, nil), true)
			Check(t, c.err)
			WantEqual(t, "the fault is found", found.of(run.fault) != nil, true)
			for _, f := range found {
				WantEqual(t, fmt.Sprintf("%q %s: only on a pty", f.what, f.when), f.inC.onPTY, false)
			}
		})
	}
}

func TestCompareACopyThatCannotBeSeeded(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"another generator": "lrand48() % 16",
		"rand and more":     "(rand() + lrand48()) % 16",
	} {
		edit := stubEdit{"srand(42);", "srand48(getpid());", "rand() % 16", source}
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, edit, withSureWin).wantVerdicts("not compared", "agree")
			r.wantParts("not compared", newTilesPart).wantOnce("The harness cannot seed this copy")
		})
	}
	unseedable := stubEdit{"srand(42);", "srand48(getpid());", "rand() % 16", "lrand48() % 16"}
	t.Run("other keys are shown on a planted board", func(t *testing.T) {
		r := compareStub(t, slices.Concat(unseedable, usesWASD), withBytes("wasdijkl"))
		WantText(t, r.finding("The keys differ").text, "come by chance", " BOARD='")
	})
	t.Run("the other parts are judged", func(t *testing.T) {
		edit := slices.Concat(unseedable, halvesPoints, winsAt1024, resetsTheScore)
		r := compareStub(t, edit, withSureWin)
		r.wantVerdict("New tiles", "not compared")
		r.wantVerdict("Moves", "agree")
		for _, heading := range []string{pointsDiffer, "C program waits", "another score"} {
			WantText(t, r.finding(heading).text, " BOARD='")
		}
		newGame := r.finding("another score").run()[0].stdout
		WantText(t, newGame[strings.LastIndex(newGame, compatOver):], "总分是：0\n")
	})
}

// The proof and the search

func TestCompareACopyWithRenamedFunctions(t *testing.T) {
	r := compareStub(t, stubEdit{"_pre", "_all", "is_dead", "is_over"})
	r.wantVerdicts("agree", "agree")
	r.wantOnce("The proof of the moves is skipped", "The proof of game over is skipped")
}

func TestTheVerdictsSayThatAProofWasSkipped(t *testing.T) {
	t.Parallel()
	const moves = "Moves and Points rest on play alone, as their proof was skipped.\n"
	const over = "Game over rests on play alone, as its proof was skipped.\n"
	for name, c := range map[string]struct {
		edit stubEdit
		want string
	}{
		"neither":   {nil, ""},
		"the moves": {stubEdit{"_pre", "_all"}, moves},
		"both":      {stubEdit{"_pre", "_all", "is_dead", "is_over"}, moves + over},
	} {
		t.Run(name, func(t *testing.T) {
			compareStub(t, c.edit).wantOnce("\nGame over: agree\n" + c.want + "\nRules: agree\n")
		})
	}
}

func TestCompareACopyWhoseMovesAddTheTile(t *testing.T) {
	edit := stubEdit{
		"push(n, 4); }", "push(n, 4); if (changed) drop_tile(); changed = 0; }",
		"static int changed", "static void drop_tile(void);\nstatic int changed",
	}
	r := compareStub(t, edit).wantVerdicts("agree", "agree")
	r.wantOnce("The rest is skipped", "Moves and Points rest on play alone")
}

func TestCompareFindsFewKeysForAMergeBug(t *testing.T) {
	t.Parallel()
	inOneColumn := atStubMerge("if (tile == 16 && wall == 13 && stride == -4) total++;")
	inEachRow := atStubMerge("if (tile == 16 && stride == 1) total++;")
	for name, edit := range map[string]stubEdit{
		"in one column and direction": inOneColumn,
		"without the proof":           append(inEachRow, "_pre", "_all"),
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
		r := compareStub(t, edit, withWholeProof, withEverySample, withEveryPlant)
		r.wantVerdicts("differ", "agree")
		r.wantParts("differ", movesPart).wantOnce("of 1719616 moves differ", "on a planted board")
		r.wantOnce(" 16384 16384        0     2     0 16384        0     2     0 32768\n")
		r.wantOnce("printf 'l' | SEED=1 BOARD='0 0 0 0 0 0 0 0 0 0 16384 16384 ")
	})
	t.Run("a crash", func(t *testing.T) {
		edit := atStubMerge("if (tile == 16384) abort();")
		r := compareStub(t, edit, withWholeProof, withNoPlants)
		r.wantVerdicts("differ", "differ")
		crash := r.finding("crashed with SIGABRT (aborted) on a planted board, after key 1, 'i'")
		WantEqual(t, "the command's status", crash.run()[0].status, 128+int(syscall.SIGABRT))
		WantEqual(t, "tiles of 16384", strings.Count(r.text, "\n  16384 "), 2)
	})
	t.Run("game over", func(t *testing.T) {
		edit := stubEdit{"n < 12 &&", "n < 12 && arr[n] < 4096 &&"}
		r := compareStub(t, edit, withTilesUpTo(4096), withNoPlants)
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

func TestProofLetsACopyRefuseOnlyATileThatNoGameHas(t *testing.T) {
	t.Parallel()
	for refused, verdict := range map[string]string{"262144": "agree", "131072": "differ"} {
		t.Run(refused, func(t *testing.T) {
			edit := atStubMerge("if (2 * tile == " + refused + ") abort();")
			compareStub(t, edit, withWholeProof, withNoPlants).wantVerdicts(verdict, verdict)
		})
	}
}

func TestProofFindsAMergeAcrossLines(t *testing.T) {
	// After a move to the left, the end of the top row merges with the start of the next.
	const across = "if (arr[3] && arr[3] == arr[4]) { total += arr[3] *= 2; arr[4] = 0; }"
	r := compareStub(t, stubEdit{"push(4 * n, 1); }", "push(4 * n, 1); " + across + " }"})
	r.wantVerdicts("differ", "agree").wantParts("differ", movesPart)
	if !regexp.MustCompile(`\n  [1-9]\d* of \d+ moves differ`).MatchString(r.text) {
		t.Errorf("want the proof to count some wrong moves, in:\n%s", r.text)
	}
}

func TestProofFindsAMergeAcrossLinesThatPlayDoesNotReach(t *testing.T) {
	const across = "if (arr[3] == 8192 && arr[4] == 8192) arr[3] *= 2, arr[4] = 0;"
	edit := stubEdit{"push(4 * n, 1); }", "push(4 * n, 1); " + across + " }"}
	r := compareStub(t, edit, withTilesUpTo(8192), withEverySample, withNoPlants)
	r.wantVerdicts("differ", "agree")
	r.wantParts("differ", movesPart).wantOnce("The move differs on a planted board")
}

func TestSolverFindsKeysForABugPastTheWin(t *testing.T) {
	t.Parallel()
	c := testComparison(t, io.Discard)
	for d := range directions {
		for _, q := range everyLine(d, 0, rank(2048)) {
			if b := q.board(); b.sum() > 2048+256 && b.largest() == 2048 {
				c.wrongLines[lineMoveOn(&b, d, 0)] = wrongMove
			}
		}
	}
	s := &keySearch{c: c, best: &finding{kind: wrongMove}, game: newGame(setup{rules: original})}
	var tr trial
	for solve := solverMover(); tr.keys == "" && tr.seed < 20; {
		tr.seed++
		tr.keys = s.keysToWrongLine(tr.seed, mostSolverKeys, solve)
	}
	if tr.keys == "" {
		t.Fatal("got no keys on 20 seeds, want some")
	}
	tr.keys = tr.keys[:len(tr.keys)-1]
	shown := strings.Join(lastBoardIn(c.runPort(tr)), " ")
	Check(t, c.err)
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
