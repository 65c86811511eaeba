//go:build linux

// Tests of the comparison on copies that draw in other ways, and of what its commands show.

package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	. "2048/internal/testkit"
)

// Other screens

func TestCompareACopyWithItsOwnBannerAndAMoveBug(t *testing.T) {
	edit := stubEdit{"by chenxin", `by \033[7mme`, "push(12 + n, -4)", "push(12 + n % 3, -4)"}
	r := compareStub(t, edit, withWholeSearch).wantVerdicts("differ", "differ")
	r.wantOnce("in line 23", `  C:  +------------ by \x1b[7mme`)
	r.finding("The screen differs").wantKeysAtMost(0)
	r.finding("The move differs").wantKeysAtMost(1)
}

func TestCompareACopyWithALongerBanner(t *testing.T) {
	r := compareStub(t, stubEdit{stubBanner, stubBanner + " and me"})
	r.wantVerdicts("agree", "differ").wantOnce("* " + stubBanner + " and me   " + stubBanner + "\n")
}

func TestOnlyTheLinesThatDifferHaveAStar(t *testing.T) {
	const help, score = "按【J】向左移动\n", "总分是：0\n"
	ours := turnView{largest: 2, shown: overPrompt}.frame(false)
	for name, c := range map[string]struct {
		edits []string
		want  string // the starred rows, with single spaces
	}{
		"a line is added":    {[]string{help, help + "mine\n"}, "* mine (no line)\n"},
		"at the top":         {[]string{compatClear, compatClear + "mine\n"}, "* mine (no line)\n"},
		"a blank one":        {[]string{help, help + "\n"}, "* (no line)\n"},
		"a line is left out": {[]string{score, ""}, "* (no line) " + score},
		"a key is echoed": {
			[]string{compatClear, "j" + compatClear},
			"* j" + printable(compatClear) + " " + printable(compatClear) + "\n",
		},
		"one is added and another changed": {
			[]string{help, "mine\n" + help, score, "score 0\n"},
			"* mine (no line)\n* score 0 " + score,
		},
	} {
		theirs, starred := strings.NewReplacer(c.edits...).Replace(ours), ""
		for row := range strings.Lines(screenDetail(theirs, ours)) {
			if strings.HasPrefix(row, "*") {
				starred += strings.Join(strings.Fields(row), " ") + "\n"
			}
		}
		WantEqual(t, name, starred, c.want)
	}
}

var (
	printsNoNULs       = stubEdit{`"|        ", 10,`, `"|        ", 9,`}
	keepsScrollback    = stubEdit{`system("clear")`, `printf("\033[H\033[2J")`}
	endsALineInAReturn = stubEdit{`总分是：%d\n`, `总分是：%d\r\n`}
	endsALineInASpace  = stubEdit{`总分是：%d\n`, `总分是：%d \n`}
)

func TestWhatDiffersInAStarredRowCanBeSeen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit    stubEdit
		spelled string
		rows    int
	}{
		"NULs":              {printsNoNULs, `|        \x00|`, side},
		"a space at an end": {endsALineInASpace, `总分是：0\x20`, 1},
		"a return":          {endsALineInAReturn, `总分是：0\x0d`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, append(c.edit, keepsScrollback...), withFewMoves)
			starred := regexp.MustCompile(`(?m)^\*.*` + regexp.QuoteMeta(c.spelled))
			WantEqual(t, "rows that spell it", len(starred.FindAllString(r.text, -1)), c.rows)
			pasted := r.finding("The screen differs").paste()
			WantText(t, pasted[0].stdout+pasted[1].stdout, c.spelled)
		})
	}
}

func TestOneChangeToTheScreenHidesNoOther(t *testing.T) {
	edit := append(printsNoNULs, "record, total);", "record, total % 1000);", `game over!\n`, "")
	r := compareStub(t, edit).wantVerdicts("agree", "differ").wantOnce("The first difference")
	shown := r.shownFindings()
	if len(shown) != 3 {
		t.Fatalf("got %d findings, want 3, in:\n%s", len(shown), r.text)
	}
	WantText(t, shown[0].text, `|        \x00|`)
	score := regexp.MustCompile(`\n  C:  总分是：\d{1,3}\n  Go: (总分是：\d{4})\nTo see it`)
	WantText(t, r.finding("  Go: 总分是").paste()[0].stdout, score.FindStringSubmatch(r.text)[1])
	over := r.finding("\n  C:  (no line)\n  Go: game over!\nTo see it").paste()
	WantText(t, over[0].stdout, "game over!")
	WantEqual(t, "the copy says so", strings.Contains(over[1].stdout, "game over!"), false)
}

