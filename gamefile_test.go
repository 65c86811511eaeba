package main

import (
	"math/rand"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const header42 = "2048 game 1\nrules original\nseed 42\nmoves "

var seed42 = setup{rules: original, seed: 42}

func samePosition(a, b *game) bool {
	return a.setup == b.setup && a.board == b.board && a.score == b.score && a.random == b.random &&
		len(a.history) == len(b.history) && a.helped == b.helped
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

// These lines stand for every saved game, so they may never change.
func TestVersion1GameFilesOpen(t *testing.T) {
	for file, last := range map[string]string{
		"v1.game":       "j 8 4 2 0 0 4 2 0 0 0 0 0 0 0 2 0 0\n",
		"v1-board.game": "l 2048 0 0 2048 2 0 0 0 4 0 0 0 2 0 2 0 0\n",
	} {
		u := newUser(t)
		writeFile(t, u.home+"/"+file, readFile(t, "testdata/"+file))
		if got := u.pipe("", "--replay", file); !strings.HasSuffix(got.stdout, last) || got != u.pipe("", "--trace", "--replay", file) {
			t.Errorf("%s: %+v", file, got)
		}
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const clean = header42 + "jjklu?ij"
	for _, text := range []string{
		clean, clean + "\n", clean + "\r", clean + "\n\n  \n", clean + "\n # a note", "\ufeff" + clean, strings.ToUpper(clean),
		strings.ReplaceAll(clean+"\n", "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", " \t "), strings.ReplaceAll(clean, "\n", " \n\n# jk 注\n\t"),
		"# mine\n2048 game 1\nseed 42\nrules original\nmoves\nj j k\n# half way\nlu\n?ij",
	} {
		for _, more := range []string{"", "k"} {
			if more != "" {
				text += separator(text) + more
			}
			g, err := parseGame("f", text, nil)
			if want := played(seed42, "jjklu?ij"+more); err != nil || !samePosition(g, want) || g.result() != want.result() {
				t.Errorf("%q: %v", text, err)
			}
		}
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
		if _, err := parseGame("f", text, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: %v", text, err)
		}
	}
}

func TestFileCutAtEveryByte(t *testing.T) {
	s := setup{standard, 12345, board{2, 4, 15: 128}}
	head, keys := string(formatGame(newGame(s))), playableKeys(s, rand.New(rand.NewSource(1)), "ijklu", 200)
	for n := 1; n <= len(head+keys); n++ {
		text := (head + keys)[:n]
		g, err := parseGame("f", text, nil)
		if n < len(head)-1 {
			if err == nil || !regexp.MustCompile(`^f:\d: .+`).MatchString(err.Error()) {
				t.Errorf("%q: %v", text, err)
			}
			continue
		}
		if err != nil || !samePosition(g, played(s, keys[:max(n-len(head), 0)])) {
			t.Errorf("%q: %v", text, err)
		}
		if n == len(head)-1 && text+separator(text) != head {
			t.Errorf("cannot append to %q", text)
		}
	}
}

func TestRewriteKeepsHelpAndNeverRaisesTheResult(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 200 {
		g := played(seed42, randomKeys(r, "ijklu", 30)+"?"+randomKeys(r, "ijkluuuu", 30))
		again, err := parseGame("f", string(formatGame(g)), nil)
		if check(t, err); !samePosition(g, again) || again.result().score > g.result().score {
			t.Fatalf("%s", formatGame(g))
		}
	}
}

func FuzzLoader(f *testing.F) {
	for _, name := range []string{"v1.game", "v1-board.game", "v1.scores"} {
		f.Add(readFile(f, "testdata/"+name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, gameErr := parseGame("f", text, nil)
		table, scoresErr := parseScores("f", text)
		for _, err := range []error{gameErr, scoresErr} {
			if _, placed := err.(*fault); err != nil && (!placed || printable(err.Error()) != err.Error()) {
				t.Errorf("unclear error %q", err)
			}
		}
		if again, err := parseScores("f", string(table.format())); err != nil || !slices.Equal(again, table) {
			t.Errorf("the scores change when written: %v", err)
		}
		if g == nil {
			return
		}
		for _, text := range []string{string(formatGame(g)), text + separator(text) + "?"} {
			again, err := parseGame("f", text, nil)
			if err != nil || !samePosition(again, g) {
				t.Errorf("%q is another game: %v", text, err)
			}
			g.markHelped()
		}
	})
}
