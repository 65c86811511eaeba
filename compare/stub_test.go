//go:build linux

// Helpers that compare an edited testdata/original/stub.c, check the report, and run its
// commands as printed.

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	. "2048/internal/testkit"
	"2048/internal/testpty"
)

func TestMain(m *testing.M) {
	// These tests often wait for another program, so two share a processor well. This is
	// only the default, as the command line is read later.
	flag.Set("test.parallel", decimal(2*runtime.GOMAXPROCS(0)))
	RunWithGame(m)
}

// testComparison is a comparison with folders of its own.
func testComparison(t *testing.T, out io.Writer) *comparison {
	data := filepath.Join(Root, originalData)
	ReadFile(t, data+"/harness.c") // Go's test cache does not see the compiler read it
	keepIn := t.TempDir() + "/it's kept"
	Check(t, os.Mkdir(keepIn, 0o700))
	return newComparison(out, paths{data: data, game: Binary(), keepIn: keepIn, home: t.TempDir()})
}

// Editing the stub

const (
	stubPath    = originalData + "/stub.c"
	stubMerge   = "open = -1;" // its last statement in a merge
	stubNewGame = "for (int n = 0; n < 16; n++) arr[n] = 0;"
	stubBanner  = "+------------ by chenxin -----------+"
)

// A stubEdit is pairs of old and new text.
type stubEdit []string

// atStubMerge is an edit that runs a C statement after each merge of two tiles.
func atStubMerge(statement string) stubEdit { return stubEdit{stubMerge, stubMerge + statement} }

// atStubStart is an edit that runs C statements before the first game.
func atStubStart(statements string) stubEdit {
	return stubEdit{"srand(42);", "srand(42);" + statements}
}

// withStubKey is an edit that adds a case to the switch on the key.
func withStubKey(cCase string) stubEdit { return stubEdit{"\tcase 'i'", cCase + "\tcase 'i'"} }

var (
	addsFours      = stubEdit{"arr[cell] = 2;", "arr[cell] = rand() % 10 ? 2 : 4;"}
	halvesPoints   = stubEdit{"total += 2 * tile;", "total += tile;"}
	mergesTwice    = stubEdit{stubMerge, "open = 2 * tile;"}
	winsAt1024     = stubEdit{"before < 2048 && record == 2048", "before < 1024 && record == 1024"}
	resetsTheScore = stubEdit{stubNewGame, stubNewGame + " total = 0;"}
	clearsEarly    = stubEdit{`puts("game over!`, stubNewGame + ` puts("game over!`}
	wantsTwoKeys   = stubEdit{"getchar();\n\t}\n}", "getchar(); getchar(); }}"} // at game over

	resetsTheScoreEarly = stubEdit{`puts("game over!`, `total = 0; puts("game over!`}

	usesWASD = stubEdit{"'i'", "'w'", "'j'", "'a'", "'k'", "'s'", "'l'", "'d'"}

	noTileAfterAMerge = stubEdit{
		"changed = 0;", "changed = 0; int had = total;",
		"if (changed) drop_tile();", "if (changed && total == had) drop_tile();",
	}
)

// source returns the stub as edited.
func (edit stubEdit) source(t *testing.T) string {
	source := ReadFile(t, filepath.Join(Root, stubPath))
	for pair := range slices.Chunk(edit, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the source has no %q to edit", pair[0])
		}
		source = strings.ReplaceAll(source, pair[0], pair[1])
	}
	return source
}

// Comparing it

// A stubSetting makes the comparison of a stub larger, or otherwise different.
type stubSetting func(*comparison)

// withWholeSearch lets the search run to its end, however busy the machine is.
func withWholeSearch(c *comparison) { c.searchTime = Patience }

func withNoSearch(c *comparison) { c.searchTime = 0 }

func withWholeProof(c *comparison) { c.proofRank = rank(131072) }

func withTilesUpTo(tile int) stubSetting {
	return func(c *comparison) { c.proofRank = rank(tile) }
}

func withNoPlants(c *comparison) { c.plants = 0 }

// withMorePlants is enough for a 2048 or a 4096 to be made on a dead board.
func withMorePlants(c *comparison) { c.plants = 16 }

func withEveryPlant(c *comparison) { c.plants = newComparison(nil, paths{}).plants }

// withFewMoves reaches neither a win nor a game over.
func withFewMoves(c *comparison) { c.moves = 30 }

func withEveryMove(c *comparison) { c.moves = newComparison(nil, paths{}).moves }

func withEverySample(c *comparison) { c.samples = newComparison(nil, paths{}).samples }

