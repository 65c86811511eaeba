//go:build linux

// Resuming a game, taking it over, and entering it in the scores.

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

func TestResume(t *testing.T) {
	u := newUser(t)
	u.play().send("asdwq").wantExit(0)
	g := u.saved("original.game")
	p := u.play().seeBoard(g.game)
	p.send("dsaw").seeBoard(played(g.setup, "jklilkji"))
	p.send("uuuuuuuu").seeBoard(played(g.setup, ""))
}

func TestTakeover(t *testing.T) {
	for oldKeys, status := range map[string]int{
		"d": 1, "ny": 1, "u": 1, "x": 1, "t": 1, "\x0c": 1, "q": 0,
	} {
		for _, newKeys := range []string{"", "k"} {
			u := newUser(t)
			file := u.plant("")
			old := u.play().send("a").see("Score 4")
			old.cmd.Process.Signal(unix.SIGSTOP) // the new one needs nothing from it
			current := u.play().send(newKeys).seeBoard(played(seed42, "j"+newKeys))
			old.cmd.Process.Signal(unix.SIGCONT)
			WantText(t, old.send(oldKeys).wantExit(status).output(), "taken over")
			current.send("l").seeBoard(played(seed42, "j"+newKeys+"l"))
			WantFile(t, file, header42+"j"+newKeys+"l")
		}
	}
}

func TestAMoveAfterATakeoverEntersNoScore(t *testing.T) {
	u := newUser(t)
	u.plantSetup(nearlyOver)
	old := u.play()
	u.play()
	WantText(t, old.send("l").wantExit(1).output(), "taken over")
	WantEqual(t, "files", u.stateFiles(), "original.game")
	WantFile(t, u.state("original.game"), nearlyOver.header())
}

