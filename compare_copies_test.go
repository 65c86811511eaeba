//go:build linux

package main

import (
	"io"
	"strings"
	"testing"
)

func TestCompareAnUneditedCopy(t *testing.T) {
	r := compareStub(t, withSolverAndPTY).wantVerdicts("agree", "agree")
	r.wantOnce("Building ", "Playing seed 1 of 1", " 0 of 20736 moves differ", " 0 of 82000 boards differ", "(1 also on a pty)", " 1 wins")
}

func TestCompareACopyWithItsOwnBannerAndAMoveBug(t *testing.T) {
	r := compareStub(t, withWholeSearch, "by chenxin", "by \\033[7mme", "push(12 + n, -4)", "push(12 + n % 3, -4)")
	r.wantVerdicts("differ", "differ").wantOnce("The screen differs", "in line 23", `  C:  +------------ by \x1b[7mme`, "The rules differ", "Before")
	r.wantReproduced("The screen differs", 0)
	r.wantReproduced("The rules differ", 1)
}

func TestCompareACopyThatClearsWithPrintf(t *testing.T) {
	r := compareStub(t, nil, `system("clear")`, `printf("\033[2J")`).wantVerdicts("agree", "differ")
	r.wantOnce("in line 1:", `  C:  \x1b[2J按`, `  Go: \x1b[H\x1b[2J\x1b[3J按`).wantReproduced("The screen differs", 0)
}

func TestCompareACopyThatLoopsForEver(t *testing.T) {
	r := compareStub(t, nil, "\tchanged = 0;", "").wantVerdicts("differ", "differ")
	r.wantOnce("stopped answering (it is busy in a loop) on seed ", "The rules differ")
	const timedOut = 124
	if _, _, theirs := r.reproduce(copyHung); theirs.status != timedOut {
		t.Errorf("the C command ends with status %d, want %d", theirs.status, timedOut)
	}
}

func TestCompareACopyThatCrashes(t *testing.T) {
	r := compareStub(t, nil, atStubMerge("if (total > 200) raise(SIGSEGV);")...).wantVerdicts("differ", "differ")
	r.wantOnce("crashed with SIGSEGV (segmentation fault) on seed ")
	_, ours, theirs := r.reproduce("crashed")
	if lastFrame := strings.LastIndex(ours.stdout, compatClear); theirs.status != 139 || theirs.stdout != ours.stdout[:lastFrame] {
		t.Errorf("the C command gives status %d and %d bytes, want 139 and Go's first %d bytes", theirs.status, len(theirs.stdout), lastFrame)
	}
}

func TestCompareACopyPastedFromAWebPage(t *testing.T) {
	compareStub(t, nil, " ", "\u00a0", "\n", "\r\n", "/*\u00a0A\u00a0", "\ufeff/*").wantVerdicts("agree", "agree")
}

func TestCompareACopySavedAsGBK(t *testing.T) {
	compareStub(t, nil, "按【", "\xb0\xb4\xa1\xbe").wantVerdicts("agree", "differ").wantOnce(`  C:  \x1b[H\x1b[2J\x1b[3J\xb0\xb4\xa1\xbeI`)
}

func TestCompareACopyThatDoesNotCompile(t *testing.T) {
	r := compareStub(t, nil, ";\n", " \x1b oops;\n").wantVerdicts("", "").wantOnce("does not compile")
	wantText(t, r.text, "my 2048.c:10:", "error")
	if got := strings.Count(r.text, "\n"); got > 20 {
		t.Errorf("got %d lines, want at most 20:\n%s", got, r.text)
	}
}

func TestCompareACopyWithoutArr(t *testing.T) {
	compareStub(t, nil, "arr", "grid").wantVerdicts("", "agree").wantOnce("The rules cannot be compared: that needs the globals int arr[16]")
}

func TestCompareACopyWithRenamedFunctions(t *testing.T) {
	r := compareStub(t, nil, "_pre", "_all", "is_dead", "is_over").wantVerdicts("agree", "agree")
	r.wantOnce("The proof of the moves is skipped", "The proof of game over is skipped")
}

func TestCompareACopyWhoseMovesAddTheTile(t *testing.T) {
	r := compareStub(t, nil, "push(n, 4); }", "push(n, 4); if (changed) drop_tile(); changed = 0; }",
		"static int changed", "static void drop_tile(void);\nstatic int changed")
	r.wantVerdicts("agree", "agree").wantOnce("This part of the proof is skipped")
}

func TestCompareACopyThatDoesNotUseGetchar(t *testing.T) {
	compareStub(t, nil, "tolower(getchar())", "tolower(getc(stdin))").wantVerdicts("", "").wantOnce("getchar, which is unsupported")
}

func TestCompareACopyThatSleeps(t *testing.T) {
	compareStub(t, nil, `system("clear");`, `system("clear"); sleep(9); usleep(900000);`).wantVerdicts("agree", "agree")
}

func TestCompareACopyThatEchoes(t *testing.T) {
	compareStub(t, withSolverAndPTY, " & ~ECHO", "").wantVerdicts("agree", "differ").wantOnce(", on a pty.", "A pipe does not show this")
}

