//go:build linux

package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

// edgeSeeds are those at which seeding is likeliest to go wrong. Each has a
// recording of the C program's output.
var edgeSeeds = []uint32{0, 1 << 31, 1<<32 - 1}

func recordingPath(seed uint32) string { return "testdata/original/" + decimal(seed) }

func readRecording(t *testing.T, seed uint32) (keys, output string) {
	zipped := ReadFile(t, recordingPath(seed)+".out.gz")
	r, err := gzip.NewReader(strings.NewReader(zipped))
	Check(t, err)
	data, err := io.ReadAll(r)
	Check(t, err)
	return ReadFile(t, recordingPath(seed)+".keys"), string(data)
}

func writeRecording(t *testing.T, run copyRun) {
	var zipped strings.Builder
	w, err := gzip.NewWriterLevel(&zipped, gzip.BestCompression)
	Check(t, err)
	for _, turn := range run.turns {
		io.WriteString(w, turn.printed)
	}
	Check(t, w.Close())
	WriteFile(t, recordingPath(run.seed)+".keys", run.keys)
	WriteFile(t, recordingPath(run.seed)+".out.gz", zipped.String())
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

func TestCompatMatchesTheRecordings(t *testing.T) {
	u := newUser(t)
	for _, seed := range edgeSeeds {
		keys, output := readRecording(t, seed)
		WantEqual(t, "wins in the recording", strings.Count(output, compatWin), 1)
		if overs := strings.Count(output, compatOver); overs < 3 {
			t.Errorf("seed %d: the recording has %d game overs, want at least 3", seed, overs)
		}
		for onPTY, want := range map[bool]string{false: output, true: asOnPTY(output)} {
			got := runCompat(u, binary, trial{seed: seed, keys: keys, onPTY: onPTY})
			if got != want {
				t.Errorf("seed %d, on a pty %v: %s", seed, onPTY, firstWrongFrame(want, got))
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
	Check(t, err)
	fault := strings.NewReplacer("b[near] *= 2", "b[near] = min(2*b[near], 64)")
	for _, name := range append(files, "go.mod", "go.sum") {
		WriteFile(t, u.home+"/"+name, fault.Replace(ReadFile(t, name)))
	}
	faulty := u.home + "/faulty"
	Check(t, build(u.home, faulty))
	keys, want := readRecording(t, 0)
	got := runCompat(u, faulty, trial{seed: 0, keys: keys})
	WantText(t, firstWrongFrame(want, got), "* 最大的数是：128")
}
