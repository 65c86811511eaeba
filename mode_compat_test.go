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
