package main

import (
	"strconv"
	"strings"
)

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

// hasOnly reports whether the parameters are made of just these bytes.
func (s sequence) hasOnly(parameterBytes string) bool {
	return strings.Trim(s.parameters, parameterBytes) == ""
}

// isComplete reports whether the last byte is really a final one.
func (s sequence) isComplete() bool {
	if s.final == '$' { // rxvt ends shifted keys so, against the standard
		return s.parameters != "" && s.hasOnly(decimalDigits)
	}
	return s.final >= '@'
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
