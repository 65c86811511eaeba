package main

import (
	"errors"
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
	s, firstMoves, err := parseSetup(r)
	if err != nil {
		return nil, r.fault(err.Error())
	}
	g := newGame(s)
	g.keys = make([]byte, 0, len(text))
	if firstMoves == "" { // they start on the next line
		firstMoves = r.next()
	}
	for line := firstMoves; line != ""; line = r.next() {
		for _, letter := range line {
			if err := playLetter(g, letter); err != nil {
				return nil, r.fault(err.Error())
			}
		}
	}
	return g, nil
}

// playLetter plays one character from the moves of a file.
func playLetter(g *game, letter rune) error {
	k := keyOther
	if letter <= unicode.MaxASCII {
		k = key(unicode.ToLower(letter))
	}
	switch k {
	case ' ', '\t':
	case helpMark:
		g.markHelped()
	case keyUp, keyLeft, keyDown, keyRight, keyUndo:
		if !g.press(k) {
			// No game writes such a key, so the seed or an earlier move is wrong.
			move := "move " + decimal(g.keysPlayed()+1) + ", " + quote(string(letter))
			return errors.New(move + ", changes nothing")
		}
	default:
		return errors.New(quote(string(letter)) + " is not one of the moves i, j, k, l, u and ?")
	}
	return nil
}

// parseSetup reads up to the word "moves", and returns the rest of that line.
func parseSetup(r *lineReader) (s setup, moves string, err error) {
	var seen []string
	for {
		word, value := cutWord(r.next())
		word = strings.ToLower(printable(word))
		if slices.Contains(seen, word) {
			return s, "", errors.New("a second " + word + " line")
		}
		seen = append(seen, word)
		switch word {
		case "rules":
			s.rules, err = parseRules(value)
		case "seed":
			s.seed, err = parseSeed(value)
		case "board":
			s.start, err = parseBoard(value)
		case "moves":
			return s, value, checkRequired(seen)
		case "":
			return s, "", errors.New("the file ends before its moves line")
		default:
			return s, "", errors.New(quote(word) + " is not rules, seed, board or moves")
		}
		if err != nil {
			return s, "", errors.New(word + ": " + err.Error())
		}
	}
}

func checkRequired(seen []string) error {
	for _, word := range [...]string{"rules", "seed"} {
		if !slices.Contains(seen, word) {
			return errors.New("no " + word + " line before the moves")
		}
	}
	return nil
}

// separator is what has to stand between a game file and one more move.
func separator(text string) string {
	lastLine := text[strings.LastIndexAny(text, "\r\n")+1:]
	lastLine = strings.TrimLeft(lastLine, blanks)
	switch {
	case strings.HasPrefix(lastLine, "#"):
		return "\n"
	case strings.EqualFold(lastLine, "moves"):
		return " "
	}
	return ""
}

// formatGame writes a game without its undone moves.
func formatGame(g *game) []byte {
	out := []byte(signature("game") + "\nrules " + g.rules.name + "\nseed " + decimal(g.seed))
	if !g.dealt() {
		out = append(out, "\nboard"...)
		for _, tile := range g.start {
			out = append(out, " "+decimal(tile)...)
		}
	}
	out = append(out, "\nmoves "...)
	firstMove := len(out)
	for _, s := range g.history {
		out = append(out, moveLetters[s.move])
	}
	if g.helped {
		out = slices.Insert(out, firstMove+g.ownMoves, helpMark)
	}
	return out
}