func TestEachChangeToTheScreenIsOneFinding(t *testing.T) {
	t.Parallel()
	var (
		echoes          = stubEdit{" & ~ECHO", ""}
		inEnglish       = stubEdit{"总分是：", "Score: ", "最大的数是：", "Largest: "}
		wrapsScore      = stubEdit{"record, total);", "record, total % 100);"}
		wrapsTiles      = stubEdit{`8d", arr[n]`, `8d", (char)arr[n]`}
		drawsOnlyAMove  = stubEdit{"while (!obey())", "while (!obey() || !changed)"}
		hasDotsForGaps  = stubEdit{`"|        ", 10,`, `"|       .", 9,`}
		marksLargeTiles = stubEdit{`"|%8d"`, `arr[n] > 16 ? "|*%7d" : "|%8d"`}
	)
	for name, c := range map[string]struct {
		edit     stubEdit
		findings int
	}{
		"every row":                   {stubEdit{`"|`, `"!`, `|"`, `!"`}, 1},
		"the echo of any key":         {echoes, 1},
		"a whole frame":               {slices.Concat(printsNoNULs, drawsOnlyAMove), 2},
		"NULs and echo":               {slices.Concat(printsNoNULs, echoes), 2},
		"NULs and a tile's text":      {slices.Concat(printsNoNULs, marksLargeTiles), 2},
		"a line's words and number":   {slices.Concat(inEnglish, wrapsScore), 2},
		"an empty cell and a number":  {slices.Concat(hasDotsForGaps, wrapsTiles), 2},
		"both prompts, each in whole": {stubEdit{"game over", "end", "请按任意键", "press"}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := compareStub(t, c.edit, withPTY).wantVerdicts("agree", "differ")
			if got := len(r.shownFindings()); got != c.findings {
				t.Errorf("got %d findings, want %d, in:\n%s", got, c.findings, r.text)
			}
		})
	}
}

func TestADifferenceFarAlongALineIsInView(t *testing.T) {
	long := strings.Repeat("总", 200)
	detail := screenDetail(long+"mine"+long, long+"ours"+long)
	WantText(t, detail, "  C:  ...总", "总mine总", "总ours总", "总...\n")
}

func TestCompareACopyThatClearsWithPrintf(t *testing.T) {
	r := compareStub(t, stubEdit{`system("clear")`, `printf("\033[2J")`})
	r.wantVerdicts("agree", "differ")
	r.wantOnce("in line 1:", `  C:  \x1b[2J按`, `  Go: \x1b[H\x1b[2J\x1b[3J按`)
	r.finding("The screen differs").wantKeysAtMost(0)
}

func TestCompareACopySavedAsGBK(t *testing.T) {
	r := compareStub(t, stubEdit{"按【", "\xb0\xb4\xa1\xbe"}).wantVerdicts("agree", "differ")
	r.wantOnce(`  C:  \x1b[H\x1b[2J\x1b[3J\xb0\xb4\xa1\xbeI`)
}

func TestCompareACopyThatEchoes(t *testing.T) {
	r := compareStub(t, stubEdit{" & ~ECHO", ""}, withPTY, withWholeSearch)
	r.wantVerdicts("agree", "differ").wantOnce(", on a pty.", "A pipe does not show this")
	typedCommand := regexp.MustCompile(`(?m)^  (.*)\n    and type '(\w)'$`)
	commands := typedCommand.FindAllStringSubmatch(r.text, -1)
	if len(commands) != 2 {
		t.Fatalf("want two commands, each with one key to type, in:\n%s", r.text)
	}
	for i, wantEcho := range []bool{false, true} {
		line, key := commands[i][1], commands[i][2]
		shown := typeInto(t, line, key)
		wantPlainText(t, strings.ReplaceAll(shown, "\r\n", "\n"))
		echoes := strings.Contains(shown, key+printable(compatClear))
		WantEqual(t, line+" echoes", echoes, wantEcho)
	}
}

