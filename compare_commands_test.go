//go:build linux

// Running the commands of a report as printed, to check that they show its findings.

package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

// A shownFinding is the text of a finding, from its heading to its commands.
type shownFinding struct {
	t    *testing.T
	text string
}

func (r stubReport) shownFindings() (all []shownFinding) {
	upToCommands := regexp.MustCompile(`(?s).*?\n[^\n]*To see it in [^\n]*\n(  [^\n]*\n)+`)
	for _, text := range upToCommands.FindAllString(r.text, -1) {
		all = append(all, shownFinding{r.t, text})
	}
	return all
}

// finding returns the one whose heading holds the given words.
func (r stubReport) finding(heading string) shownFinding {
	r.t.Helper()
	for _, f := range r.shownFindings() {
		if strings.Contains(f.text, heading) {
			return f
		}
	}
	r.t.Fatalf("want commands after %q in:\n%s", heading, r.text)
	return shownFinding{}
}

var pipedCommand = regexp.MustCompile(`(?m)^  printf '([^']*)' \| .*`)

// run runs the commands that take their keys from a pipe. The C program's is the last.
func (f shownFinding) run() (outcomes []outcome) {
	u := newUser(f.t)
	for _, line := range pipedCommand.FindAllString(f.text, -1) {
		outcomes = append(outcomes, pipeThrough(f.t, u.command("sh", "-c", line), ""))
	}
	return outcomes
}

func (f shownFinding) wantKeysAtMost(most int) {
	f.t.Helper()
	if keys := pipedCommand.FindStringSubmatch(f.text)[1]; len(keys) > most {
		f.t.Errorf("got %d keys, want at most %d, in:\n%s", len(keys), most, f.text)
	}
}

// boardOf returns the tiles of a titled board in the finding, if it has that board.
func (f shownFinding) boardOf(title string) (tiles []string) {
	table := regexp.MustCompile(`\n  ((?:Before +)?C +Go)\n((?:[* ] [-\d ]+\n){4})`)
	match := table.FindStringSubmatch(f.text)
	if match == nil {
		return nil
	}
	column := slices.Index(strings.Fields(match[1]), title)
	for row := range strings.Lines(match[2]) {
		tiles = append(tiles, strings.Fields(row[1:])[column*side:][:side]...)
	}
	return tiles
}

// lastBoardIn returns the tiles of the last frame in a program's output.
func lastBoardIn(output string) (tiles []string) {
	output = strings.ReplaceAll(output, "\x00", "0")
	for _, cell := range regexp.MustCompile(`\| *(-?\d+)`).FindAllStringSubmatch(output, -1) {
		tiles = append(tiles, cell[1])
	}
	return tiles[max(0, len(tiles)-cells):]
}

func (f shownFinding) wantBoardShown(title string, got outcome) {
	f.t.Helper()
	want := f.boardOf(title)
	hidden := strings.HasSuffix(got.stdout, compatWin) || strings.Contains(f.text, "draws no frame")
	if want == nil || hidden || strings.Contains(f.text, "come by chance") {
		return
	}
	if shown := lastBoardIn(got.stdout); !slices.Equal(shown, want) {
		f.t.Errorf("the command for %s ends on %v, want the board in:\n%s", title, shown, f.text)
	}
}

// wantCommandsToWork wants each finding's commands to end on its boards, and to disagree.
func (r stubReport) wantCommandsToWork() {
	r.t.Helper()
	for _, f := range r.shownFindings() {
		if strings.Contains(f.text, copyHung) {
			continue // these take seconds, so only the test of an endless loop runs them
		}
		outcomes := f.run()
		if len(outcomes) == 0 {
			continue // they are for a terminal
		}
		theirs := outcomes[len(outcomes)-1]
		halts := strings.Contains(f.text, "\nThe C program ")
		if theirs.status != 0 && !halts {
			r.t.Errorf("the C command gives %#v, want status 0, in:\n%s", theirs, f.text)
		}
		f.wantBoardShown("C", theirs)
		if len(outcomes) == 2 {
			ours := outcomes[0]
			WantEqual(r.t, "the Go command's status", ours.status, 0)
			f.wantBoardShown("Go", ours)
			if ours == theirs {
				r.t.Errorf("both commands give the same, want a difference, in:\n%s", f.text)
			}
		}
	}
}
