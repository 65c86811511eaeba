//go:build linux

package main

import (
	"math/rand"
	"strings"
	"testing"
)

func TestReplayStepsAndJumps(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	keys, at := playableKeys(seed42, r, "ijkluu", 60), 0
	film := &replay{keys: []key(keys), playback: playback{game: newGame(seed42)}}
	for _, c := range randomKeys(r, "aaaaaddddddwsun?", 1000) {
		at = min(max(at+map[rune]int{'a': -1, 'd': 1, 'w': -60, 's': 60}[c], 0), len(keys))
		if v, want := after(t, film, string(c)), played(seed42, keys[:at]); v.board != want.board || v.replayed != at {
			t.Fatalf("after %c: %v at key %d, want %v at key %d", c, v.board, v.replayed, want.board, at)
		}
	}
}

func TestKeysAreHeardAtTopSpeed(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.home+"/f", header42+strings.Repeat("ju", 1<<20))
	p := u.play("--replay", "f", "--diff", "--color", "never").send("++++").see("Replay, speed 8")
	p.send("w").see("Replay 0/").send("q").wantExit(0)

}
