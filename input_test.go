// Tests of the decoder.

package main

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	. "2048/internal/testkit"
)

// decodeAll shows each key as its byte, an unbound one as a dot, and an answer as "!".
func decodeAll(d *decoder, input string) string {
	var keys []byte
	for _, c := range []byte(input) {
		switch k := d.feed(c); k {
		case keyNone:
		case keyOther:
			keys = append(keys, '.')
		case keyAnswer:
			keys = append(keys, '!')
		default:
			keys = append(keys, byte(k))
		}
	}
	return string(keys)
}

var keyCases = []struct{ name, input, want string }{
	{"letters", "wasdijklWASDIJKL", "ijklijklijklijkl"},
	{"commands", "uUnNyY?pP+-tTqQ\x03\x04\x0c\x1a\x1c", "uunnyy?pp+-ttqq\x03\x04\x0c\x1a\x1c"},
	{"capitals are not arrows", "BD", ".l"},
	{"arrows", "\x1b[A\x1b[D\x1b[B\x1b[C", "ijkl"},
	{"application cursor mode", "\x1bOA\x1bOD\x1bOB\x1bOC", "ijkl"},
	{"modifiers", "\x1b[1;5A\x1b[1;2D\x1bO5B\x1b\x1b[C", "ijkl"},
	{"rxvt", "\x1b[a\x1bOd\x1b[3$w\x1b[5^", "ij.i."},
	{"F7, Page Down, F2, Home", "\x1b[18~\x1b[6~\x1bOQ\x1b[H", "...."},
	{"console function keys", "\x1b[[A\x1b[[Dw", "..i"},
	{"keypad", "\x1bOq\x1bOk", ".."},
	{"reports", "\x1b[?1;2c\x1b[<0;3;4M\x1b[?1A\x1b[4;2$y\x1b[1 qw", "i"},
	{"focus", "\x1b[O\x1b[I", ""},
	{"reports with plain numbers", "\x1b[0n\x1b[8;24;80t\x1b[12;40R\x1b[32;5;5M\x1b[6c\x1b[2;1;1x", ""},
	{"press, repeat and release", "\x1b[1;1:1D\x1b[1;1:2D\x1b[1;1:3D", "jj"},
	{"other releases", "\x1b[6;1:3~\x1b[97;2:3;65u\x1b[1;5:3A", ""},
	{"Home, End, Shift-Tab, and Shift-3 in kitty", "\x1b[H\x1b[F\x1b[Z\x1b[51:3;2u", "...."},
	{"mouse clicks", "\x1b[M q*\x1b[M\x03\x1b\xffw", "i"},
	{"colour replies", "\x1b]11;rgb:1d1d/2a2a/dada\x1b\\w\x1b]10;rgb:aa/dd/aa\as", "ik"},
	{"replies about the terminal", "\x1bP1+r544e=dada\x1b\\\x1bP>|kitty\x1b\\w", "i"},
	{"a title", "\x1b]2;ｑ wasd\x1b\\", ""},
	{"Ctrl-C in a reply", "\x1b]11;rgb:\x03a", "\x03j"},
	{"Alt-] is no reply", "\x1b]w", "i"},
	{"answers", "\x1b[2;1Rw\x1b\x1b[2;16R", "!i!"},
	{"F3 is no answer, whatever is held with it", "\x1bOR\x1b[1;2R\x1b[1;16R\x1bO2R", "...."},
	{"answer in a paste", "\x1b[200~n\x1b[2;3Ry\x1b[201~", "!"},
	{"long sequence", "\x1b[" + strings.Repeat("9", 500) + "~w", ".i"},
	{"key after Esc", "\x1bw\x1b\x1bq\x1bｓ", "iqk"},
	{"Ctrl-C in a sequence", "\x1b[1;\x03a", "\x03j"},
	{"Backspace ends a sequence", "\x1b[1\x7fa\x1b]11;\x7fs", ".j.k"},
	{"sequence cut by another", "\x1b[1\x1b[B", "k"},
	{"full-width", "ｗＡ？＋－ｑ", "ij?+-q"},
	{"other characters", "é上😀ŷ\x00\r", "......"},
	{"broken UTF-8", "\xef\xbdw\xff\x97\xefｓ", "i..k"},
	{"paste", "\x1b[200~ny\x1b[Aq\x04\x1a\x1b[201~w", "i"},
	{"paste with no end", "\x1b[200~ny\x03", "\x03"},
	{"not quite a paste", "\x1b[2000~\x1b[2;00~w", "..i"},
}

func TestKeys(t *testing.T) {
	for _, c := range keyCases {
		WantEqual(t, c.name, decodeAll(new(decoder), c.input), c.want)
	}
	WantEqual(t, "with --vi", decodeAll(&decoder{vi: true}, "khjliw\x1b[B"), "ijkl.ik")
}

func TestAnAnswerGivesItsColumn(t *testing.T) {
	var d decoder
	decodeAll(&d, "\x1b[2;13R")
	WantEqual(t, "the column", d.answer, 13)
	d.oneRow = true
	WantEqual(t, "in a window of one row", decodeAll(&d, "\x1b[1;5R"), "!")
	WantEqual(t, "the column there", d.answer, 5)
}

// Otherwise an arrow would first act as Esc, and then move.
func TestEscIsNoKeyBeforeAByteThatTheDecoderJoinsToIt(t *testing.T) {
	for c := range byte(utf8.RuneSelf) {
		joined := c != escape && decodeAll(new(decoder), "\x1b"+string(c)) == ""
		WantEqual(t, "followsEscape of "+strconv.Quote(string(c)), followsEscape(c), joined)
	}
}

func TestAfterTheEscKeyOnlyAnArrowGoesOn(t *testing.T) {
	for input, want := range map[string]string{
		"P": "p", "]1q": "..q", `\w`: ".i", "ｓ": "k", "[A": "i", "OD": "j", "[2;5R": "!",
		"\x1bP>|kitty\x1b\\w": "i",
	} {
		var d decoder
		d.feed(escape)
		d.settleEscape()
		WantEqual(t, "after Esc, "+strconv.Quote(input), decodeAll(&d, input), want)
	}
}

func TestAnEndlessSequenceTakesLittleMemory(t *testing.T) {
	var d decoder
	decodeAll(&d, "\x1b["+strings.Repeat("1;", 1000))
	WantEqual(t, "bytes kept", len(d.collected), 32)
}

// No input may leave the decoder deaf, once a mouse report has had its bytes.
func FuzzDecoder(f *testing.F) {
	const knownKeys = ".!ijkluny?p+-tq\x03\x04\x0c\x1a\x1c"
	for _, c := range keyCases {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for next, want := range map[string]string{"\x03": "\x03", "\x1b[201~\x1b[Aｓ": "ik"} {
			var d decoder
			keys := decodeAll(&d, input+"   ")
			WantEqual(t, "unknown keys", strings.Trim(keys, knownKeys), "")
			WantEqual(t, strconv.Quote(next)+" after it", decodeAll(&d, next), want)
		}
	})
}