func withEveryByte(c *comparison) { c.bytesTried = everyByte }

func withBytes(tried string) stubSetting {
	return func(c *comparison) { c.bytesTried = []byte(tried) }
}

// withLetters tries the keys of the port and of the edits, and a few that neither has.
var withLetters = withBytes("ijklIJKL" + "wasdWASD" + "hqxHQX" + "z1 \n\x00\x1b\xff")

func withPTY(c *comparison) { c.usesPTY = true }

func withEdgeSeeds(c *comparison) { c.seeds = edgeSeeds }

// withSureWin gives the solver many games, for a copy whose tiles it cannot foresee.
func withSureWin(c *comparison) {
	withEdgeSeeds(c)
	withEveryMove(c)
}

// compareStub is compareStubAlone beside other tests, as much of its time is spent waiting.
func compareStub(t *testing.T, edit stubEdit, settings ...stubSetting) stubReport {
	t.Parallel()
	return compareStubAlone(t, edit, settings...)
}

// smallComparison does a little of each stage.
func smallComparison(t *testing.T, out io.Writer) *comparison {
	self, err := builtCommand()
	Check(t, err)
	c := testComparison(t, out)
	c.self = self
	c.seeds = []uint32{2}
	c.moves = 1200 // enough for one win and a game over
	c.bytesTried = []byte(moveLetters)
	c.usesPTY = false
	c.proofRank = rank(32)
	c.samples = 100
	c.plants = 8
	c.searchTime = 20 * time.Millisecond
	return c
}

// compareStubAlone gives an edited stub a small comparison.
func compareStubAlone(t *testing.T, edit stubEdit, settings ...stubSetting) stubReport {
	Need(t, cCompiler()[0])
	source := WriteFile(t, t.TempDir()+"/my 2048.c", edit.source(t))
	var out strings.Builder
	c := smallComparison(t, &out)
	for _, apply := range settings {
		apply(c)
	}
	err := c.compare(source)
	if !errors.Is(err, errNoAgreement) {
		Check(t, err)
	}
	text := out.String()
	wantPlainText(t, text)
	Eventually(t, func() bool { return len(processesOf(c.program)) == 0 }, func() string {
		return fmt.Sprintf("the C program still runs as %v", processesOf(c.program))
	})
	r := stubReport{t, text, err == nil}
	r.wantCommandsToWork()
	return r
}

var controlCode = regexp.MustCompile(`[^\n\P{Cc}]`)

func wantPlainText(t *testing.T, text string) {
	t.Helper()
	if controlCode.MatchString(text) || !utf8.ValidString(text) {
		t.Errorf("got raw bytes, want printable text: %.600q", text)
	}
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

// Checking the report

// A stubReport is what the comparison said of a copy.
type stubReport struct {
	t      *testing.T
	text   string
	agreed bool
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

func (r stubReport) wantNone(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.text, text) {
			r.t.Errorf("want no %q in:\n%s", text, r.text)
		}
	}
}

// Running its commands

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

// An outcome is what a program on pipes has left behind.
type outcome struct {
	stdout, stderr string
	status         int
}

// command is a program that runs in a folder, and for no longer than its test.
func command(t *testing.T, folder, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 4*Patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = folder
	cmd.Env = append(environmentAt(folder), "TMPDIR="+folder, "CC="+os.Getenv("CC"))
	return cmd
}

func outcomeOf(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), testpty.Status(cmd)}
}

// showStage is the end of a command, from where the program's output is led away.
var showStage = regexp.MustCompile(`( >.*| 2>&1 .*| \| \S+ -show .*)`)

// paste runs the commands that take their keys from a pipe. The C program's is the last.
func (f shownFinding) paste() []outcome { return f.runEach(pipedCommand.FindAllString(f.text, -1)) }

// run is paste, but gives each program's own output and status.
func (f shownFinding) run() []outcome {
	lines := pipedCommand.FindAllString(f.text, -1)
	for i, line := range lines {
		lines[i] = showStage.ReplaceAllString(line, "")
	}
	return f.runEach(lines)
}

func (f shownFinding) runEach(lines []string) (outcomes []outcome) {
	for _, line := range lines {
		outcomes = append(outcomes, outcomeOf(f.t, command(f.t, f.t.TempDir(), "sh", "-c", line)))
	}
	return outcomes
}

