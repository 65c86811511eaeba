package main

import (
	"unicode/utf8"
)

const (
	bell   = 0x07
	escape = 0x1b
	rubOut = 0x7f
)

// A decoderState says what the next byte is part of.
type decoderState int

const (
	inText            decoderState = iota
	afterEscape                    // which may also be the Esc key, or Alt
	inSequence                     // after ESC [ or ESC O: a special key or a report
	inConsoleKey                   // after ESC [ [: the Linux console's F1 to F5
	inMouseReport                  // after ESC [ M
	afterStringOpener              // after ESC ] or ESC P, which may also be Alt and a key
	inString                       // a reply of the terminal's, as about its colours
)

// A decoder turns bytes into keys. It sees one byte at a time and no clock, so
// the way that input is split or delayed cannot matter.
type decoder struct {
	vi     bool
	oneRow bool // the window has no second row for a query to put the cursor on
	answer int  // the column that the last keyAnswer gave

	state     decoderState
	opener    byte   // of the sequence: [ or O
	collected []byte // so far, of a character, a mouse report or a sequence's parameters
	pasting   bool
}

// feed takes the next byte and returns the key that it completes, or keyNone.
func (d *decoder) feed(c byte) key {
	k := d.decode(c)
	// Ctrl-C is the way out of a paste whose end mark never comes.
	if d.pasting && k != ctrlC && k != keyAnswer {
		return keyNone
	}
	return k
}

func (d *decoder) enter(state decoderState) {
	d.state = state
	d.collected = d.collected[:0]
}

func (d *decoder) decode(c byte) key {
	switch {
	case d.state == inMouseReport:
		d.skipMouseReport(c)
	case c == escape:
		d.enter(afterEscape)
	case d.state == inString && c == bell:
		d.enter(inText)
	case c < ' ' || c == rubOut: // never part of a sequence, so it ends one
		return d.decodeText(c)
	case d.state == inString: // no key, whatever it holds
	case d.state == inText || c >= utf8.RuneSelf:
		return d.decodeText(c)
	case d.state == afterEscape:
		return d.decodeAfterEscape(c)
	case d.state == afterStringOpener:
		return d.decodeAfterStringOpener(c)
	case d.state == inConsoleKey:
		d.enter(inText)
		return keyOther
	case d.state == inSequence:
		return d.decodeSequence(c)
	}
	return keyNone
}

// skipMouseReport counts off the button, column and row, which can be any bytes.
func (d *decoder) skipMouseReport(c byte) {
	const length = 3
	d.collected = append(d.collected, c)
	if len(d.collected) == length {
		d.enter(inText)
	}
}

// decodeText gathers a character. The start of one drops whatever was unfinished.
func (d *decoder) decodeText(c byte) key {
	if d.state != inText || utf8.RuneStart(c) {
		d.enter(inText)
	}
	d.collected = append(d.collected, c)
	if !utf8.FullRune(d.collected) {
		return keyNone
	}
	r, _ := utf8.DecodeRune(d.collected)
	d.enter(inText)
	return keyFor(r, d.vi)
}

func (d *decoder) decodeAfterEscape(c byte) key {
	switch c {
	case '[', 'O':
		d.enter(inSequence)
		d.opener = c
	case ']', 'P':
		d.enter(afterStringOpener)
	case '\\': // the end of a string
		d.enter(inText)
	default:
		return d.decodeText(c)
	}
	return keyNone
}

// decodeAfterStringOpener tells a reply from typing by its first byte.
func (d *decoder) decodeAfterStringOpener(c byte) key {
	if '0' <= c && c <= '9' || c == '>' {
		d.enter(inString)
		return keyNone
	}
	return d.decodeText(c)
}

func (d *decoder) decodeSequence(c byte) key {
	const mostParameterBytes = 32 // more than any key has
	s := sequence{opener: d.opener, parameters: string(d.collected), final: c}
	if !s.isComplete() {
		if len(d.collected) < mostParameterBytes {
			d.collected = append(d.collected, c)
		}
		return keyNone
	}
	d.enter(inText)
	switch s {
	case consoleKeyStart:
		d.enter(inConsoleKey)
	case mouseReportStart:
		d.enter(inMouseReport)
	case pasteStart:
		d.pasting = true
	case pasteEnd:
		d.pasting = false
	default:
		return d.answerOrKey(s)
	}
	return keyNone
}

func (d *decoder) answerOrKey(s sequence) key {
	row, column := s.position()
	if row == queryRow || row == 1 && d.oneRow {
		d.answer = column
		return keyAnswer
	}
	return s.key()
}
