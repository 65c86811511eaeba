package main

import (
	"cmp"
	"slices"
	"strings"
)

type environment func(name string) string

func choosePresentation(o *options, env environment) presentation {
	p := presentation{display: chooseDisplay(o.color, env), diff: o.has("--diff"), vi: o.has("--vi")}
	p.words = cmp.Or(o.words, localeLanguage(env))
	p.fullScreen = onTerminal() && env("TERM") != "dumb"
	p.paced = p.fullScreen && (env("SSH_CONNECTION") != "" || env("SSH_TTY") != "")
	p.flowControl = isSerialTerminal(env("TERM"))
	return p
}

// isSerialTerminal knows the VT100 and its heirs, which have no colour, and send
// Ctrl-S when they fall behind.
func isSerialTerminal(name string) bool {
	return strings.HasPrefix(name, "vt") && !strings.HasPrefix(name, "vte")
}

// containsAny takes its parts as one string, with spaces between them.
func containsAny(s, parts string) bool {
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(s, part) })
}

// chooseDisplay goes by the environment, as a query would cost a round trip.
func chooseDisplay(when string, env environment) display {
	name := env("TERM")
	mono := name == "" || isSerialTerminal(name) || strings.HasSuffix(name, "-m") || strings.HasSuffix(name, "-mono")
	if when == "never" || when == "auto" && (mono || env("NO_COLOR") != "") {
		return display{}
	}
	const modern = "kitty alacritty foot ghostty wezterm"
	d := display{colors: 8}
	if containsAny(name, "256 direct "+modern) || containsAny(env("COLORTERM"), "truecolor 24bit") {
		d.colors = 256
	}
	// GNU screen erases to the default colour, under whatever name it runs. It
	// sets STY, while tmux, which may borrow its name, sets TMUX.
	inScreen := env("STY") != "" || strings.HasPrefix(name, "screen") && env("TMUX") == ""
	d.erasesInColor = !inScreen && containsAny(name, "xterm tmux screen linux rxvt vte konsole putty "+modern)
	return d
}

// localeLanguage follows gettext, in which the list in LANGUAGE overrides any
// locale but C. It keeps to English where nothing else can be drawn.
func localeLanguage(env environment) *language {
	locale := cmp.Or(env("LC_ALL"), env("LC_MESSAGES"), env("LANG"), "C")
	charset := strings.ToLower(cmp.Or(env("LC_ALL"), env("LC_CTYPE"), env("LANG"), locale))
	onConsole := strings.HasPrefix(env("TERM"), "linux")
	if locale == "C" || locale == "POSIX" || onConsole || !containsAny(charset, "utf-8 utf8") {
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
