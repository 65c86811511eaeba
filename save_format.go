package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
)

// parseGame plays a game file. A blank one gives neither game nor error.
func parseGame(file, text string) (*game, error) {
	r, err := openText(file, text, "game")
	if r == nil {
		return nil, err
	}
	s, line, err := parseSetup(r)
	if err != nil {
		return nil, r.fault(err.Error())
	}
	g := newGame(s)
	g.keys = make([]byte, 0, len(text))
	for ; line != "" || r.rest != ""; line = r.next() {
		for _, c := range line {
			switch k := key(unicode.ToLower(min(c, unicode.MaxASCII))); k {
			case ' ', '\t':
			case keyHint:
				g.markHelped()
			case keyUp, keyLeft, keyDown, keyRight, keyUndo:
				if !g.press(k) { // no game writes such a key, so the seed or an earlier move is wrong
					return nil, r.fault("move " + decimal(len(g.history)+2*g.undos+1) + ", " + quote(string(c)) + ", changes nothing")
				}
			default:
				return nil, r.fault(quote(string(c)) + " is not one of the moves i, j, k, l, u and ?")
			}
		}
	}
	return g, nil
}

// parseSetup reads up to the word "moves", and returns the rest of that line.
func parseSetup(r *lineReader) (s setup, moves string, err error) {
	hasSeed := false
	for {
		word, value := cutWord(r.next())
		word = strings.ToLower(printable(word))
		switch {
		case word == "rules" && s.rules == rules{}:
			s.rules, err = parseRules(value)
		case word == "seed" && !hasSeed:
			s.seed, err = parseNumber(value, 0, math.MaxUint32)
			hasSeed = true
		case word == "board" && s.start == board{}:
			s.start, err = parseBoard(value)
		case word == "rules" || word == "seed" || word == "board":
			return s, "", errors.New("a second " + word + " line")
		case word == "":
			return s, "", errors.New("the file ends before its moves line")
		case word != "moves":
			return s, "", errors.New(quote(word) + " is not rules, seed, board or moves")
		case s.rules == rules{}:
			return s, "", errors.New("no rules line before the moves")
		case !hasSeed:
			return s, "", errors.New("no seed line before the moves")
		default:
			return s, value, nil
		}
		if err != nil {
			return s, "", errors.New(word + ": " + err.Error())
		}
	}
}

// separator is what has to stand between a game file and one more move.
func separator(text string) string {
	last := strings.TrimLeft(text[strings.LastIndexAny(text, "\r\n")+1:], blanks)
	switch {
	case strings.HasPrefix(last, "#"):
		return "\n"
	case strings.EqualFold(last, "moves"):
		return " "
	}
	return ""
}

// formatGame writes a game without its undone moves.
func formatGame(g *game) []byte {
	out := []byte(signature("game") + "\nrules " + g.rules.name + "\nseed " + decimal(g.seed))
	if g.start != (board{}) {
		out = append(out, "\nboard"...)
		for _, tile := range g.start {
			out = append(out, " "+decimal(tile)...)
		}
	}
	out = append(out, "\nmoves "...)
	for _, s := range g.history {
		out = append(out, moveLetters[s.move])
	}
	if g.helped {
		out = slices.Insert(out, len(out)-len(g.history)+g.ownMoves, byte(keyHint))
	}
	return out
}
