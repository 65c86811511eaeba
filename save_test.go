// Tests of the file formats and the store. Those that need the built game are in
// e2e/.

package main

import (
	"cmp"
	"fmt"
	"math/rand"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

func TestTextAsPeopleSaveIt(t *testing.T) {
	const moves = "jjklu?ij"
	const clean = header42 + moves
	wantGame := func(text, keys string) {
		g, err := parseGame("f", text)
		want := played(seed42, keys)
		if err != nil || !samePosition(g, want) || g.result() != want.result() {
			t.Errorf("%q: got another game, or the error %v", text, err)
		}
	}
	for _, text := range []string{
		clean,
		clean + "\n",
		clean + "\r",
		clean + "\n\n  \n",
		clean + "\n # a note",
		byteOrderMark + clean,
		strings.ToUpper(clean),
		strings.ReplaceAll(clean+"\n", "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", " \t "),
		strings.ReplaceAll(clean, "\n", " \n\n# jk 注\n\t"),
		"# mine\n2048 game 1\nseed 42\nrules original\nmoves\nj j k\n# half way\nlu\n?ij",
	} {
		wantGame(text, moves)
		wantGame(text+"\x00\x00", moves)
		wantGame(text+separator(text)+"k", moves+"k")
	}
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"# my notes":                           `f:1: not a 2048 game file`,
		"hello":                                `f:1: not a 2048 game file`,
		"2048 scores 1\n":                      `f:1: not a 2048 game file`,
		"\n2048 game 2\nwho knows":             `f:2: version 2 is from a later release`,
		"\xff\xfe2\x000\x00":                   `f:1: the file is UTF-16`,
		"2048 game 1\r\nrules chess":           `f:2: rules: "chess" is not`,
		"2048 game 1\n\n#\nseed -1":            `f:4: seed: "-1" is not`,
		"2048 game 1\nseed 1\nseed 1":          `f:3: a second seed line`,
		"2048 game 1\nboard 2 2":               `f:2: board: needs 16 cells, not 2`,
		"2048 game 1\n\x1b[2J red":             `f:2: "\x1b[2j" is not rules`,
		"2048 game 1\nseed 1\nmoves j":         `f:3: no rules line`,
		"2048 game 1\nrules sum\nmoves j":      `f:3: no seed line`,
		"2048 game 1\nrules sum\nseed 4":       `f:3: the file ends before its moves line`,
		header42 + "jj\nkw":                    `f:5: "w" is not one of the moves`,
		header42 + "Ū":                         `f:4: "Ū" is not one of the moves`,
		header42 + "juu":                       `f:4: move 3, "u", changes nothing`,
		header42 + strings.Repeat("ju", 2<<20): `f:1: the file is larger than the limit of 4 MiB`,
	} {
		if _, err := parseGame("f", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestFileCutAtEveryByte(t *testing.T) {
	s := setup{standard, 12345, board{2, 4, 15: 128}}
	head := string(formatGame(newGame(s)))
	keys := playableKeys(s, rand.New(rand.NewSource(1)), "ijklu", 200)
	for n := 1; n <= len(head+keys); n++ {
		text := (head + keys)[:n]
		g, err := parseGame("f", text)
		if n < len(head)-1 {
			if err == nil || !regexp.MustCompile(`^f:\d: .+`).MatchString(err.Error()) {
				t.Errorf("%q: got %v, want a fault with its place", text, err)
			}
			continue
		}
		if err != nil || !samePosition(g, played(s, keys[:max(n-len(head), 0)])) {
			t.Errorf("%q: got another game, or the error %v", text, err)
		}
		if n == len(head)-1 && text+separator(text) != head {
			t.Errorf("cannot append to %q", text)
		}
	}
}

func TestRewriteKeepsTheMarkAndNeverRaisesTheResult(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 200 {
		g := played(seed42, RandomKeys(r, "ijklu", 30)+"?"+RandomKeys(r, "ijkluuuu", 30))
		again, err := parseGame("f", string(formatGame(g)))
		Check(t, err)
		WantEqual(t, "the position", positionOf(again), positionOf(g))
		if got, most := again.result().score, g.result().score; got > most {
			t.Fatalf("%s: got the score %d, want at most %d", formatGame(g), got, most)
		}
	}
}

func FuzzLoader(f *testing.F) {
	for _, name := range []string{"v1.game", "v1-board.game", "v1.scores"} {
		f.Add(ReadFile(f, "testdata/"+name))
	}
	f.Add(header42 + "j\x00")
	f.Fuzz(func(t *testing.T, text string) {
		g, gameErr := parseGame("f", text)
		table, scoresErr := parseScores("f", text)
		for _, err := range []error{gameErr, scoresErr} {
			if err == nil {
				continue
			}
			if text := err.Error(); !strings.HasPrefix(text, "f:") || printable(text) != text {
				t.Errorf("unclear error %q", err)
			}
		}
		again, err := parseScores("f", string(table.format()))
		if err != nil || !reflect.DeepEqual(again, table) {
			t.Errorf("the scores change when written: %v", err)
		}
		if g == nil {
			return
		}
		text = trimZeros(text)
		for _, text := range []string{string(formatGame(g)), text + separator(text) + "?"} {
			again, err := parseGame("f", text)
			if err != nil || !samePosition(again, g) {
				t.Errorf("%q is another game: %v", text, err)
			}
			g.endScoring()
		}
	})
}

func TestScoresKeepTheTenBestOfEachRuleSet(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	var table scoreTable
	all := map[rules]ranking{}
	for seed := range uint32(500) {
		e := entry{rules: ruleSets[r.Intn(len(ruleSets))], seed: seed}
		e.result = result{score: 1 + r.Intn(200), moves: 1} // which gives many ties
		before := string(table.format())
		changed := table.add(e)
		WantEqual(t, fmt.Sprintf("%+v changes it", e), changed, string(table.format()) != before)
		all[e.rules] = append(all[e.rules], e)
	}
	for rules, want := range all {
		slices.SortStableFunc(want, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
		if got := *table.of(rules); !slices.Equal(got, want[:10]) {
			t.Errorf("%s: got %+v, want %+v", rules.name, got, want[:10])
		}
	}
}

func TestWhatBeatsTheBestGame(t *testing.T) {
	best := entry{seed: 7, result: result{score: 100, moves: 50}}
	for _, c := range []struct {
		name string
		entry
		beats bool
	}{
		{"more points", entry{seed: 8, result: result{score: 104, moves: 40}}, true},
		{"more moves", entry{seed: 7, result: result{score: 100, moves: 51}}, true},
		{"another game's tie", entry{seed: 8, result: result{score: 100, moves: 51}}, false},
		{"more moves, fewer points", entry{seed: 7, result: result{score: 96, moves: 51}}, false},
		{"fewer moves", entry{seed: 7, result: result{score: 100, moves: 49}}, false},
		{"more undos", entry{seed: 7, result: result{score: 100, moves: 50, undos: 1}}, false},
	} {
		WantEqual(t, c.name, c.entry.beats(best), c.beats)
	}
}

func TestAnEntrysDateIsByThePlayersClock(t *testing.T) {
	beijing := time.FixedZone("Beijing", 8*60*60)
	earlyOnNewYearsDay := time.Date(2027, 1, 1, 7, 0, 0, 0, beijing)
	WantEqual(t, "the date", newEntry(newGame(seed42), earlyOnNewYearsDay).date, "2027-01-01")
}

func TestFaultsInTheScoresNameTheirCause(t *testing.T) {
	for line, want := range map[string]string{
		"original 4 4 1 0 2026-01-01":      "an entry has seven fields",
		"original 4 4 1 0 2026/01/01 7":    `"2026/01/01" is not a date`,
		"original 4 4 1 0 \x1b026-01-01 7": `"\x1b026-01-01" is not a date`,
		"chess 4 4 1 0 2026-01-01 7":       `"chess" is not original`,
		"original 4 4 -1 0 2026-01-01 7":   `"-1" is not a number`,
		"original 4 4 1 0 2026-01-01 x":    `"x" is not a number`,
	} {
		_, err := parseScores("f", "2048 scores 1\n"+line)
		WantText(t, fmt.Sprint(err), "f:2: "+want)
	}
}

func finishedGame(n int) *game {
	s := setup{rules: ruleSets[n%4], seed: uint32(n)}
	return played(s, playableKeys(s, rand.New(rand.NewSource(1)), "ijkl", wholeGame))
}

// Each game has a file of its own, as games that shared one would take it from each
// other. Each opens the folder for itself, so the lock parts them as it does processes.
func TestTwentyGamesFinishAtOnce(t *testing.T) {
	const games = 20
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var finishing sync.WaitGroup
	gate := make(chan struct{})
	for n := range games {
		st := &store{game: finishedGame(n), scoring: entersScores, records: records{words: &english}}
		dir, err := makeState()
		Check(t, err)
		Check(t, st.adopt(dir, decimal(n)+gameSuffix, "", nil))
		finishing.Add(1)
		go func() {
			defer finishing.Done()
			<-gate
			st.enterScore()
			st.save()
		}()
	}
	close(gate)
	finishing.Wait()
	table, _ := printedBy(t, "--scores")
	table = strings.Join(strings.Fields(table), " ") + " "
	withoutDates := regexp.MustCompile(`\S+-\S+ `).ReplaceAllString(table, "")
	for n := range games {
		g := finishedGame(n)
		r := g.result()
		WantText(t, withoutDates, fmt.Sprint(g.rules.name+" ", r.score, r.largest, r.moves, 0, n, " "))
	}
}

// makeReadOnly leaves a folder's files readable, but lets none be made or removed.
func makeReadOnly(t *testing.T, folder string) (undo func()) {
	const root, nobody = 0, 65534
	me := unix.Geteuid()
	undo = func() {
		Check(t, syscall.Seteuid(me))
		Check(t, os.Chmod(folder, 0o700))
	}
	t.Cleanup(undo)
	Check(t, os.Chmod(folder, 0o555))
	if me == root { // whom no mode stops
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skip("cannot give up root:", err)
		}
	}
	return undo
}

func TestScoresDueDoNotGrowWhileATemporaryFileCannotBeRemoved(t *testing.T) {
	folder := t.TempDir() + "/"
	leftover := WriteFile(t, folder+temporaryName(scoresName), ReadFile(t, "testdata/v1.scores"))
	Check(t, os.Chmod(leftover, 0o444))
	dir, _, err := openParent(folder)
	Check(t, err)
	defer dir.close()
	var r records
	due := newEntry(finishedGame(1), time.Now())
	r.enter(due, nil)

	makeWritable := makeReadOnly(t, folder)
	for range 100 {
		WantEqual(t, "the write fails", r.writeScores(dir) != nil, true)
	}
	WantEqual(t, "entries due", len(r.scoresDue), 1)

	makeWritable()
	Check(t, r.writeScores(dir))
	WantText(t, ReadFile(t, folder+scoresName), strings.Join(due.fields(), " "))
}

func TestAProcessThatWakesFromAStallSeesTheTakeover(t *testing.T) {
	for name, act := range map[string]func(*store){
		"a move": func(st *store) { st.game.move(left) },
		"n":      func(st *store) { st.restart(1) },
	} {
		st, path := &store{game: newGame(seed42)}, t.TempDir()+"/f"
		Check(t, st.openNamed(path, nil))
		act(st)
		// The stall comes after save has checked the file, and before it writes.
		Check(t, os.Rename(WriteFile(t, path+".copy", header42+"k"), path))
		Check(t, st.flush())
		WantEqual(t, "the game is still ours after "+name, st.save(), false)
		WantFile(t, path, header42+"k")
	}
}

func TestAMoveThatSlipsInDuringATakeoverIsNotBuiltOn(t *testing.T) {
	path := WriteFile(t, t.TempDir()+"/f", header42+"j")
	oldProcessMoves := func(setup) error {
		WriteFile(t, path, header42+"ji")
		return nil
	}
	st := &store{game: newGame(seed42)}
	Check(t, st.openNamed(path, oldProcessMoves))
	st.game.move(down)
	st.save()
	WantFile(t, path, header42+"jk")
}

// With no garbage, the collector never runs and memory stays level.
func TestASavedMoveDoesNotAllocate(t *testing.T) {
	s := testSession(seed42)
	Check(t, s.store.openNamed(t.TempDir()+"/f", nil))
	allocations := testing.AllocsPerRun(100, func() {
		s.press(keyLeft)
		s.view()
		s.press(keyUndo)
	})
	WantEqual(t, "allocations", allocations, 0)
	WantEqual(t, "moves were made and undone", s.game.undos > 0, true)
}

func TestEachLimitOnRoomIsLikeAFullDisk(t *testing.T) {
	for cause, want := range map[error]bool{
		unix.ENOSPC: true, unix.EDQUOT: true, unix.EFBIG: true, unix.EIO: false, unix.EACCES: false,
	} {
		WantEqual(t, cause.Error(), isNoRoom(fileError{"f", cause}), want)
	}
}
