package main

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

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
