//go:build linux

package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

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
	r := compareStub(t, edit[1:], withWholeSearch)
	_, got, _ := strings.Cut(r.text, "\n\n")
	keptProgram := regexp.MustCompile(`'/.* kept/([\w-]+)'`)
	got = keptProgram.ReplaceAllString(got, "/src/2048/compared/$1")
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
