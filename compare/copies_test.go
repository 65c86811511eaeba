//go:build linux

// Tests of the comparison on copies that are built or written in other ways, and on those
// that hang, crash or exit.

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestCompareAnUneditedCopy(t *testing.T) {
	r := compareStub(t, nil, withEveryByte, withEveryMove, withEverySample, withPTY)
	r.wantVerdicts("agree", "agree").wantParts("agree")
	r.wantOnce("Building ", " 0 of 60736 moves differ", " 0 of 82000 boards differ")
	r.wantOnce("Playing seed 1 of 1", "(1 also on a pty)", " 1 wins")
}

func TestCompareASourceThatCannotBeRead(t *testing.T) {
	folder := t.TempDir()
	for source, want := range map[string]string{
		folder + "/\x1b.c": "The source is missing: there is no file " + folder + `/\x1b.c.`,
		folder:             "The source cannot be read: read " + folder + ": is a directory.",
	} {
		var out strings.Builder
		WantEqual(t, "the error", testComparison(t, &out).compare(source), errNoAgreement)
		WantEqual(t, "the report", out.String(), want+"\n")
	}
}

func TestCompareACopyThatDoesNotCompile(t *testing.T) {
	r := compareStub(t, stubEdit{";\n", " \x1b oops;\n"}).wantVerdicts("", "")
	WantText(t, r.text, "does not compile", "my 2048.c:10:", "error")
	if got := strings.Count(r.text, "\n"); got > 20 {
		t.Errorf("got %d lines, want at most 20:\n%s", got, r.text)
	}
}

func TestCompareACopyPastedFromAWebPage(t *testing.T) {
	edit := stubEdit{" ", "\u00a0", "\n", "\r\n", "/*\u00a0A\u00a0", "\ufeff/*"}
	compareStub(t, edit).wantVerdicts("agree", "agree")
}

func TestCompareOnMusl(t *testing.T) {
	t.Setenv("CC", Need(t, "musl-gcc")+" -static")
	r := compareStubAlone(t, nil, withEdgeSeeds).wantVerdicts("agree", "agree")
	r.wantOnce("musl-gcc -static", "the harness brings glibc's random numbers")
}

func TestCommandsWorkInAFolderWithAControlCodeInItsName(t *testing.T) {
	inOddFolder := func(c *comparison) {
		c.keepIn += "/\x1b[2J"
		Check(t, os.Mkdir(c.keepIn, 0o700))
	}
	r := compareStub(t, halvesPoints, inOddFolder, withFewMoves)
	WantText(t, r.finding(pointsDiffer).text, `\033\133\062J`)
}

func TestCompareInAFolderWithAnyName(t *testing.T) {
	t.Parallel()
	Need(t, cCompiler()[0])
	for _, name := range []string{`a\b`, "a\u3000b", `a"b`, "a\nb", "a\u0085b"} {
		var out strings.Builder
		c := smallComparison(t, &out)
		c.home += "/" + name
		source := WriteFile(t, c.home+"/2048.c", stubEdit{}.source(t))
		if err := c.build(source); err != nil {
			t.Errorf("in %q: %v\n%s", name, err, &out)
		}
	}
}

func TestCompareACopyThatUsesLibm(t *testing.T) {
	edit := stubEdit{
		"#include <signal.h>", "#include <math.h>",
		"total += 2 * tile;", "total += 2 << lround(log2(tile));",
	}
	compareStub(t, edit).wantVerdicts("agree", "agree")
}

func TestCompareAProgramInSeveralFilesWithOtherNames(t *testing.T) {
	t.Setenv("CC", Need(t, cCompiler()[0])+" -Dstate=arr -Dscore=total")
	folder := t.TempDir()
	first, second, _ := strings.Cut(stubEdit{"arr", "state", "total", "score"}.source(t), "\n\n")
	WriteFile(t, folder+"/copy.c", first+"\n")
	WriteFile(t, folder+"/main.c", second)
	all := WriteFile(t, folder+"/all.c", "#include \"copy.c\"\n#include \"main.c\"\n")
	var out strings.Builder
	if err := smallComparison(t, &out).compare(all); err != nil {
		t.Errorf("%v:\n%s", err, &out)
	}
}

