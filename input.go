package main

import (
	"strings"
	"unicode/utf8"
)

// A key is what the player meant. Its value is the plain byte that says so,
// which for moves, undo and hint is also the byte in files and traces.
type key byte

const (
	keyNone  key = 0    // no key is complete yet, or it was pasted
	keyOther key = 0xff // bound to nothing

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

type decoderState uint8

const (
	betweenKeys decoderState = iota
	afterEscape
	inSequence    // after ESC [ or ESC O
	inFunctionKey // after ESC [ [, the Linux console's F1 to F5
)

// A decoder turns bytes into keys. It sees one byte at a time and no clock, so
// the way that input is split or delayed cannot matter.
type decoder struct {
	vi      bool
	state   decoderState
	pasting bool

	// Of the sequence being read:
	bracket bool // it began ESC [
	bare    bool // it has had no parameter bytes
	numeric bool // it has had only digits and separators
	number  int  // its parameter, saturating; several count as a large one

	partial [utf8.UTFMax]byte // an unfinished character
	held    int
}

// feed takes the next byte and returns the key that it completes, or keyNone.
func (d *decoder) feed(c byte) key {
	k := d.decode(c)
	if d.pasting && k != ctrlC { // the way out, should the end mark never come
		return keyNone
	}
	return k
}

func (d *decoder) decode(c byte) key {
	const escape = 0x1b
	state, held := d.state, d.held
	d.state, d.held = betweenKeys, 0
	switch {
	case c == escape:
		d.state = afterEscape
		return keyNone
	case c >= utf8.RuneSelf:
		return d.decodeUTF8(c, held)
	case c < ' ' || c == 0x7f: // never part of a sequence, so it ends one
		return d.bind(rune(c))
	case state == afterEscape && (c == '[' || c == 'O'):
		d.state, d.bracket, d.bare, d.numeric, d.number = inSequence, c == '[', true, true, 0
		return keyNone
	case state == inSequence:
		return d.decodeSequence(c)
	case state == inFunctionKey:
		return keyOther
	}
	return d.bind(rune(c))
}

func (d *decoder) decodeUTF8(c byte, held int) key {
	if utf8.RuneStart(c) {
		held = 0
	}
	d.partial[held] = c
	text := d.partial[:held+1]
	if !utf8.FullRune(text) {
		d.held = len(text)
		return keyNone
	}
	r, _ := utf8.DecodeRune(text)
	return d.bind(r)
}

func (d *decoder) decodeSequence(c byte) key {
	const pasteStart, pasteEnd, large = 200, 201, 1000
	const arrows = "ADBC" // by direction
	switch {
	case c == '$' && d.numeric && 0 < d.number && d.number < large:
		return keyOther // rxvt ends shifted keys so, against the standard
	case c < '@':
		if '0' <= c && c <= '9' {
			d.number = min(d.number*10+int(c-'0'), large)
		} else {
			d.number, d.numeric = large, d.numeric && (c == ';' || c == ':')
		}
		d.state, d.bare = inSequence, false
		return keyNone
	case c == '[' && d.bracket && d.bare:
		d.state = inFunctionKey
		return keyNone
	case c == '~' && d.bracket && (d.number == pasteStart || d.number == pasteEnd):
		d.pasting = d.number == pasteStart
		return keyNone
	case d.bare && 'a' <= c && c <= 'd': // rxvt's arrows with Shift or Ctrl
		c -= 'a' - 'A'
	}
	if i := strings.IndexByte(arrows, c); i >= 0 && d.numeric {
		return direction(i).key()
	}
	return keyOther
}

// bind looks a character up.
func (d *decoder) bind(r rune) key {
	if '！' <= r && r <= '～' { // full-width ASCII, from a Chinese input method
		r -= '！' - '!'
	}
	if r >= utf8.RuneSelf {
		return keyOther
	}
	c, homeRow := lower(byte(r)), moveLetters
	if d.vi {
		homeRow = "khjl"
	}
	if i := max(strings.IndexByte("wasd", c), strings.IndexByte(homeRow, c)); i >= 0 {
		return direction(i).key()
	}
	switch k := key(c); k {
	case keyUndo, keyNew, keyYes, keyHint, keyAuto, keyFaster, keySlower, keyQuit,
		ctrlC, ctrlD, ctrlL, ctrlZ, ctrlBackslash:
		return k
	}
	return keyOther
}

// lower folds ASCII only, which keeps the Unicode tables out of the binary.
func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
