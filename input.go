// Input: the game's keys, and the decoder that finds them among the bytes that a
// terminal sends.

package main

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A key is what the player meant. Its value is the plain byte that says so,
// which for moves and undo is also the byte in files and traces.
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

	keyEscape key = escape // from the main loop, as telling it from a sequence takes a clock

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

// halfWidth undoes a Chinese input method, which types ASCII in full-width forms.
func halfWidth(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// A decoder turns bytes into keys. It sees one byte at a time and no clock, so
// the way that a key is split or delayed cannot matter.
type decoder struct {
	vi     bool
	oneRow bool // the window has no second row for a query to put the cursor on
	answer int  // the column that the last keyAnswer gave

	state     decoderState
	opener    byte   // of the sequence: [ or O
	collected []byte // so far, of a character, a mouse report or a sequence's parameters
	pasting   bool
}

// A decoderState says what the next byte is part of.
type decoderState int

const (
	inText            decoderState = iota
	afterEscape                    // which may also be the Esc key, or Alt
	afterEscapeKey                 // that ESC has stayed alone for a while
	inSequence                     // after ESC [ or ESC O: a special key or a report
	inConsoleKey                   // after ESC [ [: the Linux console's F1 to F5
	inMouseReport                  // after ESC [ M
	afterStringOpener              // after ESC ] or ESC P, which may also be Alt and a key
	inString                       // a reply of the terminal's, as about its colours
)

const (
	bell   = 0x07
	escape = 0x1b
	rubOut = 0x7f
)

// feed takes the next byte and returns the key that it completes, or keyNone.
func (d *decoder) feed(c byte) key {
	k := d.decode(c)
	// Ctrl-C is the way out of a paste whose end mark never comes.
	if d.pasting && k != ctrlC && k != keyAnswer {
		return keyNone
	}
	return k
}

// justEscaped reports whether the last byte was an ESC that may be the Esc key.
func (d *decoder) justEscaped() bool { return d.state == afterEscape && !d.pasting }

// settleEscape says that the ESC has stayed alone, so a P or a ] no longer starts a reply.
// The rest of an arrow is understood however late it comes, so a [ or an O is still lost.
func (d *decoder) settleEscape() { d.enter(afterEscapeKey) }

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
	case d.state == afterEscapeKey && c != '[' && c != 'O':
		return d.decodeText(c)
	case d.state == afterEscape || d.state == afterEscapeKey:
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

// followsEscape reports whether ESC and c belong together, if they come together. These
// are the bytes that decodeAfterEscape has cases for.
func followsEscape(c byte) bool { return strings.IndexByte(`[O]P\`, c) >= 0 }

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

// A sequence is ESC, an opener, some parameters and a final byte, as in ESC [ 1;5 A.
type sequence struct {
	opener     byte
	parameters string
	final      byte
}

var (
	consoleKeyStart  = sequence{'[', "", '['}
	mouseReportStart = sequence{'[', "", 'M'}
	pasteStart       = sequence{'[', "200", '~'}
	pasteEnd         = sequence{'[', "201", '~'}
)

const (
	decimalDigits   = "0123456789"
	arrowFinals     = "ADBC" // by direction
	rxvtArrowFinals = "adbc" // with Shift or Ctrl
)

func (s sequence) key() key {
	if !s.isKeyPress() {
		return keyNone
	}
	if i := strings.IndexByte(arrowFinals, s.final); i >= 0 {
		return direction(i).key()
	}
	if i := strings.IndexByte(rxvtArrowFinals, s.final); i >= 0 && s.parameters == "" {
		return direction(i).key()
	}
	return keyOther
}

// isKeyPress tells keys from all else that a terminal sends, such as reports of
// its focus, its size or the release of a key.
func (s sequence) isKeyPress() bool {
	const keyFinals = "ABCDEFGHLPQSZ~^$@u" // in xterm, rxvt, kitty and the consoles
	const release = ":3"                   // after the modifiers, in kitty's protocol
	number, modifiers, _ := strings.Cut(s.parameters, ";")
	modifiers, _, _ = strings.Cut(modifiers, ";")
	switch {
	case !s.hasOnly(decimalDigits+";:") || strings.HasSuffix(modifiers, release):
		return false
	case s.opener == 'O': // only keys start so
		return true
	case s.final == 'R': // F3, or the cursor's position
		return number == "" || number == "1"
	case strings.IndexByte(rxvtArrowFinals, s.final) >= 0:
		return s.parameters == ""
	}
	return strings.IndexByte(keyFinals, s.final) >= 0
}

// isComplete reports whether the last byte is really a final one.
func (s sequence) isComplete() bool {
	if s.final == '$' { // rxvt ends shifted keys so, against the standard
		return s.parameters != "" && s.hasOnly(decimalDigits)
	}
	return s.final >= '@'
}

// hasOnly reports whether the parameters are made of just these bytes.
func (s sequence) hasOnly(parameterBytes string) bool {
	return strings.Trim(s.parameters, parameterBytes) == ""
}

const (
	askPosition = "\x1b[6n"

	// queryRow is where a query puts the cursor. A report of row 1, such as
	// ESC [ 1;2 R, would look like F3 with Shift or another modifier.
	queryRow = 2
)

// positionQuery puts the cursor in a column, and asks the terminal where it is.
func positionQuery(column int) string {
	return "\x1b[" + decimal(queryRow) + ";" + decimal(column) + "H" + askPosition
}

// position reads a report of where the cursor is. Any other sequence gives zeros.
func (s sequence) position() (row, column int) {
	if s.opener != '[' || s.final != 'R' {
		return 0, 0
	}
	rowDigits, columnDigits, _ := strings.Cut(s.parameters, ";")
	row, _ = strconv.Atoi(rowDigits)
	column, _ = strconv.Atoi(columnDigits)
	return row, column
}
