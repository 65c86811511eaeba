// How to show the game, going by the environment: the terminal's colours, the
// language and SSH.

package main

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/term"
)

// An environment gives the value of a variable, as os.Getenv does.
type environment func(name string) string

func choosePresentation(o *options, env environment) presentation {
	p := presentation{
		display: chooseDisplay(o.color, env),
		words:   cmp.Or(o.words, localeLanguage(env)),
		diff:    o.has("--diff"),
		vi:      o.has("--vi"),
	}
	overSSH := env("SSH_CONNECTION") != "" || env("SSH_TTY") != ""
	p.fullScreen = onTerminal() && env("TERM") != "dumb"
	p.paced = p.fullScreen && overSSH
	p.flowControl = isSerialTerminal(env("TERM"))
	if sshWithoutTerminal(env) {
		p.warning = p.words.useSSHTerminal
	}
	return p
}

// sshWithoutTerminal reports whether the player has left out ssh's -t.
func sshWithoutTerminal(env environment) bool {
	return env("SSH_CONNECTION") != "" && env("SSH_TTY") == "" && !term.IsTerminal(stdin)
}

// isSerialTerminal knows the VT100 and its heirs, which have no colour, and send
// Ctrl-S when they fall behind.
func isSerialTerminal(name string) bool {
	return strings.HasPrefix(name, "vt") && !strings.HasPrefix(name, "vte")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// modestNames promise only 8 colours, but the terminals that go by them have 256.
// PuTTY and `docker run` say xterm.
var modestNames = []string{"xterm", "screen", "tmux", "putty"}

// A name in these lists may stand anywhere in TERM.
var (
	modernTerminals = []string{"kitty", "alacritty", "foot", "ghostty", "wezterm"}
	// These, and the modern ones, erase cells to the current background.
	erasingTerminals = []string{
		"xterm", "tmux", "screen", "linux", "rxvt", "vte", "konsole", "putty",
	}
)

// chooseDisplay goes by the environment, as a query would cost a round trip.
func chooseDisplay(when string, env environment) display {
	name := env("TERM") // ssh passes this on, but not TMUX or STY
	multiplexed := containsAny(name, "tmux", "screen") || env("TMUX") != "" || env("STY") != ""
	d := display{multiplexed: multiplexed}
	if when == "always" || when == "auto" && wantsColor(env) {
		d.colors = countColors(env)
		d.erasesInColor = erasesInColor(env)
	}
	return d
}

func wantsColor(env environment) bool {
	name := env("TERM")
	monochrome := strings.HasSuffix(name, "-m") || strings.HasSuffix(name, "-mono")
	declined := env("NO_COLOR") != "" || env("COLORS") == "0"
	return !declined && name != "" && !monochrome && !isSerialTerminal(name)
}

func countColors(env environment) int {
	name := env("TERM")
	// GNU screen has only as many colours as its own terminal's name promises.
	inGNUScreen := env("STY") != ""
	// Vim's terminal says xterm, but drops the colours that Vim lacks. COLORS is Vim's count,
	// 16777216 in gvim, unless a shell's profile has unset it or put a path there.
	vimSaysXterm := env("VIM_TERMINAL") != "" && name == "xterm"
	switch {
	case slices.Contains([]string{"8", "16", "88"}, env("COLORS")),
		vimSaysXterm && !slices.Contains([]string{"256", "16777216"}, env("COLORS")):
		return 8
	case slices.Contains(modestNames, name) && !inGNUScreen,
		containsAny(name, "256", "direct"),
		containsAny(name, modernTerminals...),
		containsAny(env("COLORTERM"), "truecolor", "24bit"):
		return 256
	}
	return 8
}

func erasesInColor(env environment) bool {
	// GNU screen erases to the default colour, under whatever name it runs. It
	// sets STY, while tmux, which may borrow its name, sets TMUX.
	name := env("TERM")
	if env("STY") != "" || strings.HasPrefix(name, "screen") && env("TMUX") == "" {
		return false
	}
	return containsAny(name, erasingTerminals...) || containsAny(name, modernTerminals...)
}

// localeLanguage follows gettext, in which the list in LANGUAGE overrides any
// locale but C. It keeps to English where Chinese may not be drawn.
func localeLanguage(env environment) *language {
	locale := cmp.Or(env("LC_ALL"), env("LC_MESSAGES"), env("LANG"), "C")
	charset := cmp.Or(env("LC_ALL"), env("LC_CTYPE"), env("LANG"), locale)
	isUTF8 := containsAny(strings.ToLower(charset), "utf-8", "utf8")
	// GNU screen puts its own name before the console's, as in screen.linux.
	onConsole := strings.Contains(env("TERM"), "linux")
	// GNU screen takes Chinese for control codes unless its locale is installed.
	drawnByGNUScreen := env("STY") != "" && term.IsTerminal(stdout)
	if locale == "C" || locale == "POSIX" || !isUTF8 || onConsole || drawnByGNUScreen {
		return &english
	}
	for wanted := range strings.SplitSeq(cmp.Or(env("LANGUAGE"), locale), ":") {
		for _, l := range languages {
			if strings.HasPrefix(wanted, l.code) {
				return l
			}
		}
	}
	return &english
}