func TestCompareACopyThatHaltsInOtherWays(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ statement, want string }{
		{`for (;;) puts("again");`, "stopped answering (it prints without end)"},
		{"{ fork(); pause(); }", "stopped answering (it is silent)"},
		{"exit(3);", "exited with status 3"},
	} {
		t.Run(c.want, func(t *testing.T) {
			noSearch := func(c *comparison) { c.searchTime = 0 }
			r := compareStub(t, noSearch, `puts("game over!`, "if (total > 900) "+c.statement+` puts("game over!`)
			r.wantVerdicts("differ", "differ").wantOnce("The C program " + c.want + " on seed 2, after key ")
		})
	}
}

func TestCompareFindsFewKeysForAMergeBug(t *testing.T) {
	for name, edits := range map[string][]string{
		"in one column and direction": atStubMerge("if (tile == 16 && wall == 13 && stride == -4) total++;"),
		"without the proof":           append(atStubMerge("if (tile == 16 && stride == 1) total++;"), "_pre", "_all"),
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, func(c *comparison) { withWholeSearch(c); c.seeds = edgeSeeds }, edits...)
			r.wantVerdicts("differ", "differ").wantOnce("The screens are the same until").wantReproduced("The rules differ", 30)
		})
	}
}

func TestProofFindsWhatPlayDoesNotReach(t *testing.T) {
	wholeProof := func(c *comparison) { c.topRank = rank(131072) }
	t.Run("a move", func(t *testing.T) {
		r := compareStub(t, wholeProof, atStubMerge("if (tile == 16384 && wall == 11) line[used - 1] = tile;")...)
		r.wantVerdicts("differ", "agree").wantOnce("of 1679616 moves differ", "in the move 'l' (right)", "found no keys",
			"*     0     0 16384 16384        0     0     0 16384        0     0     0 32768\n")
	})
	t.Run("a crash", func(t *testing.T) {
		r := compareStub(t, wholeProof, atStubMerge("if (tile == 16384) abort();")...)
		r.wantVerdicts("differ", "differ").wantOnce("crashed with SIGABRT (aborted) in the move 'i' (up)")
		if got := strings.Count(r.text, "\n  16384 "); got != 2 {
			t.Errorf("the board has %d tiles of 16384, want 2, in:\n%s", got, r.text)
		}
	})
	t.Run("game over", func(t *testing.T) {
		r := compareStub(t, func(c *comparison) { c.topRank = rank(4096) }, "(n < 12 &&", "(n < 12 && arr[n] < 4096 &&")
		r.wantVerdicts("differ", "agree").wantOnce("only the C program takes this for game over")
	})
}

func TestSolverFindsKeysForABugPastTheWin(t *testing.T) {
	c := newComparison(t, io.Discard, "")
	for d := range directions {
		for _, q := range everyLine(d, 0, rank(2048)) {
			if b := q.board(); b.sum() > 2048+256 && b.largest() == 2048 {
				c.wrongLines[lineMoveOn(&b, d, 0)] = true
			}
		}
	}
	tr := trial{}
	for solve := solverMover(); tr.keys == "" && tr.seed < 20; {
		tr.seed++
		tr.keys = c.keysToWrongLine(tr.seed, mostSolverKeys, solve)
	}
	if tr.keys == "" {
		t.Fatal("got no keys on 20 seeds, want some")
	}
	before := compatTurns(tr, "")[len(tr.keys)-1].board
	if d, _ := directionOfLetter(tr.keys[len(tr.keys)-1]); !c.wrongLines[lineMoveOn(&before, d, 0)] {
		t.Errorf("seed %d: the keys lead to %v, want a line with 2048 and over 256 more", tr.seed, before)
	}
}

func TestCompareOnMusl(t *testing.T) {
	t.Setenv("CC", need(t, "musl-gcc")+" -static")
	r := compareStubAlone(t, func(c *comparison) { c.seeds = edgeSeeds }).wantVerdicts("agree", "agree")
	r.wantOnce("musl-gcc -static", "the harness brings glibc's sequence")
}

func TestCompareASourceThatCannotBeRead(t *testing.T) {
	folder := t.TempDir()
	for source, want := range map[string]string{
		folder + "/\x1b.c": "The source is missing: there is no file " + folder + `/\x1b.c.`,
		folder:             "The source cannot be read: read " + folder + ": is a directory.",
	} {
		var out strings.Builder
		wantEqual(t, "succeeds", newComparison(t, &out, folder).compare(source), false)
		wantEqual(t, "the report", out.String(), want+"\n")
	}
}

func TestCompareACopyThatUsesRandom(t *testing.T) {
	r := compareStub(t, nil, "srand(", "srandom(", "rand()", "random()", "int cell;", "int cell, random;")
	r.wantVerdicts("agree", "agree")
}

func TestCompareACopyWithALongerBanner(t *testing.T) {
	const banner = "+------------ by chenxin -----------+"
	t.Run("beside Go's", func(t *testing.T) {
		r := compareStub(t, nil, banner, banner+" and me").wantVerdicts("agree", "differ")
		r.wantOnce("* " + banner + " and me   " + banner + "\n")
	})
	t.Run("far along a line", func(t *testing.T) {
		long := strings.Repeat("总", 200)
		detail := screenDetail(long+"mine"+long, long+"ours"+long)
		wantText(t, detail, "  C:  ...总", "总mine总", "总ours总", "总...\n")
	})
}