func TestCompareACopyThatUsesRandom(t *testing.T) {
	edit := stubEdit{"srand(", "srandom(", "rand()", "random()", "int cell;", "int cell, random;"}
	compareStub(t, edit).wantVerdicts("agree", "agree")
}

func TestCompareACopyThatSleeps(t *testing.T) {
	edit := stubEdit{`system("clear");`, `system("clear"); sleep(9); usleep(900000);`}
	edit = append(edit, atStubStart(`system("sleep 9"); system("true; sleep 9");`)...)
	compareStub(t, edit, withPTY).wantVerdicts("agree", "agree")
}

func TestCompareACopyThatSetsUpTheTerminalInAnotherWay(t *testing.T) {
	t.Parallel()
	Need(t, "stty")
	const stubWay = "if (tcgetattr(0, &mode) == 0)"
	for name, edit := range map[string]stubEdit{
		"with stty":     {stubWay, `system("stty -icanon -echo"); if (0)`},
		"with its path": {stubWay, `if (system("/bin/stty -icanon -echo")) exit(1); if (0)`},
		"and complains of a failure": {
			stubWay, `if (tcgetattr(0, &mode)) perror("get");`,
			"tcsetattr(0, TCSANOW, &mode);", `if (tcsetattr(0, TCSANOW, &mode)) exit(1);`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			compareStub(t, edit, withPTY).wantVerdicts("agree", "agree")
		})
	}
}

func TestEachRunHasAnEmptyFolderAndHome(t *testing.T) {
	t.Parallel()
	const keepsRecord = `FILE *file = fopen(path, "a+");
		fscanf(file, "%d", &record); fputs("64 ", file); fclose(file);`
	for name, folder := range map[string]string{"folder": `"."`, "home": `getenv("HOME")`} {
		setPath := `char path[999]; sprintf(path, "%s/best", ` + folder + `);`
		edit := atStubStart(setPath + keepsRecord)
		t.Run(name, func(t *testing.T) { compareStub(t, edit).wantVerdicts("agree", "agree") })
		t.Run(name+" of a pasted command", func(t *testing.T) {
			r := compareStub(t, append(edit, halvesPoints...), withFewMoves)
			commands := pipedCommand.FindAllString(r.finding(pointsDiffer).text, -1)
			line, here := commands[len(commands)-1], t.TempDir()
			paste := func() outcome { return outcomeOf(t, command(t, here, "sh", "-c", line)) }
			first := paste()
			WantEqual(t, "pasted again", paste(), first)
		})
	}
}

func TestCompareACopyWithoutArr(t *testing.T) {
	r := compareStub(t, stubEdit{"arr", "grid"}).wantVerdicts("not compared", "agree")
	r.wantParts("not compared", ruleParts...)
	r.wantOnce("The rules cannot be compared: that needs the global int arr[16].\n")
	r.wantOnce("\nMoves: not compared (no arr)\n")
}

func TestCompareNamesOnlyWhatACopyLacks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit stubEdit
		want []string
	}{
		"total": {
			stubEdit{"total", "points"},
			[]string{"needs the global int total.\n", "\nWin: not compared (no total)\n"},
		},
		"arr and total": {
			stubEdit{"total", "points", "arr", "grid"},
			[]string{
				"needs the globals int arr[16] and int total.\n",
				"\nWin: not compared (no arr and no total)\n",
			},
		},
		"one move": {
			stubEdit{"move_down_pre", "sink"},
			[]string{"skipped: it needs move_down_pre.\n", " boards differ.\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			compareStub(t, c.edit, withFewMoves).wantOnce(c.want...)
		})
	}
}

func TestCompareACopyWithALargerBoard(t *testing.T) {
	r := compareStub(t, stubEdit{"arr[16]", "arr[25]", "rand() % 16", "rand() % 25"})
	r.wantParts("not compared", ruleParts...).wantVerdict("Rules", "not compared")
	r.wantOnce("The rules cannot be compared: arr has 25 cells, not 16.")
}

func TestCompareSomeOtherGame(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{
		"that exits":   "return 0;",
		"that crashes": "abort();",
	} {
		t.Run(name, func(t *testing.T) {
			otherGame := `puts("2048"); while (getchar() != 'j') continue; ` + ending
			r := compareStub(t, stubEdit{"arr", "grid", "srand(42);", otherGame})
			r.wantVerdicts("not compared", "differ").wantParts("not compared", ruleParts...)
		})
	}
}

