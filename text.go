// Text: fitting it into a terminal's columns, and reading and quoting the words of
// files and arguments.

package main

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// decimal is strconv.Itoa, but short enough to be inlined with its result on
// the stack. That is how a frame is drawn without allocating.
func decimal[N int | uint32](n N) string {
	var digits [20]byte
	return string(strconv.AppendInt(digits[:0], int64(n), 10))
}

// isWide reports whether r is Chinese text, which every terminal gives two columns.
func isWide(r rune) bool {
	punctuation := '、' <= r && r <= '〕'
	ideograph := '一' <= r && r <= '鿿'
	fullWidthASCII := '！' <= r && r <= '～'
	return punctuation || ideograph || fullWidthASCII
}

// isNarrow reports whether r is printable ASCII, or a letter of one column.
func isNarrow(r rune) bool {
	if ' ' <= r && r <= '~' {
		return true
	}
	eastAsian := r >= 0x2e80
	koreanJamo := 0x1100 <= r && r <= 0x11ff
	return unicode.IsLetter(r) && !eastAsian && !koreanJamo
}

func runeWidth(r rune) int {
	if isWide(r) {
		return 2
	}
	return 1
}

func textWidth(s string) (columns int) {
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

func padding(s string, width int) string {
	return strings.Repeat(" ", max(0, width-textWidth(s)))
}

func padLeft(s string, width int) string { return padding(s, width) + s }

func padRight(s string, width int) string { return s + padding(s, width) }

// cutLine splits off as much of s as fits in width, at a space if there is one.
func cutLine(s string, width int) (line, rest string) {
	lastSpace := 0
	for i, r := range s {
		if r == '\n' {
			return s[:i], s[i+1:]
		}
		if r == ' ' {
			lastSpace = i
		}
		width -= runeWidth(r)
		if width < 0 && i > 0 {
			if lastSpace > 0 {
				return s[:lastSpace], s[lastSpace+1:]
			}
			return s[:i], s[i:]
		}
	}
	return s, ""
}

func parseNumber(word string, least, most uint32) (uint32, error) {
	n, err := strconv.ParseUint(word, 10, 32)
	if err != nil || uint32(n) < least || uint32(n) > most {
		allowed := "a number from " + decimal(least) + " to " + decimal(most)
		return 0, errors.New(quote(word) + " is not " + allowed)
	}
	return uint32(n), nil
}

// oneOf lists two or more choices: "a, b or c".
func oneOf(choices []string) string {
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

func notOneOf(word string, choices []string) error {
	return errors.New(quote(word) + " is not " + oneOf(choices))
}

// quote shows a word from a file or an argument, cut short if it is long.
func quote(word string) string {
	const widest = 40
	word = printable(word)
	if line, rest := cutLine(word, widest); rest != "" {
		word = line + "..."
	}
	return `"` + word + `"`
}

// printable spells out each byte that a terminal might take for a command.
func printable(s string) string {
	const hex = "0123456789abcdef"
	var out []byte
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r != utf8.RuneError && strconv.IsPrint(r) {
			out = append(out, s[:size]...)
		} else {
			for _, c := range []byte(s[:size]) {
				out = append(out, '\\', 'x', hex[c>>4], hex[c&15])
			}
		}
		s = s[size:]
	}
	return string(out)
}
