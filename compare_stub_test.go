//go:build linux

// Helpers that compare an edited testdata/original/stub.c, and check the report.

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "2048/internal/testkit"
)

const (
	stubPath  = "testdata/original/stub.c"
	stubMerge = "open = -1;" // its last statement in a merge
)

// A stubEdit is pairs of old and new text.
type stubEdit []string

// atStubMerge is an edit that runs a C statement after each merge of two tiles.
func atStubMerge(statement string) stubEdit { return stubEdit{stubMerge, stubMerge + statement} }

func (edit stubEdit) applyTo(t *testing.T, source string) string {
	for pair := range slices.Chunk(edit, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the source has no %q to edit", pair[0])
		}
		source = strings.ReplaceAll(source, pair[0], pair[1])
	}
	return source
}

// A stubReport is what the comparison said of a copy.
type stubReport struct {
	t      *testing.T
	text   string
	agreed bool
}

// A stubSetting makes the comparison of a stub larger, or otherwise different.
type stubSetting func(*comparison)

// withWholeSearch lets the search run to its end, however busy the machine is.
func withWholeSearch(c *comparison) { c.searchTime = Patience }

func withNoSearch(c *comparison) { c.searchTime = 0 }

func withWholeProof(c *comparison) { c.topRank = rank(131072) }

func withEveryByte(c *comparison) { c.bytesTried = everyByte }

func withBytes(tried string) stubSetting {
	return func(c *comparison) { c.bytesTried = []byte(tried) }
}

func withPTY(c *comparison) { c.usesPTY = true }

func withEdgeSeeds(c *comparison) { c.seeds = edgeSeeds }

// compareStub is compareStubAlone beside other tests, as much of its time is spent waiting.
func compareStub(t *testing.T, edit stubEdit, settings ...stubSetting) stubReport {
	t.Parallel()
	return compareStubAlone(t, edit, settings...)
}

// compareStubAlone gives an edited stub a small comparison.
func compareStubAlone(t *testing.T, edit stubEdit, settings ...stubSetting) stubReport {
	Need(t, cCompiler()[0])
	source := WriteFile(t, t.TempDir()+"/my 2048.c", edit.applyTo(t, ReadFile(t, stubPath)))
	var out strings.Builder
	c := newComparison(t, &out, t.TempDir()+"/it's kept")
	c.seeds = []uint32{2}
	c.bytesTried = []byte(moveLetters)
	c.usesPTY = false
	c.topRank = rank(32)
	c.searchTime = 20 * time.Millisecond
	for _, apply := range settings {
		apply(c)
	}
	agreed := c.compare(source)
	text := out.String()
	if regexp.MustCompile(`[^\n\P{Cc}]`).MatchString(text) || !utf8.ValidString(text) {
		t.Errorf("the report has raw bytes, want printable text: %q", text)
	}
	Eventually(t, func() bool { return len(processesOf(c.program)) == 0 }, func() string {
		return fmt.Sprintf("the C program still runs as %v", processesOf(c.program))
	})
	r := stubReport{t, text, agreed}
	r.wantCommandsToWork()
	return r
}

func processesOf(program string) (running []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		if path, err := os.Readlink(process + "/exe"); err == nil && path == program {
			running = append(running, process)
		}
	}
	return running
}

// verdictOn returns the verdict on a line of the report, without its reason.
func (r stubReport) verdictOn(name string) (verdict string) {
	line := regexp.MustCompile(`(?m)^` + name + `: (.*?)( \(.*\))?$`)
	for _, match := range line.FindAllStringSubmatch(r.text, -1) {
		verdict += match[1]
	}
	return verdict
}

func (r stubReport) wantVerdict(name, want string) {
	r.t.Helper()
	if got := r.verdictOn(name); got != want {
		r.t.Errorf("%s: got %q, want %q, in:\n%s", name, got, want, r.text)
	}
}

// wantVerdicts takes "" for a verdict that should not be given.
func (r stubReport) wantVerdicts(rules, screen string) stubReport {
	r.t.Helper()
	r.wantVerdict("Rules", rules)
	r.wantVerdict("Screen", screen)
	agree := rules == "agree" && screen == "agree"
	WantEqual(r.t, "succeeds", r.agreed, agree)
	WantEqual(r.t, "says so", strings.Contains(r.text, "The programs agree on "), agree)
	return r
}

// wantParts wants one verdict on the given parts, and "agree" on the others.
func (r stubReport) wantParts(verdict string, parts ...rulePart) stubReport {
	r.t.Helper()
	for _, part := range ruleParts {
		want := "agree"
		if slices.Contains(parts, part) {
			want = verdict
		}
		r.wantVerdict(string(part), want)
	}
	return r
}

// wantOnce wants each text to stand in the report exactly once.
func (r stubReport) wantOnce(texts ...string) stubReport {
	r.t.Helper()
	for _, text := range texts {
		if got := strings.Count(r.text, text); got != 1 {
			r.t.Errorf("%q stands %d times, want once, in:\n%s", text, got, r.text)
		}
	}
	return r
}
