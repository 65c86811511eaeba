//go:build linux

package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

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

func TestAKilledGameCounts(t *testing.T) {
	u := newUser(t)
	u.plant("")
	u.play().send("a").see("Score 4").cmd.Process.Kill()
	WantEqual(t, "--scores", u.scores(), "original 4 4 1 0 42 under way")
}

func TestAnEntryKeepsItsPlaceInAFullTable(t *testing.T) {
	u, keys := newUser(t), movesOf42(30)
	table := "2048 scores 1\n"
	for seed := range keptScores {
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
	want := played(seed42, keys).result()
	want.undos = 15
	u.plant(keys + strings.Repeat("u", want.undos))
	WantEqual(t, "--scores", u.scores(), scoreLine(want)+" under way")
}

func finishedGame(n int) *game {
	s := setup{rules: ruleSets[n%4], seed: uint32(n)}
	return played(s, playableKeys(s, rand.New(rand.NewSource(1)), "ijkl", wholeGame))
}

// This game ends when its input does. Each has a file of its own, as games that
// shared one would take it from each other.
func init() {
	roles["finish a game"] = func() error {
		n, _ := strconv.Atoi(os.Getenv("GAME"))
		st := &store{game: finishedGame(n), scoring: entersScores}
		dir, err := makeState()
		if err != nil {
			return err
		}
		err = st.adopt(dir, decimal(n)+gameSuffix, "", nil)
		io.ReadAll(os.Stdin)
		st.enterScore()
		st.save()
		return err
	}
}

func TestTwentyProcessesFinishAtOnce(t *testing.T) {
	u := newUser(t)
	var all []*exec.Cmd
	gate, open, _ := os.Pipe()
	for i := range 20 {
		cmd := u.inRole("finish a game")
		cmd.Stdin, cmd.Env = gate, append(cmd.Env, "GAME="+decimal(i))
		Check(t, cmd.Start())
		all = append(all, cmd)
	}
	open.Close()
	for _, cmd := range all {
		Check(t, cmd.Wait())
	}
	scores := u.scores()
	for i := range all {
		g := finishedGame(i)
		r := g.result()
		WantText(t, scores, fmt.Sprint(g.rules.name+" ", r.score, r.largest, r.moves, 0, i))
	}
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

func TestAGameThatIsOverIsNotUnderWay(t *testing.T) {
	u, keys := newUser(t), movesOf42(wholeGame)
	u.plant(keys)
	WantEqual(t, "--scores", u.scores(), scoreLine(played(seed42, keys).result()))
}
