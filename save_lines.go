package main

import (
	"errors"
	"math"
	"strings"
)

const (
	formatVersion = 1 // of game files and of the scores
	blanks        = " \t"
	byteOrderMark = "\ufeff"
)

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
