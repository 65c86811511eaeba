package main

import (
	"math/rand"
	"strconv"
	"strings"
	"sync"
)

var original, standard = ruleSets[0], ruleSets[1]

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

// nearlyOver ends with a move to the right, and wins by it.
var nearlyOver = board{32, 64, 1024, 1024, 16, 8, 16, 8, 8, 16, 8, 16, 16, 8, 16, 8}

// onlyUp has no other move.
var onlyUp = board{4: 2, 4, 2, 4, 4, 2, 4, 2, 2, 4, 2, 4}

var testTables = sync.OnceValue(func() *tables { return newTables(&tuned) })

// played returns the game after the given keys.
func played(s setup, keys string) *game {
	g := newGame(s)
	for _, c := range []byte(keys) {
		if key(c) == keyHint {
			g.markHelped()
		}
		g.press(key(c))
	}
	return g
}

// randomKeys picks n bytes from an alphabet.
func randomKeys(r *rand.Rand, alphabet string, n int) string {
	keys := make([]byte, n)
	for i := range keys {
		keys[i] = alphabet[r.Intn(len(alphabet))]
	}
	return string(keys)
}

// playableKeys returns up to n keys of an alphabet, each of which changes the board.
func playableKeys(s setup, r *rand.Rand, alphabet string, n int) string {
	var keys []byte
	for g := newGame(s); len(keys) < n && (!g.board.dead() || strings.Contains(alphabet, "u")); {
		if c := alphabet[r.Intn(len(alphabet))]; g.press(key(c)) {
			keys = append(keys, c)
		}
	}
	return string(keys)
}

func samePosition(a, b *game) bool {
	return a.setup == b.setup && a.board == b.board && a.score == b.score && a.random == b.random &&
		len(a.history) == len(b.history) && a.helped == b.helped
}

// boardIn reads the board off an 80x24 screen.
func boardIn(screen string) (b board) {
	rows := strings.Split(screen, "\n")
	for i := range b {
		row := padRight(rows[4+i/side*4], 80)
		b[i], _ = strconv.Atoi(strings.Trim(row[23+i%side*9:][:7], " []+"))
	}
	return b
}
