//go:build linux

// Tests of the port against the recordings, of the command as make runs it, and that the
// examples in docs/compare.md and docs/original.md are real.

package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "2048/internal/testkit"
)

func TestCompatMatchesTheRecordings(t *testing.T) {
	t.Parallel()
	wantPortToMatchRecordings(t, testComparison(t, io.Discard))
}

func wantPortToMatchRecordings(t *testing.T, c *comparison) {
	for _, seed := range edgeSeeds {
		keys, output := c.recordedKeys(seed), unzip(t, c.recordingPath(seed)+".out.gz")
		WantEqual(t, "wins in the recording", strings.Count(output, compatWin), 1)
		if overs := strings.Count(output, compatOver); overs < 3 {
			t.Errorf("seed %d: the recording has %d game overs, want at least 3", seed, overs)
		}
		for onPTY, want := range map[bool]string{false: output, true: asOnPTY(output)} {
			got := c.runPort(trial{seed: seed, keys: keys, onPTY: onPTY})
			Check(t, c.err)
			if got != want {
				t.Errorf("seed %d, on a pty %v: %s", seed, onPTY, firstWrongFrame(want, got))
			}
		}
	}
	if files, _ := os.ReadDir(c.home); len(files) > 0 {
		t.Errorf("--compat wrote %v, want no file", files)
	}
}

func unzip(t *testing.T, path string) string {
	r, err := gzip.NewReader(strings.NewReader(ReadFile(t, path)))
	Check(t, err)
	data, err := io.ReadAll(r)
	Check(t, err)
	return string(data)
}

// firstWrongFrame shows where the Go program's output leaves the C program's, if it does.
func firstWrongFrame(theirs, ours string) string {
	for n := 1; theirs != "" || ours != ""; n++ {
		var want, got string
		want, theirs = cutCompatFrame(theirs)
		got, ours = cutCompatFrame(ours)
		if got != want {
			return "Frame " + decimal(n) + " differs.\n" + screenDetail(want, got)
		}
	}
	return ""
}

// Each script stands in for a port that draws rightly, but does something else wrong.
func TestAPortThatEndsBadlyFailsTheComparison(t *testing.T) {
	t.Parallel()
	const onPipes = "test -t 0 || { printf frame; exit; }; "
	const drawAndWait = "printf frame; while read key; do :; done"
	for script, want := range map[string]string{
		"printf frame; echo oops >&2":                 "it complains: oops",
		"printf frame; exit 3":                        "exit status 3",
		onPipes + "printf fra":                        "it prints 3 bytes on a pty, not 5",
		onPipes + "trap 'exit 0' INT; " + drawAndWait: "Ctrl-C ends it with exit status 0",
		onPipes + "stty -echo; " + drawAndWait:        "it leaves the terminal's settings changed",

		onPipes + `trap 'printf "\033[?25l"; exit 130' INT; ` + drawAndWait: "other commands",
	} {
		c := testComparison(t, io.Discard)
		c.game = writeScript(t, script)
		c.runPort(trial{seed: 7, onPTY: true})
		WantText(t, fmt.Sprint(c.err), "the Go program, on seed 7: ", want)
	}
}

// writeScript lets a shell write the file. Were it open here while another test starts a
// program, it would be too busy to run.
func writeScript(t *testing.T, script string) string {
	folder := t.TempDir()
	write := `printf '#!/bin/sh\n%s\n' "$0" >script && chmod +x script`
	Check(t, command(t, folder, "sh", "-c", write, script).Run())
	return folder + "/script"
}

func TestAFailureOfTheComparisonGivesNoVerdict(t *testing.T) {
	t.Parallel()
	Need(t, cCompiler()[0])
	var out strings.Builder
	c := smallComparison(t, &out)
	c.game = c.home + "/none"
	if err := c.compare(filepath.Join(Root, stubPath)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the error of the missing game", err)
	}
	if !strings.HasSuffix(out.String(), "Playing seed 1 of 1.\n") {
		t.Errorf("want the report to end at the failure:\n%s", &out)
	}
}

// The command

// builtCommand returns the path of this command, which lies beside the built game.
var builtCommand = sync.OnceValues(func() (string, error) {
	path := filepath.Join(filepath.Dir(Binary()), "compare")
	return path, Build(".", path)
})

// A project is a top folder as make leaves it, but without the recordings.
type project struct {
	t   *testing.T
	top string
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	harness := originalData + "/harness.c"
	WriteFile(t, filepath.Join(p.top, harness), ReadFile(t, filepath.Join(Root, harness)))
	Check(t, os.Mkdir(filepath.Join(p.top, builtFolder), 0o700))
	Check(t, os.Symlink(Binary(), filepath.Join(p.top, builtFolder, "2048")))
	return p
}

func (p project) compare(args ...string) outcome {
	path, err := builtCommand()
	Check(p.t, err)
	return outcomeOf(p.t, command(p.t, p.top, path, args...))
}