// stall does what a process does that stops in the middle of saving a move.
func stall(t *testing.T, path string) (file *os.File) {
	dir, err := os.Open(filepath.Dir(path))
	Check(t, err)
	Check(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	Check(t, err)
	t.Cleanup(func() { dir.Close(); file.Close() })
	return file
}

func TestAStalledProcessNeitherFreezesNorDamagesTheNext(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.plant("j")
	stalled := stall(t, path)
	p := u.play().send("k").seeBoard(played(seed42, "jk"))
	stalled.WriteString("i")
	p.send("lq").wantExit(0)
	WantFile(t, path, header42+"jkl")
}

func TestWhatIsRemovedDuringPlayIsWrittenAgain(t *testing.T) {
	for _, removed := range []string{"original.game", ".", "../.."} {
		u := newUser(t)
		file := u.plant("j")
		p := u.play()
		Check(t, os.RemoveAll(u.state(removed)))
		p.send("k").seeBoard(played(seed42, "jk"))
		WantFile(t, file, header42+"jk")
		p.send("lq").wantExit(0)
		WantFile(t, file, header42+"jkl")
	}
}

func TestAGameInARemadeFolderTakesOver(t *testing.T) {
	u := newUser(t)
	old := u.play()
	Check(t, os.RemoveAll(u.state("")))
	file := u.plant("j")
	WantText(t, old.send("k").wantExit(1).output(), "taken over")
	WantFile(t, file, header42+"j")
}

const maxFileSize = 4 << 20

func TestGameNearTheLimitIsRewritten(t *testing.T) {
	u := newUser(t)
	room := maxFileSize - len(header42+"j?k")
	file := WriteFile(t, u.home+"/f", header42+strings.Repeat("ju", room/2)+"j?k")
	u.pipe("", "--save", "f")
	WantEqual(t, "the size after opening alone", len(ReadFile(t, file)), maxFileSize)
	u.pipe("li", "--save", "f")
	WantFile(t, file, header42+"j?kli")
}

func TestZerosMakeNoOtherFileAGame(t *testing.T) {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	for _, c := range []struct{ contents, cause string }{
		{zeros(1), "not a 2048 game file"},
		{zeros(maxFileSize), "not a 2048 game file"},
		{"\n" + zeros(512), "not a 2048 game file"},
		{"my notes" + zeros(512), "not a 2048 game file"},
		{zeros(512) + header42 + "j", "not a 2048 game file"},
		{zeros(2*maxFileSize) + "a disk image", "larger than the limit"},
		{header42 + "j" + zeros(maxFileSize), "larger than the limit"},
		{header42 + "j" + zeros(1) + "k" + zeros(1), `"\x00" is not one of the moves`},
		{"2048 game 1\nrules original\nseed 4" + zeros(512), "ends before its moves line"},
	} {
		u := newUser(t)
		file := WriteFile(t, u.home+"/f", c.contents)
		got := u.pipe("asd", "--save", "f")
		WantText(t, got.stderr, c.cause)
		WantEqual(t, "status", got.status, 1)
		WantFile(t, file, c.contents)
	}
}

func TestAKilledGameCounts(t *testing.T) {
	u := newUser(t)
	u.plant("")
	u.play().send("a").see("Score 4").cmd.Process.Kill()
	WantEqual(t, "--scores", u.scores(), "original 4 4 1 0 42 under way")
}

func TestAnEntryKeepsItsPlaceInAFullTable(t *testing.T) {
	u, keys := newUser(t), movesOf42(30)
	table := "2048 scores 1\n"
	for seed := range 10 {
		table += fmt.Sprintln("original 20 8 9 0 2026-01-01", seed)
	}
	WriteFile(t, u.state("scores"), table)
	u.plant(keys)
	u.play().send("q").wantExit(0)
	want := strings.Replace(u.scores(), " under way", "", 1)
	WantText(t, want, fmt.Sprint("original ", played(seed42, keys).score, " "))
	u.play().send(strings.Repeat("u", 29) + "nyq").wantExit(0)
	WantEqual(t, "--scores after the undos", u.scores(), want)
}

func TestAGameOverCountsThoughItWasUndone(t *testing.T) {
	u, keys := newUser(t), movesOf42(wholeGame)
	const undos = 15
	u.plant(keys + strings.Repeat("u", undos))
	WantEqual(t, "--scores", u.scores(), played(seed42, keys).scoreLine(undos)+" under way")
}

func TestAGameThatIsOverIsNotUnderWay(t *testing.T) {
	u, keys := newUser(t), movesOf42(wholeGame)
	u.plant(keys)
	WantEqual(t, "--scores", u.scores(), played(seed42, keys).scoreLine(0))
}

// endingWithoutPoints is a whole game of 245 moves. The last scores nothing, unlike the
// one before it.
func endingWithoutPoints() (header, keys string) {
	s := setup{rules: "original", seed: 7}
	return s.header(), played(s, strings.Repeat("jkli", 100)).keys
}

func TestTheBestGameIsKeptToItsLastMove(t *testing.T) {
	u := newUser(t)
	header, keys := endingWithoutPoints()
	WriteFile(t, u.state("original.game"), header)
	u.play().send(keys[:244] + "q").wantExit(0)
	u.play().see("Score 2844 ").send(keys[244:]).see("Game over").see("Score 2844 ")
	WantFile(t, u.state("original.best"), header+keys)
	u.play("--replay", u.state("original.best")).send("k").see("245/245").see("Game over")
}

func TestUndoingAGameOverLeavesTheBestGameAlone(t *testing.T) {
	header, keys := endingWithoutPoints()
	for _, afterTheEnd := range []string{"u", "uu", "u" + keys[244:]} {
		u := newUser(t)
		WriteFile(t, u.state("original.game"), header)
		u.play().send(keys + afterTheEnd + "q").wantExit(0)
		u.play().send("q").wantExit(0)
		WantFile(t, u.state("original.game"), header+keys+afterTheEnd)
		WantFile(t, u.state("original.best"), header+keys)
	}
}

// moveTo puts the user in a time zone, or skips the test.
func (u *user) moveTo(zone string) *time.Location {
	data, err := os.ReadFile("/usr/share/zoneinfo/" + zone)
	if err != nil {
		u.t.Skip("needs the zone files:", err)
	}
	location, err := time.LoadLocationFromTZData(zone, data)
	Check(u.t, err)
	u.env = append(u.env, "TZ="+zone)
	return location
}

func TestAKilledGameIsDatedByThePlayersClock(t *testing.T) {
	for zone, hour := range map[string]int{"Asia/Shanghai": 1, "America/Los_Angeles": 21} {
		u := newUser(t)
		lastMove := time.Date(2026, 12, 30, hour, 0, 0, 0, u.moveTo(zone))
		Check(t, os.Chtimes(u.plant("j"), lastMove, lastMove))
		WantText(t, u.pipe("", "--scores").stdout, "2026-12-30")
	}
}

// These zones are 25 hours apart, so they never share a date, and one is always off UTC's.
func TestAScoreKeepsTheDateOfTheZoneThatItWasMadeIn(t *testing.T) {
	const east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago"
	for home, away := range map[string]string{east: west, west: east} {
		u := newUser(t)
		zone := u.moveTo(home)
		today := func() string { return time.Now().In(zone).Format(time.DateOnly) }
		date := today()
		u.plant("")
		p := u.play().send("at").see("goes back").send("q").wantExit(0)
		if today() != date {
			t.Skip("midnight has passed in", home)
		}
		stored := ReadFile(t, u.state("scores"))
		WantText(t, p.textBeforeLeaving(), date)
		WantText(t, stored, date)

		u.moveTo(away)
		WantText(t, u.pipe("", "--scores").stdout, date)
		u.play().send("t").see(date).send("q").wantExit(0)
		WantFile(t, u.state("scores"), stored)
	}
}

func TestAZoneWithNoFileIsUTC(t *testing.T) {
	u := newUser(t, "TZ=Asia/Nowhere")
	file := u.plant("")
	u.play().send("a").see("Score 4").cmd.Process.Kill()
	WantFile(t, file, header42+"j")
	lastMove := time.Date(2026, 12, 29, 23, 59, 0, 0, time.UTC)
	Check(t, os.Chtimes(file, lastMove, lastMove))
	WantText(t, u.pipe("", "--scores").stdout, "2026-12-29")
}
