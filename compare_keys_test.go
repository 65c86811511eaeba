//go:build linux

// What each byte does as a key, in the port and in a copy.

package main

import (
	"fmt"
	"strings"
)

// A keyMeaning is a direction, or else one of the values below.
type keyMeaning direction

const (
	meansNothing = keyMeaning(directions) + iota
	meansQuit
	meansOther  // such as a help screen or a new game
	keyMeanings // how many there are
)

func (m keyMeaning) direction() (d direction, ok bool) {
	return direction(m), direction(m) < directions
}

func (m keyMeaning) String() string {
	return [...]string{"up", "left", "down", "right", "no move", "quit", "other"}[m]
}

// A keyTable gives the meaning of each byte.
type keyTable [256]keyMeaning

// portKeys is the table of --compat.
var portKeys = func() *keyTable {
	var table keyTable
	for letter := range table {
		table[letter] = meansNothing
	}
	for d := range directions {
		table[moveLetters[d]] = keyMeaning(d)
		table[strings.ToUpper(moveLetters)[d]] = keyMeaning(d)
	}
	return &table
}()

// anyMoveKey is the port's key for when it does not matter which move is made.
var anyMoveKey = string(moveLetters[left])

// everyByte starts with the small letters, which are the easiest to read and to type.
var everyByte = func() (all []byte) {
	for n := range len(keyTable{}) {
		all = append(all, 'a'+byte(n))
	}
	return all
}()

// keysFor lists the bytes that have a meaning.
func (table *keyTable) keysFor(m keyMeaning) (letters []byte) {
	for _, letter := range everyByte {
		if table[letter] == m {
			letters = append(letters, letter)
		}
	}
	return letters
}

// translateFrom turns keys of another table into this one's. It leaves out a key
// whose meaning this table lacks.
func (table *keyTable) translateFrom(other *keyTable, keys string) string {
	var translated []byte
	for _, letter := range []byte(keys) {
		if meaning := other[letter]; table[letter] == meaning {
			translated = append(translated, letter)
		} else if letters := table.keysFor(meaning); len(letters) > 0 {
			translated = append(translated, letters[0])
		}
	}
	return string(translated)
}

func (table *keyTable) nameOf(letter byte) string {
	return fmt.Sprintf("'%s' (%v)", printable(string([]byte{letter})), table[letter])
}

// forPort translates a trial of the copy's for the Go program.
func (c *comparison) forPort(tr trial) trial {
	tr.keys = portKeys.translateFrom(c.keys, tr.keys)
	return tr
}
