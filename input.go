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
	keyAnswer key = 0xfe // no key either: the terminal's answer to a status query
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

// A decoder turns bytes into keys. It sees one byte at a time and no clock, so
// the way that input is split or delayed cannot matter.
type decoder struct {
	vi      bool
	pasting bool
	pending []byte // an unfinished character or sequence; of a long one, its start
}

// feed takes the next byte and returns the key that it completes, or keyNone.
func (d *decoder) feed(c byte) key {
	const longest = 16
	before := string(d.pending)
	d.pending = append(d.pending[:min(len(before), longest)], c)
	k, finished := d.decode(before, c)
	if finished {
		d.pending = d.pending[:0]
	}
	// Ctrl-C is the way out of a paste whose end mark never comes.
	if d.pasting && k != ctrlC && k != keyAnswer {
		return keyNone
	}
	return k
}

func (d *decoder) decode(before string, c byte) (k key, finished bool) {
	const escape, mouseReport, bell, rubOut = "\x1b", "\x1b[M", 0x07, 0x7f
	// A string is a reply of the terminal's, about its colours or its name for example.
	opened := strings.HasPrefix(before, escape+"]") || strings.HasPrefix(before, escape+"P")
	inString := opened && (len(before) > 2 || '0' <= c && c <= '9' || c == '>')
	switch {
	case strings.HasPrefix(before, mouseReport): // button, column and row can be any bytes
		return keyNone, len(d.pending) == len(mouseReport)+3
	case c == escape[0]:
		d.pending = append(d.pending[:0], c)
		return keyNone, false
	case inString && c == bell, before == escape && c == '\\': // the two ends of a string
		return keyNone, true
	case c < ' ' || c == rubOut: // never part of a sequence, so it ends one
	case inString, before == escape && strings.IndexByte("[O]P", c) >= 0:
		return keyNone, false
	case c >= utf8.RuneSelf:
		if utf8.RuneStart(c) || strings.HasPrefix(before, escape) {
			d.pending = append(d.pending[:0], c)
		}
		if !utf8.FullRune(d.pending) {
			return keyNone, false
		}
		r, _ := utf8.DecodeRune(d.pending)
		return d.bind(r), true
	case strings.HasPrefix(before, escape+"[") || strings.HasPrefix(before, escape+"O"):
		return d.decodeSequence(before[2:], c)
	}
	return d.bind(rune(c)), true
}

func (d *decoder) decodeSequence(parameters string, c byte) (k key, finished bool) {
	const digits, arrows = "0123456789", "ADBC" // the arrows by direction
	switch sequence := string(d.pending[1:]); {
	case parameters == "[": // the Linux console's F1 to F5
		return keyOther, true
	case c == '$' && parameters != "" && strings.Trim(parameters, digits) == "":
		return keyOther, true // rxvt ends shifted keys so, against the standard
	case c < '@' || sequence == "[[" || sequence == "[M":
		return keyNone, false
	case strings.Trim(parameters, digits+";:") != "": // a report, as no key has such parameters
		return keyNone, true
	case sequence == "[0n":
		return keyAnswer, true
	case sequence == "[200~" || sequence == "[201~":
		d.pasting = sequence == "[200~"
		return keyNone, true
	case parameters == "" && 'a' <= c && c <= 'd': // rxvt's arrows with Shift or Ctrl
		c -= 'a' - 'A'
	}
	if i := strings.IndexByte(arrows, c); i >= 0 {
		return direction(i).key(), true
	}
	return keyOther, true
}

// bind looks a character up.
func (d *decoder) bind(r rune) key {
	if '！' <= r && r <= '～' { // full-width ASCII, from a Chinese input method
		r -= '！' - '!'
	}
	if r >= utf8.RuneSelf {
		return keyOther
	}
	c, homeRow := byte(unicode.ToLower(r)), moveLetters
	if d.vi {
		homeRow = "khjl"
	}
	if i := max(strings.IndexByte("wasd", c), strings.IndexByte(homeRow, c)); i >= 0 {
		return direction(i).key()
	}
	switch k := key(c); k {
	case keyUndo, keyNew, keyYes, keyHint, keyAuto, keyFaster, keySlower, keyScores, keyQuit,
		ctrlC, ctrlD, ctrlL, ctrlZ, ctrlBackslash:
		return k
	}
	return keyOther
}
