package main

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A mode is one bit, so that an option can list the modes that heed it.
type mode uint16

const (
	modePlay mode = 1 << iota
	modeCompat
	modeTrace
	modeReplay
	modeReplayTrace
	modeScores
	modeBench
	modeHelp
	modeVersion

	modesWithScreen = modePlay | modeReplay
	modesWithSetup  = modePlay | modeTrace | modeBench
)

type optionSpec struct {
	name, value string
	selects     mode
	heededBy    mode
	help        string
}

var optionSpecs = []optionSpec{
	{"--rules", "NAME", 0, modesWithSetup | modeScores, "original (default), standard, even or sum"},
	{"--seed", "N", 0, modesWithSetup | modeCompat, "a fresh game from seed N, 0 to 4294967295"},
	{"--board", "CELLS", 0, modesWithSetup, "start from 16 cells, row by row; 0 or . is empty"},
	{"--save", "FILE", 0, modePlay, "keep the game in FILE"},
	{"--no-save", "", 0, modePlay, "read and write no files"},
	{"--effort", "N", 0, modePlay | modeBench, "solver work per move, 1 to 9 (default 6)"},
	{"--diff", "", 0, modesWithScreen, "send only what changed, for slow links"},
	{"--vi", "", 0, modesWithScreen | modeTrace, "hjkl in place of ijkl"},
	{"--lang", "en|zh", 0, modesWithScreen | modeScores, "English or Chinese (default: the locale's)"},
	{"--color", "WHEN", 0, modesWithScreen, "auto (default), always or never"},
	{"--compat", "", modeCompat, modeCompat, "be the C original, byte for byte"},
	{"--trace", "", modeTrace, modeTrace | modeReplayTrace, "no screen: print a line for each key"},
	{"--replay", "FILE", modeReplay, modeReplay | modeReplayTrace, "watch a game file; with --trace, print it"},
	{"--scores", "", modeScores, modeScores, "print the best games"},
	{"--bench", "N", modeBench, modeBench, "the solver plays N games"},
	{"--help", "", modeHelp, modeHelp, "print this (also -h)"},
	{"--version", "", modeVersion, modeVersion, "print the version"},
}

func helpText() string {
	text := "Usage: 2048 [OPTION]...\nSlide the tiles and join equal ones to make 2048. The last game resumes.\n\n"
	for _, spec := range optionSpecs {
		text += "  " + padRight(spec.name+" "+spec.value, 16) + spec.help + "\n"
	}
	return text + "\nKeys: arrows, wasd or ijkl move; u undo; n new game; q quit;\n" +
		"? hint; p autoplay, + faster, - slower. More in: man 6 2048\n"
}

type options struct {
	mode                        mode
	setup                       setup
	hasRules, hasSeed, hasBoard bool
	file                        string // of --save or --replay
	noSave, diff, vi            bool
	effort                      int
	games                       uint32
	text                        *language
	display                     display
	overSSH                     bool
}

type environment func(name string) string

func parseOptions(args []string, env environment) (*options, error) {
	o := &options{setup: setup{rules: ruleSets[0]}, effort: defaultEffort, text: localeLanguage(env),
		display: detectDisplay("auto", env), overSSH: env("SSH_TTY") != ""}
	var given []optionSpec // each with the value that it was given
	modeName := ""
	for ; len(args) > 0; args = args[1:] {
		name, value, hasValue := strings.Cut(args[0], "=")
		if name == "-h" {
			name = "--help"
		}
		named := func(s optionSpec) bool { return s.name == name }
		i := slices.IndexFunc(optionSpecs, named)
		if i < 0 {
			return nil, errors.New("unknown option " + quote(args[0]) + "; try --help")
		}
		spec := optionSpecs[i]
		switch {
		case spec.value == "" && hasValue:
			return nil, errors.New(name + " takes no value")
		case spec.selects == modeHelp || spec.selects == modeVersion:
			return &options{mode: spec.selects}, nil
		case spec.value != "" && !hasValue && len(args) > 1 && !strings.HasPrefix(args[1], "--"):
			args, value = args[1:], args[1]
		}
		if spec.value != "" && value == "" {
			return nil, errors.New(name + " needs a value: " + name + " " + spec.value)
		}
		if err := o.set(name, value, env); err != nil {
			return nil, errors.New(name + ": " + err.Error())
		}
		if i := slices.IndexFunc(given, named); i >= 0 && given[i].value != value {
			return nil, errors.New(name + " is given twice, with different values")
		}
		spec.value = value
		given = append(given, spec)
		if o.mode|spec.selects == modeTrace|modeReplay {
			o.mode, modeName = modeReplayTrace, "--trace --replay"
		} else if o.mode == 0 && spec.selects != 0 {
			o.mode, modeName = spec.selects, name
		}
	}
	o.mode = cmp.Or(o.mode, modePlay)
	for _, spec := range given {
		if spec.heededBy&o.mode == 0 {
			return nil, errors.New(spec.name + " does not go with " + modeName)
		}
	}
	if !o.hasSeed {
		o.setup.seed = defaultSeed(o.mode)
	}
	switch {
	case o.noSave && o.file != "":
		return nil, errors.New("--no-save does not go with --save")
	case uint64(o.setup.seed)+uint64(o.games) > math.MaxUint32+1:
		return nil, errors.New("--bench would run past the last --seed, 4294967295")
	}
	return o, nil
}

