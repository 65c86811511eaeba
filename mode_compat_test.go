//go:build linux

package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func readRecording(t *testing.T, seed uint32) (keys, output string) {
	r, err := gzip.NewReader(strings.NewReader(readFile(t, recordingPath(seed)+".out.gz")))
	check(t, err)
	data, err := io.ReadAll(r)
	check(t, err)
	return readFile(t, recordingPath(seed)+".keys"), string(data)
}

// firstWrongFrame shows where the Go program's output leaves the C program's, if it does.
func firstWrongFrame(tr trial, theirs, ours string) string {
	want, got := compatTurns(tr, theirs), compatTurns(tr, ours)
	for n := range want {
		if got[n].printed != want[n].printed {
			return tr.findingAfter(n, "The screen differs", screenDetail(want[n].printed, got[n].printed)).text
		}
	}
	return ""
}

func TestCompatMatchesTheRecordings(t *testing.T) {
	u := newUser(t)
	for _, seed := range edgeSeeds {
		keys, output := readRecording(t, seed)
		if wins, overs := strings.Count(output, compatWin), strings.Count(output, compatOver); wins != 1 || overs < 3 {
			t.Errorf("seed %d: the recording has %d wins and %d game overs, want 1 and at least 3", seed, wins, overs)
		}
		for tr, want := range map[trial]string{
			{seed: seed, keys: keys}:              output,
			{seed: seed, keys: keys, onPTY: true}: strings.ReplaceAll(output, "\n", "\r\n"),
		} {
			if got := runCompat(u, binary, tr); got != want {
				t.Error(firstWrongFrame(tr, want, got))
			}
		}
	}
	if files, _ := os.ReadDir(u.home); len(files) > 0 {
		t.Errorf("--compat wrote %v, want no file", files)
	}
}

func TestRecordingsCatchAFaultInTheGoMerge(t *testing.T) {
	u := newUser(t)
	files, err := filepath.Glob("*.go")
	check(t, err)
	for _, name := range append(files, "go.mod", "go.sum") {
		writeFile(t, u.home+"/"+name, strings.Replace(readFile(t, name), "b[near] *= 2", "b[near] = min(2*b[near], 64)", 1))
	}
	faulty := u.home + "/faulty"
	check(t, build(u.home, faulty))
	keys, want := readRecording(t, 0)
	tr := trial{seed: 0, keys: keys}
	wantText(t, firstWrongFrame(tr, want, runCompat(u, faulty, tr)), "The screen differs on seed 0", "* 最大的数是：128")
}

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

// exampleAfter returns the first text block under a heading of docs/original.md.
func exampleAfter(t *testing.T, heading string) string {
	match := regexp.MustCompile("(?s)# " + heading + "\n.*?```text\n(.*?)```").FindStringSubmatch(readFile(t, "docs/original.md"))
	if match == nil {
		t.Fatalf("docs/original.md: want a text block under %q", heading)
	}
	return match[1]
}

func TestTheExampleReportIsReal(t *testing.T) {
	edit := regexp.MustCompile(`sed 's/(.*)/(.*)/' ` + stubPath).FindStringSubmatch(readFile(t, "docs/original.md"))
	if edit == nil {
		t.Fatal("docs/original.md: want a sed command that edits the stub")
	}
	r := compareStub(t, withWholeSearch, edit[1:]...)
	_, got, _ := strings.Cut(r.text, "\n\n")
	got = regexp.MustCompile(`'/.*/c-(\w+)'`).ReplaceAllString(got, "/src/2048/compared/c-$1")
	if want := exampleAfter(t, "An example report"); got != want {
		t.Errorf("the report is:\n%s\nwant that of docs/original.md:\n%s", got, want)
	}
}

func TestTheExampleMoveIsReal(t *testing.T) {
	var stages [4]board // before, and after each pass
	example := strings.Split(exampleAfter(t, "One move in three passes"), "\n")
	for row := range side {
		for i, word := range strings.Fields(example[1+row]) {
			tile, err := strconv.Atoi(word)
			check(t, err)
			stages[i/side][row*side+i%side] = tile
		}
	}
	b, points := stages[0], 0
	for i, pass := range []func(direction){b.slide, func(d direction) { points = b.merge(d) }, b.slide} {
		pass(left)
		if b != stages[i+1] {
			t.Errorf("pass %d gives %v, want %v as in docs/original.md", i+1, b, stages[i+1])
		}
	}
	wantText(t, readFile(t, "docs/original.md"), "= "+decimal(points)+" points")
}
