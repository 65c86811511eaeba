package main

// A display is what the terminal can show.
type display struct {
	colors        int  // 0, 8 or 256
	erasesInColor bool // erased cells take the current background
}

// hasPanel reports whether the tiles lie on a panel. Eight colours have no grey for one.
func (d display) hasPanel() bool { return d.colors == 256 }

type style uint8

const (
	plain style = iota
	bold
	emptyDot // the dot of an empty cell, on a panel
	panel
	emptyCell // on a panel; each rank of tile has the next style
)

// hasBlackDigits holds, among 256 colours, for the panel and all that lies on it but the dot.
func (s style) hasBlackDigits() bool { return s >= panel }

func tileStyle(tile int) style { return emptyCell + style(rank(tile)) }

// The greys among the 256 colours.
const panelColor, emptyColor, dotColor = 236, 238, 250

// tileColors are backgrounds among the 256 colours, by rank. Each tile's is light
// enough for black digits.
var tileColors = [...]int{
	emptyColor,
	250, 180, 215, 208, 210, 212, // 2 to 64: grey to pink
	186, 220, 178, 148, 41, // 128 to 2048: gold to green
	44, 39, 111, 141, 177, 218, // 4096 to 131072: cyan to rose
	115, 153, 183, 152, // only --board leads here
}

// basicTileColors are pairs of text and background among 8 colours, which start
// again at 128. Further pairs are hard to read in some palettes, and black and
// white would vanish as backgrounds.
var basicTileColors = [...]string{
	"0;30;46", "0;30;42", "0;30;43", // black on cyan, green and yellow
	"1;37;41", "1;37;45", "1;37;44", // bold white on red, magenta and blue
}

// appendStyleChange appends the sequence that takes a terminal from one style to another.
func (d display) appendStyleChange(out []byte, from, to style) []byte {
	if from == to || d.colors == 0 {
		return out
	}
	out = append(out, "\x1b["...)
	switch {
	case to == plain: // with no parameter, the sequence resets
	case to == bold:
		out = append(out, "0;1"...)
	case to == emptyDot:
		out = append(out, "0;38;5;"+decimal(dotColor)+";48;5;"+decimal(emptyColor)...)
	case d.colors == 8:
		out = append(out, basicTileColors[int(to-tileStyle(2))%len(basicTileColors)]...)
	default:
		if !from.hasBlackDigits() {
			out = append(out, d.digitColor()...)
		}
		out = append(out, "48;5;"+decimal(background(to))...)
	}
	return append(out, 'm')
}

// digitColor is black, and as a rule bold. A terminal that does not erase in
// colour may be GNU screen with only 16 colours, among which bold black is grey.
func (d display) digitColor() string {
	if d.erasesInColor {
		return "1;38;5;16;"
	}
	return "0;38;5;16;"
}

func background(pen style) int {
	if pen == panel {
		return panelColor
	}
	return tileColors[pen-emptyCell]
}
