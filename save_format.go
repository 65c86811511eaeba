// The game file, which docs/files.md describes: writing it, loading it, and reading
// lines of text as people and their editors save them.

package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"
)

// The names of the files. A rule set's name goes before a suffix.
const (
	gameSuffix = ".game"
	oldSuffix  = ".old" // most file systems allow 255 bytes, which leaves 251 for --save
	bestSuffix = ".best"
	scoresName = "scores"
)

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
	if g.autoplayed {
		out = slices.Insert(out, firstMove+g.ownMoves, autoplayMark)
	}
	return out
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

// trimZeros drops the zero bytes that a power cut can leave in place of the last moves.
func trimZeros(text string) string { return strings.TrimRight(text, "\x00") }

// loadAnyGame returns no game for a file that is missing or blank. The text is what
// later moves are added to.
func loadAnyGame(dir *folder, name string) (g *game, text string, err error) {
	text, err = dir.read(name)
	if err == nil {
		g, err = parseGame(dir.prefix+name, text)
	}
	return g, trimZeros(text), err
}

// loadGame is loadAnyGame for a file of the state folder, whose name promises some rules.
func loadGame(dir *folder, name string, promised rules) (g *game, text string, err error) {
	g, text, err = loadAnyGame(dir, name)
	if g != nil && g.rules != promised {
		return nil, "", dir.blame(name, damage("it has the rules "+g.rules.name))
	}
	return g, text, err
}

// loadReplay returns the moves and undos of a file, which here may also be a
// link or a pipe.
func loadReplay(path string) (start setup, keys []key, err error) {
	text, err := readText(unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY, 0))
	if err != nil {
		return start, nil, fileError{path, err}
	}
	g, err := parseGame(path, text)
	if err != nil {
		return start, nil, err
	}
	if g == nil {
		return start, nil, errors.New(path + ":1: the file is empty, so there is no game to replay")
	}
	keys = []key(strings.ReplaceAll(string(g.keys), string(autoplayMark), ""))
	return g.setup, keys, nil
}

// parseGame plays a game file. A blank one gives neither game nor error.
func parseGame(file, text string) (*game, error) {
	r, err := openText(file, text, "game")
	if r == nil {
		return nil, err
	}
	r.rest = trimZeros(r.rest) // no sooner, or a disk image could pass for a blank file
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
			for _, required := range [...]string{"rules", "seed"} {
				if !slices.Contains(seen, required) {
					return s, "", errors.New("no " + required + " line before the moves")
				}
			}
			return s, value, nil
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

// playLetter plays one character from the moves of a file.
func playLetter(g *game, letter rune) error {
	k := keyOther
	if letter <= unicode.MaxASCII {
		k = key(unicode.ToLower(letter))
	}
	switch k {
	case ' ', '\t':
	case autoplayMark:
		g.endScoring()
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

const (
	formatVersion = 1 // of game files and of the scores
	blanks        = " \t"
	byteOrderMark = "\ufeff"
)

func signature(kind string) string { return "2048 " + kind + " " + decimal(formatVersion) }

// openText checks that text starts "2048 KIND VERSION", and returns a reader of
// the lines after that. Blank text gives neither reader nor error.
func openText(file, text, kind string) (*lineReader, error) {
	unixText := strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	r := &lineReader{file: file, rest: strings.TrimPrefix(unixText, byteOrderMark)}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, r.fault("the file is UTF-16; save it as UTF-8")
	}
	version, signed := parseSignature(r.next(), kind)
	switch {
	case signed && version > formatVersion: // which is no damage
		found := "version " + decimal(version) + " is from a later release"
		wanted := "this one reads version " + decimal(formatVersion)
		return nil, errors.New(r.fileAndLine() + ": " + found + "; " + wanted)
	case len(text) > maxFileSize:
		return nil, r.fault("the file is larger than the limit of 4 MiB")
	case strings.Trim(unixText, blanks+"\n"+byteOrderMark) == "":
		return nil, nil
	case !signed:
		start := quote(signature(kind))
		return nil, r.fault("not a 2048 " + kind + " file: it should start " + start)
	}
	return r, nil
}

func parseSignature(line, kind string) (version uint32, ok bool) {
	program, rest := cutWord(line)
	word, rest := cutWord(rest)
	version, err := parseNumber(rest, 1, math.MaxUint32)
	return version, program == "2048" && strings.EqualFold(word, kind) && err == nil
}

// A lineReader reads text as people and their editors save it.
type lineReader struct {
	file, rest string
	number     int
}

// next returns the next line that is neither blank nor a comment, or "".
func (r *lineReader) next() string {
	for r.rest != "" {
		var line string
		line, r.rest, _ = strings.Cut(r.rest, "\n")
		r.number++
		line = strings.Trim(line, blanks)
		if line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

func (r *lineReader) fileAndLine() string { return r.file + ":" + decimal(max(r.number, 1)) }

func (r *lineReader) fault(cause string) error {
	return fileError{r.fileAndLine(), damage(cause)}
}

// cutWord splits a trimmed line after its first word.
func cutWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, blanks); i >= 0 {
		return line[:i], strings.TrimLeft(line[i:], blanks)
	}
	return line, ""
}
