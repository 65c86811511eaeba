//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var (
	originalSource = flag.String("original", "", "path of the C program's source, to compare with")
	comparedSeeds  = flag.Uint("seeds", 1000, "how many seeds to compare")
	record         = flag.Bool("record", false, "with -original, rewrite testdata/original")

	edgeSeeds = []uint32{0, 1 << 31, 1<<32 - 1}
)

func compileC(t testing.TB, args ...string) string {
	program := filepath.Join(t.TempDir(), "original")
	if out, err := exec.Command("cc", append([]string{"-O2", "-o", program}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, out)
	}
	return program
}

// comparisonKeys is 3,000 move keys, and other bytes among them. For some seeds
// the solver plays first, as random play never reaches the win prompt.
func comparisonKeys(seed uint32, s *solver) string {
	r, g := rand.New(rand.NewSource(int64(seed))), newGame(setup{rules: original, seed: seed})
	var keys []byte
	for range 3000 {
		if s != nil && g.board.largest() < winningTile && !g.board.dead() {
			d, _ := s.bestMove(g.board, 0)
			g.move(d)
			keys = append(keys, byte(d.key()))
			continue
		}
		// These bytes would never get through a terminal.
		if other := byte(r.Intn(256)); r.Intn(8) == 0 && strings.IndexByte("\x03\x11\x13\x1a\x1c", other) < 0 {
			keys = append(keys, other)
		}
		keys = append(keys, "ijklIJKL"[r.Intn(8)])
	}
	return string(keys)
}

func runCompat(u *user, program string, seed uint32, keys string) string {
	cmd := u.command(program, "--compat", "--seed", decimal(seed))
	cmd.Env = []string{"SEED=" + decimal(seed)}
	got := pipeThrough(u.t, cmd, keys)
	if got.status != 0 || got.stderr != "" {
		u.t.Fatalf("%s: status %d: %s", program, got.status, got.stderr)
	}
	return got.stdout
}

// runCompatOnPTY returns the output once it has the given length.
func runCompatOnPTY(u *user, program string, seed uint32, keys string, length int) string {
	cmd := u.command(program, "--compat", "--seed", decimal(seed))
	cmd.Env = []string{"SEED=" + decimal(seed)}
	p := onPTY(u.t, cmd).awaitRawMode().send(keys)
	eventually(u.t, func() bool { return len(p.output()) >= length }, func() string { return "too little output" })
	if p.send("\x03"); program == binary {
		p.wantExit(130)
	}
	return p.output()
}

// difference shows the first frame in which our output is not the C program's.
func difference(u *user, program string, seed uint32, keys, want, got string) string {
	if got == want {
		return ""
	}
	theirs, ours := append(strings.Split(want, compatClear), ""), append(strings.Split(got, compatClear), "")
	frame := 0
	for frame < min(len(theirs), len(ours))-1 && theirs[frame] == ours[frame] {
		frame++
	}
	enough := 0
	for enough < len(keys) && strings.Count(runCompat(u, program, seed, keys[:enough]), compatClear) < frame {
		enough += max(1, enough/16)
	}
	report := fmt.Sprintf("seed %d differs in frame %d\n  %-44s%s\n", seed, frame, "C", "Go")
	left, right := strings.Split(theirs[frame], "\n"), strings.Split(ours[frame], "\n")
	for i := range max(len(left), len(right)) {
		left, right = append(left, ""), append(right, "")
		mark, show := " ", strings.NewReplacer("\x00", "", "\r", "").Replace
		if left[i] != right[i] {
			mark = "*"
		}
		report += mark + " " + padRight(show(left[i]), 44) + show(right[i]) + "\n"
	}
	var escaped strings.Builder
	for _, c := range []byte(keys[:min(enough, len(keys))]) {
		if 'a' <= lower(c) && lower(c) <= 'z' {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, `\%03o`, c)
		}
	}
	return report + fmt.Sprintf("To reproduce: printf '%s' | 2048 --compat --seed %d", &escaped, seed)
}

