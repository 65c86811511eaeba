package main

import (
	"errors"
	"math"
	"strings"
)

const (
	maxFileSize   = 4 << 20
	formatVersion = 1 // of game files and of the scores
	blanks        = " \t"
)

// A fault is something wrong in a file's text.
type fault struct {
	file         string
	line         int
	cause        string
	laterVersion bool
}

func (f *fault) Error() string { return f.file + ":" + decimal(f.line) + ": " + f.cause }

// A lineReader reads text as people and their editors save it.
type lineReader struct {
	file, rest string
	number     int
}

// next returns the next line that is neither blank nor a comment, or "".
func (r *lineReader) next() string {
	for r.rest != "" {
		line := r.rest
		r.rest, r.number = "", r.number+1
		for i := range len(line) {
			if c := line[i]; c == '\n' || c == '\r' {
				if line, r.rest = line[:i], line[i+1:]; c == '\r' {
					r.rest = strings.TrimPrefix(r.rest, "\n")
				}
				break
			}
		}
		if line = strings.Trim(line, blanks); line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

func (r *lineReader) fault(cause string) *fault {
	return &fault{file: r.file, line: max(r.number, 1), cause: cause}
}

// cutWord splits a trimmed line after its first word.
func cutWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, blanks); i >= 0 {
		return line[:i], strings.TrimLeft(line[i:], blanks)
	}
	return line, ""
}

func signature(kind string) string { return "2048 " + kind + " " + decimal(formatVersion) }

// openText checks that text starts "2048 KIND VERSION", and returns a reader of
// the lines after that. Blank text gives neither reader nor error.
func openText(file, text, kind string) (*lineReader, error) {
	r := &lineReader{file: file, rest: strings.TrimPrefix(text, "\ufeff")}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, r.fault("the file is UTF-16; save it as UTF-8")
	}
	line := r.next()
	program, rest := cutWord(line)
	word, rest := cutWord(rest)
	version, err := parseNumber(rest, 1, math.MaxUint32)
	ours := program == "2048" && lowerString(word) == kind && err == nil
	switch {
	case ours && version > formatVersion:
		f := r.fault("version " + decimal(version) + " is from a later release; this one reads version " + decimal(formatVersion))
		f.laterVersion = true
		return nil, f
	case len(text) > maxFileSize:
		return nil, r.fault("the file is larger than the limit of 4 MiB")
	case strings.Trim(text, blanks+"\r\n\ufeff") == "":
		return nil, nil
	case !ours:
		return nil, r.fault("not a 2048 " + kind + " file: it should start " + quote(signature(kind)))
	}
	return r, nil
}

// parseGame plays a game file, and passes each move and undo to each, if that
// is not nil. An empty file gives neither game nor error.
func parseGame(file, text string, each func(key)) (*game, error) {
	r, err := openText(file, text, "game")
	if r == nil {
		return nil, err
	}
	s, line, err := parseSetup(r)
	if err != nil {
		return nil, r.fault(err.Error())
	}
	g := newGame(s)
	for {
		for _, c := range line {
			if c == ' ' || c == '\t' {
				continue
			}
			k := key(lower(byte(c)))
			if _, moves := k.direction(); c > '~' || !moves && k != keyUndo && k != keyHint {
				return nil, r.fault(quote(string(c)) + " is not one of the moves i, j, k, l, u and ?")
			}
			if k == keyHint {
				g.markHelped()
			} else if !g.press(k) {
				// No game writes such a key, so the seed or an earlier move is wrong.
				return nil, r.fault("move " + decimal(len(g.history)+2*g.undos+1) + ", " + quote(string(c)) + ", changes nothing")
			} else if each != nil {
				each(k)
			}
		}
		if line = r.next(); line == "" {
			return g, nil
		}
	}
}

// parseSetup reads up to the word "moves", and returns the rest of that line.
func parseSetup(r *lineReader) (s setup, moves string, err error) {
	hasSeed := false
	for {
		word, value := cutWord(r.next())
		switch word = lowerString(word); {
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
	case len(last) == len("moves") && lowerString(last) == "moves":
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
	for i := 0; ; i++ {
		if g.helped && i == g.ownMoves {
			out = append(out, byte(keyHint))
		}
		if i == len(g.history) {
			return out
		}
		out = append(out, byte(g.history[i].move.key()))
	}
}
