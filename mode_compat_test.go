//go:build linux

package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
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