func TestAgainstOriginal(t *testing.T) {
	if *originalSource == "" {
		t.Skip("needs the C source: make compare ORIGINAL=path/to/2048.c")
	}
	source, err := filepath.Abs(*originalSource)
	check(t, err)
	c := compileC(t, "-DSOURCE="+strconv.Quote(source), "testdata/original/harness.c")
	u, s, seeds := newUser(t), newSolver(testTables(), 2), edgeSeeds
	for seed := range uint32(*comparedSeeds) {
		seeds = append(seeds, seed+1)
	}
	var frames, wins, overs, onPTYs int
	for i, seed := range seeds {
		thorough, keys := i < len(edgeSeeds) || i%20 == 0, comparisonKeys(seed, nil)
		if thorough {
			keys = comparisonKeys(seed, s)
		}
		want := runCompat(u, c, seed, keys)
		report := difference(u, binary, seed, keys, want, runCompat(u, binary, seed, keys))
		if length := len(want) + strings.Count(want, "\n"); thorough && report == "" {
			report = difference(u, binary, seed, keys, runCompatOnPTY(u, c, seed, keys, length), runCompatOnPTY(u, binary, seed, keys, length))
			onPTYs++
		}
		if report != "" {
			t.Fatal(report)
		}
		frames, wins, overs = frames+strings.Count(want, compatClear), wins+strings.Count(want, compatWin), overs+strings.Count(want, compatOver)
		if *record && i < len(edgeSeeds) {
			var zipped bytes.Buffer
			w, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression)
			io.WriteString(w, want)
			check(t, w.Close())
			writeFile(t, recording(seed)+".keys", keys)
			writeFile(t, recording(seed)+".out.gz", zipped.String())
		}
	}
	fmt.Printf("The programs agree on %d seeds (%d also on a pty): %d frames, %d wins, %d game overs.\n", len(seeds), onPTYs, frames, wins, overs)
}

func recording(seed uint32) string { return "testdata/original/" + decimal(seed) }

func recorded(t *testing.T, seed uint32) (keys, output string) {
	r, err := gzip.NewReader(strings.NewReader(readFile(t, recording(seed)+".out.gz")))
	check(t, err)
	data, err := io.ReadAll(r)
	check(t, err)
	return readFile(t, recording(seed)+".keys"), string(data)
}

func TestCompatMatchesTheRecordings(t *testing.T) {
	u := newUser(t)
	for _, seed := range edgeSeeds {
		keys, want := recorded(t, seed)
		if strings.Count(want, compatWin) != 1 || strings.Count(want, compatOver) < 3 {
			t.Errorf("seed %d: the recording should pass a win and several game overs", seed)
		}
		onPTY := strings.ReplaceAll(want, "\n", "\r\n")
		if report := difference(u, binary, seed, keys, want, runCompat(u, binary, seed, keys)) +
			difference(u, binary, seed, keys, onPTY, runCompatOnPTY(u, binary, seed, keys, len(onPTY))); report != "" {
			t.Error(report)
		}
	}
}

func TestComparisonCatchesAFaultInTheMerge(t *testing.T) {
	u := newUser(t)
	files, _ := filepath.Glob("*.go")
	for _, name := range append(files, "go.mod", "go.sum") {
		writeFile(t, u.home+"/"+name, strings.Replace(readFile(t, name), "b[near] *= 2", "b[near] = min(2*b[near], 64)", 1))
	}
	faulty := u.home + "/faulty"
	check(t, build(u.home, faulty))
	keys, want := recorded(t, 0)
	wantText(t, difference(u, faulty, 0, keys, want, runCompat(u, faulty, 0, keys)), "seed 0 differs in frame", "* 最大的数是：128", "To reproduce: printf '")
	if files, _ := os.ReadDir(u.state("")); len(files) > 0 {
		t.Errorf("--compat wrote %v", files)
	}
}
