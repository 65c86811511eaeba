// Tests of the colours on each kind of terminal.

package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "2048/internal/testkit"
)

func TestTilesLieOnAPanelWhereThereAreColorsForOne(t *testing.T) {
	const eight, panel, empty = "48;5;215", "48;5;236", "48;5;238"
	for _, d := range []display{onXterm, onUnknown, onConsole, onANSI} {
		e := shown(t, testScreen(d, &english, 80, 24), view{board: board{8, 8, 0, 0, 8}})
		for _, spot := range []struct {
			name           string
			x, y           int
			with256, with8 string
		}{
			{"the first 8", 23, 3, eight, "43"},
			{"the 8 beside it", 32, 3, eight, "43"},
			{"the 8 below it", 29, 7, eight, "43"},
			{"the gap beside it", 30, 3, panel, ""},
			{"the gap below it", 23, 6, panel, ""},
			{"an empty cell", 44, 4, empty, ""},
			{"the top left corner", 21, 2, panel, ""},
			{"the bottom right corner", 58, 18, panel, ""},
			{"left of the board", 20, 2, "", ""},
			{"right of the board", 59, 18, "", ""},
		} {
			want := map[int]string{256: spot.with256, 8: spot.with8}[d.colors]
			WantEqual(t, fmt.Sprintf("%+v: %s", d, spot.name), e.Cells[spot.y][spot.x].BG, want)
		}
	}
}

func TestTheWinHasTheColorOfItsTile(t *testing.T) {
	for _, d := range []display{onXterm, onTmux, onConsole} {
		e := shown(t, testScreen(d, &english, 80, 24), view{won: true})
		WantEqual(t, "behind the words", e.Cells[20][40].BG, digitOf(t, winningTile, d).BG)
	}
}

// An rgb is a colour as 0xRRGGBB.
type rgb int

