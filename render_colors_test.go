package main

import (
	"math"
	"regexp"
	"strings"
	"testing"
)

// luminance is that of one of the 256 colours, as WCAG defines it.
func luminance(color int) (sum float64) {
	levels := []float64{0, 95, 135, 175, 215, 255}
	rgb := [3]float64{levels[(color-16)/36%6], levels[(color-16)/6%6], levels[(color-16)%6]}
	for i, share := range []float64{0.2126, 0.7152, 0.0722} {
		if color >= 232 {
			rgb[i] = float64(8 + 10*(color-232))
		}
		sum += share * math.Pow((rgb[i]/255+0.055)/1.055, 2.4)
	}
	return sum
}

func TestEachTileIsEasyToReadAndShowsOnWhite(t *testing.T) {
	for _, color := range tileColors {
		onBlack, onWhite := (luminance(color)+0.05)/0.05, 1.05/(luminance(color)+0.05)
		if onBlack < 7 || onWhite < 1.35 {
			t.Errorf("colour %d has a contrast of %.1f with black and %.2f with white, want 7 and 1.35", color, onBlack, onWhite)
		}
	}
}

func TestEachTileHasItsOwnColors(t *testing.T) {
	const largestPossible = 16 * 131072
	for d, largest := range map[display]int{{8, true}: 2048, {256, true}: largestPossible} {
		seen := map[[2]string]int{}
		for tile := 2; tile <= largest; tile *= 2 {
			digit := shown(t, testScreen(d, &english, 80, 24), view{board: board{tile}}).cells[4][26]
			pair := [2]string{digit.fg, digit.bg}
			if other := seen[pair]; other != 0 || digit.fg == "" || digit.bg == "" {
				t.Errorf("%d colours: %d has %q, want a pair that differs from that of %d", d.colors, tile, pair, other)
			}
			seen[pair] = tile
		}
	}
}

func TestColorsKeepToTheDisplay(t *testing.T) {
	for d, tooMuch := range map[display]string{{8, true}: `[34]8;5;`, {}: `\[[0-9;]+m`} {
		if frame := testScreen(d, &english, 80, 24).frame(view{board: crowded}, false); regexp.MustCompile(tooMuch).Match(frame) {
			t.Errorf("%+v: %q has a match for %s, want none", d, frame, tooMuch)
		}
	}
}

// Players know the tiles by their colours, so these should change only on purpose.
func TestTilesKeepTheirColors(t *testing.T) {
	for colors, want := range map[int]string{
		256: "250 180 215 208 210 212 186 220 178 148 41 44 39 111 141 177 218 115 153 183 152",
		8:   "46 42 43 41 45 44 46 42 43 41 45 44 46 42 43 41 45 44 46 42 43",
	} {
		var got []string
		for tile := 2; tile <= largestPossibleTile; tile *= 2 {
			got = append(got, strings.TrimPrefix(digitOf(t, tile, colors).bg, "48;5;"))
		}
		wantEqual(t, decimal(colors)+" colours", strings.Join(got, " "), want)
	}
}

// largestPossibleTile is what a --board full of the largest tiles can make.
const largestPossibleTile = cells * 131072

// digitOf draws a tile, and returns the character at its centre.
func digitOf(t *testing.T, tile, colors int) glyph {
	s := testScreen(display{colors, true}, &english, 80, 24)
	return shown(t, s, view{board: board{tile}}).cells[4][26]
}