func TestTheCommandAgreesAndRecordsAnew(t *testing.T) {
	t.Parallel()
	Need(t, cCompiler()[0])
	p := newProject(t)
	// With other names there is no proof of the moves, which would only take time here.
	WriteFile(t, p.top+"/mine.c", stubEdit{"_pre", "_all"}.source(t))
	got := p.compare("-original", "mine.c", "-seeds", "1", "-record")
	WantText(t, got.stdout, "\nThe programs agree on 4 seeds (3 also on a pty): ")
	WantEqual(t, "standard error", got.stderr, "")
	WantEqual(t, "status", got.status, 0)
	left, err := os.ReadDir(filepath.Join(p.top, builtFolder))
	Check(t, err)
	WantEqual(t, "files left, the game and the copy", len(left), 2)

	c := testComparison(t, io.Discard)
	c.data = filepath.Join(p.top, originalData)
	wantPortToMatchRecordings(t, c)
}

// A shell starts such a job with SIGINT ignored, and the port is ended with Ctrl-C.
func TestTheCommandAgreesInTheBackgroundOfAScript(t *testing.T) {
	t.Parallel()
	Need(t, cCompiler()[0])
	p := newProject(t)
	WriteFile(t, p.top+"/mine.c", stubEdit{"_pre", "_all"}.source(t))
	path, err := builtCommand()
	Check(t, err)
	got := outcomeOf(t, command(t, p.top, "sh", "-c", `"$0" -original mine.c -seeds 0 & wait`, path))
	WantText(t, got.stdout, "\nThe programs agree on 3 seeds (3 also on a pty): ")
	WantEqual(t, "standard error", got.stderr, "")
}

func TestTheCommandSaysWhyItFails(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	missing := outcome{stdout: "The source is missing: there is no file a.c.\n", status: 1}
	WantEqual(t, "a missing source", p.compare("-original", "a.c", "-record"), missing)
	for args, want := range map[string]string{
		"":                        usage,
		"-show some":              `"some" is not board or all`,
		"-original a.c b.c":       usage,
		"-\x1b":                   `not defined: -\x1b; ` + usage,
		"-original a.c -seeds -1": `seeds: "-1" is not a number from 0 to 1000000`,
	} {
		got := p.compare(strings.Fields(args)...)
		WantText(t, got.stderr, want)
		WantEqual(t, args+": status", got.status, 2)
	}
	elsewhere := project{t, t.TempDir()}
	WantText(t, elsewhere.compare("-original", "a.c").stderr, "in the project's top folder")
}

// The docs

// exampleAfter returns the first text block under a heading of a page.
func exampleAfter(t *testing.T, page, heading string) string {
	textBlock := regexp.MustCompile("(?s)# " + heading + "\n.*?```text\n(.*?)```")
	match := textBlock.FindStringSubmatch(page)
	if match == nil {
		t.Fatalf("want a text block under %q", heading)
	}
	return match[1]
}

func TestTheExampleReportIsReal(t *testing.T) {
	page := ReadFile(t, Root+"/docs/compare.md")
	var edit stubEdit
	for _, sed := range regexp.MustCompile(`-e 's/(.*?)/(.*?)/'`).FindAllStringSubmatch(page, -1) {
		edit = append(edit, sed[1:]...)
	}
	WantText(t, page, stubPath+" >", " SEEDS=1\n")
	withOneMoreSeed := func(c *comparison) { c.seeds = append(slices.Clone(edgeSeeds), 1) }
	r := compareStub(t, edit, withOneMoreSeed, withEveryMove, withWholeSearch)

	_, got, _ := strings.Cut(r.text, "\n\n")
	got = strings.ReplaceAll(got, filepath.Dir(Binary()), "/src/2048/compared")
	keptProgram := regexp.MustCompile(`'/.* kept/([\w-]+)'`)
	got = keptProgram.ReplaceAllString(got, "/src/2048/compared/$1")
	if want := exampleAfter(t, page, "An example report"); got != want {
		t.Errorf("the report is:\n%s\nwant that of docs/compare.md:\n%s", got, want)
	}
}

func TestTheExampleMoveIsReal(t *testing.T) {
	page := ReadFile(t, Root+"/docs/original.md")
	rows := strings.Split(exampleAfter(t, page, "One move in three passes"), "\n")[1:]
	var stages [4]board // before, and after each pass
	for row := range side {
		for i, word := range strings.Fields(rows[row]) {
			tile, err := strconv.Atoi(word)
			Check(t, err)
			stages[i/side][row*side+i%side] = tile
		}
	}
	b := stages[0]
	b.slide(left)
	WantEqual(t, "the first slide", b, stages[1])
	points := b.merge(left)
	WantEqual(t, "the merge", b, stages[2])
	b.slide(left)
	WantEqual(t, "the second slide", b, stages[3])
	WantText(t, page, "= "+decimal(points)+" points")
}

func TestEveryByteIsTriedAsAKey(t *testing.T) {
	distinct := slices.Compact(slices.Sorted(slices.Values(everyByte)))
	WantEqual(t, "the different bytes", len(distinct), 256)
}
