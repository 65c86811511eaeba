//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

const (
	stubPath  = "testdata/original/stub.c"
	stubMerge = "open = -1;" // its last statement in a merge
)

// atStubMerge is an edit that runs a C statement after each merge of two tiles.
func atStubMerge(statement string) []string { return []string{stubMerge, stubMerge + statement} }

// A stubReport is what the tool said of an edited stub.
type stubReport struct {
	t      *testing.T
	text   string
	agreed bool
}

// compareStub is compareStubAlone beside other tests, as much of its time is spent waiting.
func compareStub(t *testing.T, adjust func(*comparison), edits ...string) stubReport {
	t.Parallel()
	return compareStubAlone(t, adjust, edits...)
}

// compareStubAlone applies pairs of old and new text to the stub, and compares it.
// The comparison is a small one unless adjust makes it larger.
func compareStubAlone(t *testing.T, adjust func(*comparison), edits ...string) stubReport {
	need(t, cCompiler()[0])
	source := readFile(t, stubPath)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(source, edits[i]) {
			t.Fatalf("the stub has no %q to edit", edits[i])
		}
		source = strings.ReplaceAll(source, edits[i], edits[i+1])
	}
	var out strings.Builder
	c := newComparison(t, &out, t.TempDir()+"/it's kept")
	c.seeds, c.thorough, c.topRank, c.searchTime = []uint32{2}, 0, rank(32), 50*time.Millisecond
	if adjust != nil {
		adjust(c)
	}
	agreed := c.compare(writeFile(t, t.TempDir()+"/my 2048.c", source))
	if control := regexp.MustCompile(`[^\n\P{Cc}]`).FindString(out.String()); control != "" || !utf8.ValidString(out.String()) {
		t.Errorf("the report has raw bytes, want printable text: %q", out.String())
	}
	eventually(t, func() bool { return len(processesOf(c.program)) == 0 }, func() string {
		return fmt.Sprintf("the C program still runs as %v, want no process", processesOf(c.program))
	})
	return stubReport{t, out.String(), agreed}
}

func processesOf(program string) (running []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		if path, _ := os.Readlink(process + "/exe"); path == program {
			running = append(running, process)
		}
	}
	return running
}

func withSolverAndPTY(c *comparison) { c.thorough = 1 }

// withWholeSearch lets the search run to its end, however busy the machine is.
func withWholeSearch(c *comparison) { c.searchTime = patience }

// wantVerdicts takes "" for a verdict that should not be given.
func (r stubReport) wantVerdicts(rules, screen string) stubReport {
	r.t.Helper()
	for name, want := range map[string]string{"Rules": rules, "Screen": screen} {
		got := ""
		for _, match := range regexp.MustCompile(`(?m)^`+name+`: (.*)$`).FindAllStringSubmatch(r.text, -1) {
			got += match[1]
		}
		if got != want {
			r.t.Errorf("%s: got %q, want %q, in:\n%s", name, got, want, r.text)
		}
	}
	want := rules == "agree" && screen == "agree"
	if saysSo := strings.Contains(r.text, "The programs agree on "); r.agreed != want || saysSo != want {
		r.t.Errorf("succeeds: %v, says so: %v, want %v for both, in:\n%s", r.agreed, saysSo, want, r.text)
	}
	return r
}

// wantOnce wants each part to stand in the report exactly once.
func (r stubReport) wantOnce(parts ...string) stubReport {
	r.t.Helper()
	for _, part := range parts {
		if got := strings.Count(r.text, part); got != 1 {
			r.t.Errorf("%q stands %d times, want once, in:\n%s", part, got, r.text)
		}
	}
	return r
}

// reproduce runs, as printed, the two commands that follow a finding.
func (r stubReport) reproduce(heading string) (keys string, ours, theirs outcome) {
	r.t.Helper()
	commands := `(?s)` + heading + `.*?\n  (printf '([^']*)' \| 2048 --compat --seed \d+)\n  ([^\n]*)`
	match := regexp.MustCompile(commands).FindStringSubmatch(r.text)
	if match == nil {
		r.t.Fatalf("want two commands after %q in:\n%s", heading, r.text)
	}
	u := newUser(r.t, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	run := func(line string) outcome { return pipeThrough(r.t, u.command("sh", "-c", line), "") }
	return match[2], run(match[1]), run(match[3])
}

// wantReproduced wants a finding's commands to print different things.
func (r stubReport) wantReproduced(heading string, mostKeys int) {
	r.t.Helper()
	keys, ours, theirs := r.reproduce(heading)
	if len(keys) > mostKeys {
		r.t.Errorf("%s: got %d keys, want at most %d, in:\n%s", heading, len(keys), mostKeys, r.text)
	}
	if ours.status != 0 || theirs.status != 0 || ours.stdout == theirs.stdout {
		r.t.Errorf("%s: got %#v from Go and %#v from C, want status 0 and different output", heading, ours, theirs)
	}
}
