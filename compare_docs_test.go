//go:build linux

// Tests that the examples in docs/compare.md and docs/original.md are real.

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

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
	page := ReadFile(t, "docs/compare.md")
	var edit stubEdit
	for _, sed := range regexp.MustCompile(`-e 's/(.*?)/(.*?)/'`).FindAllStringSubmatch(page, -1) {
		edit = append(edit, sed[1:]...)
	}
	WantText(t, page, stubPath+" >", " SEEDS=1\n")
	withOneMoreSeed := func(c *comparison) { c.seeds = append(slices.Clone(edgeSeeds), 1) }
	r := compareStub(t, edit, withOneMoreSeed, withWholeSearch)

	_, got, _ := strings.Cut(r.text, "\n\n")
	keptProgram := regexp.MustCompile(`'/.* kept/([\w-]+)'`)
	got = keptProgram.ReplaceAllString(got, "/src/2048/compared/$1")
	if want := exampleAfter(t, page, "An example report"); got != want {
		t.Errorf("the report is:\n%s\nwant that of docs/compare.md:\n%s", got, want)
	}
}

func TestTheExampleMoveIsReal(t *testing.T) {
	page := ReadFile(t, "docs/original.md")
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