func TestCompareACopyThatWritesToStandardError(t *testing.T) {
	t.Parallel()
	t.Run("a line of its own", func(t *testing.T) {
		edit := stubEdit{`printf("最大`, `fputs("DEBUG\n", stderr); printf("最大`}
		r := compareStub(t, edit).wantVerdicts("agree", "differ")
		r.wantOnce("in line 6:\n  C:  DEBUG")
		WantText(t, r.finding("The screen differs").paste()[1].stdout, "\nDEBUG\n")
	})
	t.Run("a line of the port's", func(t *testing.T) {
		edit := stubEdit{`puts("game over!\n`, `fputs("game over!\n", stderr); puts("`}
		compareStub(t, edit, withPTY).wantVerdicts("agree", "agree")
	})
	t.Run("into a log", func(t *testing.T) {
		edit := atStubStart(`stderr = fopen("log", "w"); putc(1, stderr);`)
		compareStub(t, edit).wantVerdicts("agree", "agree")
	})
}

func TestCompareACopyThatBuffersItsOutput(t *testing.T) {
	t.Parallel()
	buffers := atStubStart("static char held[9999]; setvbuf(stdout, held, _IOFBF, sizeof held);")
	flushes := append(buffers, "getchar()", "(fflush(stdout), getchar())")
	t.Run("and flushes it", func(t *testing.T) {
		compareStub(t, flushes, withPTY).wantVerdicts("agree", "agree")
	})
	t.Run("and never flushes it", func(t *testing.T) {
		r := compareStub(t, buffers, withPTY).wantVerdicts("agree", "differ")
		r.wantOnce("before the first key, on a pty.\n  C:  (no frame)\n")
	})
}

func TestCompareACopyThatPrintsWithAnotherProgram(t *testing.T) {
	edit := stubEdit{`system("clear");`, `system("clear"); system("echo mine");`}
	r := compareStub(t, edit, withPTY, withFewMoves)
	r.wantOnce("\n* mine", "A pipe does not show this").wantVerdict("Screen", "differ")
}

// Pasting the commands

func TestBothBoardsFitInOneSmallWindow(t *testing.T) {
	t.Parallel()
	const mostLines = 9 // so that two fit in 24 rows, with commands that wrap
	for name, edit := range map[string]stubEdit{
		"other points":         halvesPoints,
		"game over":            resetsTheScore,
		"a line is added":      {`总分是：%d\n`, `总分是：%d\nmine\n`},
		"a line is left out":   {`\n按【Ctrl + Z】退出游戏`, ""},
		"another way to clear": {`system("clear")`, `printf("\033c")`},
		"it never clears":      {`system("clear")`, `system("cls")`},
	} {
		t.Run(name, func(t *testing.T) {
			outcomes := compareStub(t, edit).shownFindings()[0].paste()
			WantEqual(t, "commands", len(outcomes), 2)
			for _, got := range outcomes {
				WantEqual(t, "rows of tiles", strings.Count(got.stdout, "\n|"), side)
				if strings.Count(got.stdout, "\n") > mostLines {
					t.Errorf("want at most %d lines:\n%s", mostLines, got.stdout)
				}
			}
		})
	}
}

func TestShowKeepsACharacterWholeThatComesInPieces(t *testing.T) {
	var out strings.Builder
	Check(t, show(showAll, iotest.OneByteReader(strings.NewReader("总\x1b\n分\xe6")), &out))
	WantEqual(t, "what is shown", out.String(), `总\x1b`+"\n"+`分\xe6`)
}

func TestCommandsShowADifferenceOutsideTheLastFrame(t *testing.T) {
	edit := stubEdit{`system("clear");`, `puts("mine"); system("clear"); fputs("\033c", stderr);`}
	outcomes := compareStub(t, edit, withFewMoves).finding("The screen differs").paste()
	WantText(t, outcomes[1].stdout, "mine\n", `\x1bc`)
}

func TestATypedCommandShowsWhatACopyPrintsOnlyOnATerminal(t *testing.T) {
	edit := stubEdit{`system("clear");`, `system("clear"); if (isatty(1)) puts("\033[1m");`}
	r := compareStub(t, edit, withPTY, withFewMoves)
	line := regexp.MustCompile(`(?m)^  SEED=.*`).FindString(r.text)
	WantText(t, typeInto(t, line, "j"), `\x1b[1m`)
}