func defaultSeed(m mode) uint32 {
	switch m {
	case modeBench:
		return 1
	case modeCompat:
		return uint32(time.Now().Unix())
	}
	return rand.Uint32()
}

func (o *options) set(name, value string, env environment) (err error) {
	switch name {
	case "--rules":
		o.setup.rules, err = parseRules(value)
		o.hasRules = true
	case "--seed":
		o.setup.seed, err = parseNumber(value, 0, math.MaxUint32)
		o.hasSeed = true
	case "--board":
		o.setup.start, err = parseBoard(value)
		o.hasBoard = true
	case "--save", "--replay":
		o.file = value
	case "--no-save":
		o.noSave = true
	case "--diff":
		o.diff = true
	case "--vi":
		o.vi = true
	case "--bench":
		o.games, err = parseNumber(value, 1, math.MaxUint32)
	case "--effort":
		var effort uint32
		effort, err = parseNumber(value, 1, maxEffort)
		o.effort = int(effort)
	case "--lang":
		if o.text = &english; value == "zh" {
			o.text = &chinese
		} else if value != "en" {
			err = errors.New(quote(value) + " is not en or zh")
		}
	case "--color":
		if o.display = detectDisplay(value, env); value != "auto" && value != "always" && value != "never" {
			err = errors.New(quote(value) + " is not auto, always or never")
		}
	}
	return err
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func localeLanguage(env environment) *language {
	locale := cmp.Or(env("LC_ALL"), env("LC_MESSAGES"), env("LANG"))
	charset := cmp.Or(env("LC_ALL"), env("LC_CTYPE"), env("LANG"), locale)
	if strings.HasPrefix(locale, "zh") && containsAny(lowerString(charset), "utf-8", "utf8") {
		return &chinese
	}
	return &english
}

// detectDisplay goes by the environment, as a query would cost a round trip.
func detectDisplay(when string, env environment) display {
	term := env("TERM")
	mono := term == "" || strings.HasPrefix(term, "vt") && !strings.HasPrefix(term, "vte") ||
		strings.HasSuffix(term, "-m") || strings.HasSuffix(term, "-mono")
	if when == "never" || when == "auto" && (mono || env("NO_COLOR") != "") {
		return display{}
	}
	// GNU screen erases to the default colour. tmux, which may borrow its name, does not.
	d := display{colors: 8, erasesInColor: !mono && !strings.HasPrefix(term, "screen") || env("TMUX") != ""}
	if containsAny(term, "256", "direct", "kitty", "alacritty", "foot", "ghostty", "wezterm") ||
		containsAny(env("COLORTERM"), "truecolor", "24bit") {
		d.colors = 256
	}
	return d
}

// The values below are written alike on the command line and in files.

func parseNumber(word string, least, most uint32) (uint32, error) {
	n, err := strconv.ParseUint(word, 10, 32)
	if err != nil || uint32(n) < least || uint32(n) > most {
		return 0, errors.New(quote(word) + " is not a number from " + decimal(least) + " to " + decimal(most))
	}
	return uint32(n), nil
}

func parseRules(word string) (rules, error) {
	for _, r := range ruleSets {
		if r.name == lowerString(word) {
			return r, nil
		}
	}
	return rules{}, errors.New(quote(word) + " is not original, standard, even or sum")
}

func parseBoard(text string) (b board, err error) {
	const largestTile = 131072
	count := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",/ \t\r\n", r) }) {
		tile, err := parseNumber(word, 0, largestTile)
		if word != "." && (err != nil || tile == 1 || tile&(tile-1) != 0) {
			return b, errors.New(quote(word) + " is not 0, . or a power of two from 2 to " + decimal(largestTile))
		}
		if count < cells {
			b[count] = int(tile)
		}
		count++
	}
	if count != cells {
		return b, errors.New("needs 16 cells, not " + decimal(count))
	}
	if b == (board{}) {
		return b, errors.New("needs at least one tile")
	}
	return b, nil
}