// typeInto runs a command on a terminal, types a key at its first frame, and returns
// the output up to the end of the second.
func typeInto(t *testing.T, line, key string) string {
	ends, err := connectByPTY()
	Check(t, err)
	defer ends.close()
	cmd := command(t, t.TempDir(), "sh", "-c", line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = ends.stdin, ends.stdout, ends.stdout
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	Check(t, cmd.Start())
	defer cmd.Wait()
	defer syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)

	Check(t, ends.screen.SetReadDeadline(time.Now().Add(Patience)))
	var output strings.Builder
	awaitFrames := func(count int) {
		for strings.Count(output.String(), stubBanner) < count {
			if _, err := io.CopyN(&output, ends.screen, 1); err != nil {
				t.Fatalf("%s: %v before frame %d, after %q", line, err, count, output.String())
			}
		}
	}
	awaitFrames(1)
	_, err = ends.keyboard.WriteString(key)
	Check(t, err)
	awaitFrames(2)
	return output.String()
}

func (f shownFinding) wantKeysAtMost(most int) {
	f.t.Helper()
	if keys := pipedCommand.FindStringSubmatch(f.text)[1]; len(keys) > most {
		f.t.Errorf("got %d keys, want at most %d, in:\n%s", len(keys), most, f.text)
	}
}

// wantCommandsToWork wants each finding's commands to end on its boards, and to disagree.
func (r stubReport) wantCommandsToWork() {
	r.t.Helper()
	for _, f := range r.shownFindings() {
		if strings.Contains(f.text, copyHung) {
			continue // these take seconds, so only the test of an endless loop runs them
		}
		f.wantAddedKeyExplained()
		outcomes := f.run()
		if len(outcomes) == 0 {
			continue // they are for a terminal
		}
		theirs := outcomes[len(outcomes)-1]
		halts := strings.Contains(f.text, "\nThe C program ")
		if theirs.status != 0 && !halts {
			r.t.Errorf("the C command gives %#v, want status 0, in:\n%s", theirs, f.text)
		}
		pasted := f.paste()
		for _, got := range pasted {
			wantPlainText(r.t, got.stdout+got.stderr)
		}
		f.wantBoardShown("C", theirs, pasted[len(pasted)-1])
		if len(outcomes) == 2 {
			ours := outcomes[0]
			WantEqual(r.t, "the Go command's status", ours.status, 0)
			f.wantBoardShown("Go", ours, pasted[0])
			if ours == theirs || pasted[0] == pasted[1] {
				r.t.Errorf("both commands give the same, want a difference, in:\n%s", f.text)
			}
		}
	}
}

// wantAddedKeyExplained wants the commands to have the keys that the heading counts, unless
// the finding says that they add one.
func (f shownFinding) wantAddedKeyExplained() {
	f.t.Helper()
	heading := regexp.MustCompile(`after key (\d+)`).FindAllStringSubmatch(f.text, -1)
	commands := pipedCommand.FindAllStringSubmatch(f.text, -1)
	if heading == nil {
		return
	}
	counted, _ := strconv.Atoi(heading[len(heading)-1][1])
	want := counted + strings.Count(f.text, "so the commands add a key")
	for _, command := range commands {
		if got := len(regexp.MustCompile(`\\\d{3}|.`).FindAllString(command[1], -1)); got != want {
			f.t.Errorf("a command has %d keys, want %d, in:\n%s", got, want, f.text)
		}
	}
}

// wantBoardShown wants a titled board from the program alone, and from its whole command.
func (f shownFinding) wantBoardShown(title string, got, pasted outcome) {
	f.t.Helper()
	want := f.boardOf(title)
	hidden := strings.Contains(f.text, "draws no frame")
	if want == nil || hidden || strings.Contains(f.text, "come by chance") {
		return
	}
	if shown := lastBoardIn(got.stdout); !slices.Equal(shown, want) {
		f.t.Errorf("the command for %s ends on %v, want the board in:\n%s", title, shown, f.text)
	}
	if !strings.Contains(pasted.stdout, asRows(want)) {
		f.t.Errorf("%s shows\n%s\nwant the board in:\n%s", title, pasted.stdout, f.text)
	}
}

// asRows draws tiles as the C program does, but without the lines between the rows.
func asRows(tiles []string) (rows string) {
	for row := range slices.Chunk(tiles, side) {
		for _, tile := range row {
			rows += "|" + padLeft(strings.TrimPrefix(tile, "0"), 8)
		}
		rows += "|\n"
	}
	return rows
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
	const enough = 4 << 10 // bytes for a few frames; searching them all is slow
	output = strings.ReplaceAll(output[max(0, len(output)-enough):], "\x00", "0")
	for _, cell := range regexp.MustCompile(`\| *(-?\d+)`).FindAllStringSubmatch(output, -1) {
		tiles = append(tiles, cell[1])
	}
	return tiles[max(0, len(tiles)-cells):]
}