func TestCompareACopyWithoutArrThatQuits(t *testing.T) {
	r := compareStub(t, append(withStubKey("case 'q': exit(0);"), "arr", "grid"))
	r.wantVerdicts("not compared", "differ").wantOnce("exited with status 0 on seed")
}

func TestCompareTheWinPromptOfACopyWithoutArr(t *testing.T) {
	r := compareStub(t, stubEdit{"arr", "grid", "恭喜过关", "Well done"}, withEdgeSeeds)
	r.wantVerdicts("not compared", "differ").wantOnce(`  C:  \x1b[H\x1b[2J\x1b[3JWell done`)
}

func TestCompareACopyThatDoesNotUseGetchar(t *testing.T) {
	r := compareStub(t, stubEdit{"tolower(getchar())", "tolower(getc(stdin))"})
	r.wantVerdicts("not compared", "not compared").wantParts("not compared", ruleParts...)
	r.wantOnce("getchar, which is unsupported")
}

// Halts

func TestCompareACopyThatLoopsForEver(t *testing.T) {
	const timedOut = 124
	r := compareStub(t, stubEdit{"\tchanged = 0;", ""}).wantVerdicts("differ", "differ")
	r.wantOnce("stopped answering (it is busy in a loop) on seed ", "a new tile too many")
	outcomes := r.finding(copyHung).run()
	WantEqual(t, "the C command's status", outcomes[len(outcomes)-1].status, timedOut)
}

func TestCompareACopyThatCrashes(t *testing.T) {
	r := compareStub(t, atStubMerge("if (total > 200) raise(SIGSEGV);"), withNoPlants)
	r.wantVerdicts("differ", "differ").wantParts("not compared", winPart, gameOverPart)
	r.wantOnce("crashed with SIGSEGV (segmentation fault) on seed ")
	outcomes := r.finding("crashed").run()
	ours, theirs := outcomes[0], outcomes[1]
	lastFrame := strings.LastIndex(ours.stdout, compatClear)
	WantEqual(t, "the C command's status", theirs.status, 128+int(syscall.SIGSEGV))
	WantEqual(t, "the C command's output", theirs.stdout, ours.stdout[:lastFrame])
	WantText(t, r.finding("crashed").paste()[1].stderr, "Segmentation fault")
}

func TestCompareACopyThatCrashesOnOneKey(t *testing.T) {
	// Play leaves this byte out, as a terminal keeps it for itself.
	edit := append(withStubKey("case 3: abort();"), "rand() % 16", "lrand48() % 16")
	r := compareStub(t, edit, withBytes("ijkl\x03"), withEdgeSeeds).wantVerdicts("differ", "differ")
	r.wantParts("not compared", keysPart, newTilesPart)
	WantText(t, r.finding("crashed with SIGABRT").text, `printf '\003' | SEED=1 BOARD=`)
}

func TestCompareACopyThatCrashesOnEveryMove(t *testing.T) {
	r := compareStub(t, stubEdit{"if (changed) drop_tile();", "abort();"})
	r.wantVerdicts("differ", "differ") // but the proof has still judged the moves
	r.wantParts("not compared", keysPart, pointsPart, newTilesPart, winPart, gameOverPart)
}

func TestCompareACopyThatCrashesAtOnce(t *testing.T) {
	r := compareStub(t, stubEdit{"srand(42);", "abort();"}).wantVerdicts("differ", "differ")
	r.wantParts("not compared", ruleParts...).wantOnce("SIGABRT (aborted) on seed 2, before the")
}

func TestCompareACopyThatHaltsInOtherWays(t *testing.T) {
	t.Parallel()
	for statement, want := range map[string]string{
		`for (;;) puts("again");`: "stopped answering (it prints over 64 KiB for one key)",
		`printf("%70000s", "");`:  "stopped answering (it prints over 64 KiB for one key)",
		"{ fork(); pause(); }":    "stopped answering (it is silent)",
		"exit(3);":                "exited with status 3",
	} {
		t.Run(want, func(t *testing.T) {
			edit := stubEdit{"changed = 0;", "changed = 0; if (total > 900) " + statement}
			r := compareStub(t, edit, withNoSearch).wantVerdicts("differ", "differ")
			r.wantOnce("The C program " + want + " on seed 2, after key ")
		})
	}
}
