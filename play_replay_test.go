//go:build linux

package main

import (
	"math/rand"
	"testing"

	. "2048/internal/testkit"
)

func TestReplayStepsAndJumps(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	keys := playableKeys(seed42, r, "ijkluu", 60)
	film := &replay{keys: []key(keys), playback: playback{game: newGame(seed42)}}
	steps := map[rune]int{'a': -1, 'd': 1, 'w': -len(keys), 's': len(keys)}
	at := 0
	for _, c := range RandomKeys(r, "aaaaaddddddwsun?t", 1000) {
		at = min(max(at+steps[c], 0), len(keys))
		v, want := after(t, film, string(c)), played(seed42, keys[:at])
		if v.board != want.board || v.marks != marksOf(want) || v.replayed != at {
			t.Fatalf("after %c: got %+v, want %v at key %d", c, v, want.board, at)
		}
	}
}

func TestPPlaysAndPausesAReplayUntilItsEnd(t *testing.T) {
	film := &replay{keys: []key("jk"), playback: playback{game: newGame(seed42), speed: 3}}
	WantEqual(t, "the speed after p", after(t, film, "p").speed, 3)
	WantEqual(t, "the speed after another", after(t, film, "p").speed, 0)
	WantEqual(t, "the speed after p at the end", after(t, film, "sp").speed, 0)
}
