package main

import (
	"cmp"
	"io"
	"math/rand"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func finishedGame(n int) *game {
	s := setup{rules: ruleSets[n%len(ruleSets)], seed: uint32(n)}
	return played(s, playableKeys(s, rand.New(rand.NewSource(1)), "ijkl", 1e6))
}

// finishGame makes the test binary a game that ends when its input does. Each
// has a file of its own, as games that shared one would take it from each other.
func finishGame(n int) error {
	dir, err := openState(true)
	if err != nil {
		return err
	}
	s := newSession(finishedGame(n), &options{text: &english})
	s.ranked = true
	if s.save, err = takeOver(dir, decimal(n)+".game", "", true); err == nil {
		io.ReadAll(os.Stdin)
		err = s.change(s.record)
	}
	return err
}

func TestVersion1ScoresOpen(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.state("scores"), readFile(t, "testdata/v1.scores"))
	const want = `Rules      Score  Largest  Moves  Undos        Date        Seed
original   20512     2048   1061      3  2026-12-24          42
original    1180      128    139      0  2026-12-25           7
sum         1302      512    433      0  2026-12-25  4294967295
`
	if got := u.pipe("", "--scores"); got != (outcome{stdout: want}) {
		t.Errorf("got %+v", got)
	}
	lines := strings.Split(u.pipe("", "--scores", "--lang=zh", "--rules=sum").stdout, "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], "得分") || textWidth(lines[0]) != len(lines[1]) {
		t.Errorf("got %q", lines)
	}
}

func TestScoresKeepTheTenBestOfEachRuleSet(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	var table scoreTable
	var all []entry
	for score := range 500 {
		e := entry{rules: ruleSets[r.Intn(4)], result: result{score: 1 + score*7919%500, moves: 1}, seed: uint32(score)}
		before := slices.Clone(table)
		if changed := table.add(e); changed == slices.Equal(before, table) {
			t.Fatalf("add said %v", changed)
		}
		all = append(all, e)
	}
	for _, rules := range ruleSets {
		others := func(e entry) bool { return e.rules != rules }
		want := slices.DeleteFunc(slices.Clone(all), others)
		slices.SortFunc(want, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
		if got := slices.DeleteFunc(slices.Clone(table), others); !slices.Equal(got, want[:10]) {
			t.Errorf("%s: %+v", rules.name, got)
		}
	}
}

func TestDates(t *testing.T) {
	for when := int64(0); when < 1<<33; when += 3*86400 - 1 {
		if got, want := utcDate(when), time.Unix(when, 0).UTC().Format(time.DateOnly); got != want {
			t.Fatalf("%s, want %s", got, want)
		}
	}
}
