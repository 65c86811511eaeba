// 2048 is the sliding-tile game for the terminal, a port of chenxin's C program.
//
// Bytes become keys (input.go), keys change a game (play_game.go, game.go,
// board.go), and the game becomes a frame (render.go) that goes out in one
// write (term.go). A game is its rules, its seed and its keys, so a save, a
// replay and a trace are all that one thing (save_format.go).
//
// docs/development.md has a map of the files. The man page, 2048.6, is the
// reference for options and keys.
package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

const version = "1.0.0"

func main() { exit(run(os.Args[1:], os.Getenv)) }

func run(args []string, env environment) error {
	o, err := parseOptions(args)
	if err != nil {
		return usageError(err.Error())
	}
	p := choosePresentation(o, env)
	switch o.mode {
	case modeHelp:
		return output([]byte(helpText()))
	case modeVersion:
		return output([]byte("2048 " + version + "\n"))
	case modeCompat:
		use := terminalUse{flowControl: true, signalKeys: true} // as the C program leaves them
		return withTerminal(use, func(t *terminal) { compat(t, o.setup.seed) })
	case modeTrace:
		use := terminalUse{flowControl: p.flowControl}
		return withTerminal(use, func(t *terminal) { traceInput(t, o.setup, decoder{vi: p.vi}) })
	case modeScores:
		if o.has("--rules") {
			return printScores([]rules{o.setup.rules}, p.words)
		}
		return printScores(ruleSets[:], p.words)
	case modeBench:
		return bench(o.setup, o.games, int(o.effort))
	case modeReplay, modeReplayTrace:
		start, keys, err := loadReplay(o.file)
		if err != nil {
			return err
		}
		if o.mode == modeReplay && onTerminal() {
			return watchReplay(start, keys, p)
		}
		return traceReplay(start, keys)
	}
	return startGame(o, p, env)
}

func usageError(message string) error { return exitError{2, message} }

// startGame starts or resumes the game that the options ask for.
func startGame(o *options, p presentation, env environment) error {
	st := &store{game: newGame(o.setup)}
	if o.file != "" {
		if err := st.openNamed(o.file, func(saved setup) error { return checkAgreement(o, saved) }); err != nil {
			return err
		}
	}
	switch {
	case o.has("--no-save") || !onTerminal():
	case o.has("--save") || o.has("--seed") || o.has("--board"):
		st.peekAtScores()
	default:
		st.saveErr = st.openScored()
	}
	if env("SSH_CONNECTION") != "" && env("SSH_TTY") == "" && !term.IsTerminal(stdin) {
		warn(p.words.useSSHTerminal)
	}
	return playGame(st, int(o.effort), p)
}

func checkAgreement(o *options, saved setup) error {
	switch {
	case o.has("--rules") && o.setup.rules != saved.rules:
		return usageError("--rules contradicts " + o.file + ", which has the rules " + saved.rules.name)
	case o.has("--seed") && o.setup.seed != saved.seed:
		return usageError("--seed contradicts " + o.file + ", which has the seed " + decimal(saved.seed))
	case o.has("--board") && o.setup.start != saved.start:
		return usageError("--board contradicts " + o.file + ", which starts from another board")
	}
	return nil
}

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