// luminance is as WCAG defines it.
func (c rgb) luminance() (sum float64) {
	for i, share := range []float64{0.0722, 0.7152, 0.2126} { // blue, green, red
		level := float64(c>>(8*i)&0xff) / 255
		if level <= 0.04045 {
			sum += share * level / 12.92
		} else {
			sum += share * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b rgb) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

// colorOf256 looks up a colour as the emulator names it, such as "48;5;208".
func colorOf256(t *testing.T, name string) rgb {
	const firstOfCube, firstGrey = 16, 232
	n, err := strconv.Atoi(name[len("48;5;"):])
	Check(t, err)
	if n >= firstGrey {
		return rgb(8+10*(n-firstGrey)) * 0x010101
	}
	levels, i := []rgb{0, 95, 135, 175, 215, 255}, n-firstOfCube
	return levels[i/36]<<16 | levels[i/6%6]<<8 | levels[i%6]
}

func TestWith256ColorsEachTileIsLegibleAndItsOwn(t *testing.T) {
	for _, d := range []display{onXterm, onTmux} {
		empty := colorOf256(t, digitOf(t, 0, d).BG)
		seen := map[rgb]bool{}
		for tile := 2; tile <= largestPossibleTile; tile *= 2 {
			digit, what := digitOf(t, tile, d), fmt.Sprintf("%+v: %d", d, tile)
			ink, paper := colorOf256(t, digit.FG), colorOf256(t, digit.BG)
			if got := contrast(ink, paper); got < 7 {
				t.Errorf("%s: its number has a contrast of %.1f, want 7", what, got)
			}
			if got := contrast(paper, empty); got < 3 {
				t.Errorf("%s: its contrast with an empty cell is %.1f, want 3", what, got)
			}
			WantEqual(t, what+" shares its colour", seen[paper], false)
			seen[paper] = true
		}
	}
}

func TestColorsKeepToTheDisplay(t *testing.T) {
	for d, tooMuch := range map[display]string{onConsole: `[34]8;5;`, {}: `\[[0-9;]+m`} {
		frame := testScreen(d, &english, 80, 24).frame(view{board: crowded}, false)
		if regexp.MustCompile(tooMuch).Match(frame) {
			t.Errorf("%+v: %q has a match for %s, want none", d, frame, tooMuch)
		}
	}
}

// Themes redefine colours 0 to 23, and many make 16 orange.
func TestWith256ColorsNoneIsOneThatThemesChange(t *testing.T) {
	const lastThemed = 23
	numbered := regexp.MustCompile(`[34]8;5;(\d+)`)
	views := append(eventfulViews(1, 40), view{scores: fullSheet()})
	for tile := 2; tile <= largestPossibleTile; tile *= 2 {
		views = append(views, view{board: board{tile}, won: true})
	}
	for _, d := range []display{onXterm, onUnknown, onTmux, onGNUScreen} {
		var sent []byte
		for _, size := range [][2]int{{80, 24}, {20, 8}} { // only the small one has dots
			s := testScreen(d, &english, size[0], size[1])
			for _, v := range views {
				sent = append(sent, s.frame(v, true)...)
				sent = append(sent, s.frame(v, false)...)
			}
		}
		var used []int
		for _, match := range numbered.FindAllSubmatch(sent, -1) {
			n, err := strconv.Atoi(string(match[1]))
			Check(t, err)
			used = append(used, n)
		}
		if lowest := slices.Min(used); lowest <= lastThemed {
			t.Errorf("%+v: got the colour %d, want none up to %d", d, lowest, lastThemed)
		}
	}
}

// Players know the tiles by their colours, so these should change only on purpose.
func TestTilesKeepTheirColors(t *testing.T) {
	for d, want := range map[display]string{
		onXterm:   "250 180 215 208 210 212 186 220 178 148 41 44 39 111 141 177 218 115 153 183 152",
		onTmux:    "250 187 157 116 219 142 41 37 207 231 226 49 195 176 247 229 154 109 225 253 144",
		onConsole: "46 42 43 41 45 44 46 42 43 41 45 44 46 42 43 41 45 44 46 42 43",
	} {
		var got []string
		for tile := 2; tile <= largestPossibleTile; tile *= 2 {
			got = append(got, strings.TrimPrefix(digitOf(t, tile, d).BG, "48;5;"))
		}
		WantEqual(t, fmt.Sprintf("%+v", d), strings.Join(got, " "), want)
	}
}

// largestPossibleTile is what a --board full of the largest tiles can make.
const largestPossibleTile = cells * 131072

// digitOf draws a tile, and returns the character at its centre.
func digitOf(t *testing.T, tile int, d display) Glyph {
	s := testScreen(d, &english, 80, 24)
	return shown(t, s, view{board: board{tile}}).Cells[4][26]
}

func TestWith8ColorsEachTileIsLegible(t *testing.T) {
	tango := [8]rgb{0x2e3436, 0xcc0000, 0x4e9a06, 0xc4a000, 0x3465a4, 0x75507b, 0x06989a, 0xd3d7cf}
	for name, palette := range map[string]struct{ normal, bold [8]rgb }{
		"the Linux console": {
			[8]rgb{0x000000, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa},
			[8]rgb{0x555555, 0xff5555, 0x55ff55, 0xffff55, 0x5555ff, 0xff55ff, 0x55ffff, 0xffffff},
		},
		"Tango": {tango, tango},
		"Tango, with bold shown bright": {
			tango,
			[8]rgb{0x555753, 0xef2929, 0x8ae234, 0xfce94f, 0x729fcf, 0xad7fa8, 0x34e2e2, 0xeeeeec},
		},
	} {
		for tile := 2; tile <= largestPossibleTile; tile *= 2 {
			digit, inks := digitOf(t, tile, onConsole), palette.normal
			if digit.Bold {
				inks = palette.bold
			}
			ink, paper := inks[digit.FG[1]-'0'], palette.normal[digit.BG[1]-'0']
			if got := contrast(ink, paper); got < 3 {
				t.Errorf("%s: %d has a contrast of %.1f, want 3", name, tile, got)
			}
		}
	}
}

func TestDigitsAreNotBoldWhereThatMightMakeThemGrey(t *testing.T) {
	for d, want := range map[display]bool{
		onXterm: true, onUnknown: true, onTmux: false, onGNUScreen: false,
	} {
		WantEqual(t, fmt.Sprintf("%+v: bold", d), digitOf(t, 2, d).Bold, want)
	}
}
