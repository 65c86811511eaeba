package main

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A key is what the player meant. Its value is the plain byte that says so,
// which for moves, undo and hint is also the byte in files and traces.
type key byte

const (
	keyNone   key = 0    // no key is complete yet, or it was pasted, or the terminal sent it
	keyAnswer key = 0xfe // no key either: the terminal's answer to a query
	keyOther  key = 0xff // bound to nothing

	keyUp    key = 'i'
	keyLeft  key = 'j'
	keyDown  key = 'k'
	keyRight key = 'l'

	keyUndo   key = 'u'
	keyNew    key = 'n'
	keyYes    key = 'y'
	keyHint   key = '?'
	keyAuto   key = 'p'
	keyFaster key = '+'
	keySlower key = '-'
	keyScores key = 't'
	keyQuit   key = 'q'

	ctrlC         key = 0x03
	ctrlD         key = 0x04
	ctrlL         key = 0x0c
	ctrlZ         key = 0x1a
	ctrlBackslash key = 0x1c
)

func (d direction) key() key { return key(moveLetters[d]) }

func (k key) direction() (d direction, ok bool) {
	return direction(k - keyUp), keyUp <= k && k <= keyRight
}

// halfWidth undoes a Chinese input method, which types ASCII in full-width forms.
func halfWidth(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// keyFor returns the key that a character is bound to.
func keyFor(r rune, vi bool) key {
	const wasdLetters, viLetters = "wasd", "khjl" // by direction, as moveLetters is
	r = halfWidth(r)
	if r >= utf8.RuneSelf {
		return keyOther
	}
	c := byte(unicode.ToLower(r))
	homeRow := moveLetters
	if vi {
		homeRow = viLetters
	}
	for _, letters := range [...]string{wasdLetters, homeRow} {
		if i := strings.IndexByte(letters, c); i >= 0 {
			return direction(i).key()
		}
	}
	switch k := key(c); k {
	case keyUndo, keyNew, keyYes, keyHint, keyAuto, keyFaster, keySlower, keyScores, keyQuit,
		ctrlC, ctrlD, ctrlL, ctrlZ, ctrlBackslash:
		return k
	}
	return keyOther
}
