// The command line: the table of options, --help, and the parser.

package main

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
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

// An optionSpec describes an option, for the parser and for --help.
type optionSpec struct {
	name        string
	placeholder string // stands for its value in --help; empty if it takes none
	selects     mode
	heededBy    mode
	help        string
}

// colorChoices starts with the default.
var colorChoices = []string{"auto", "always", "never"}

func optionSpecs() []optionSpec {
	codes, names := languageLists()
	langChoices, langHelp := strings.Join(codes, "|"), oneOf(names)+" (default: the locale's)"
	efforts := "1 to " + decimal(maxEffort) + " (default " + decimal(defaultEffort) + ")"
	return []optionSpec{
		{"--rules", "NAME", 0, modesWithSetup | modeScores, defaultFirst(ruleNames())},
		{"--seed", "N", 0, modesWithSetup | modeCompat, "a fresh game from seed N, 0 to 4294967295"},
		{"--board", "CELLS", 0, modesWithSetup, "start from 16 cells, row by row; 0 or . is empty"},
		{"--save", "FILE", 0, modePlay, "keep the game in FILE"},
		{"--no-save", "", 0, modePlay, "read and write no files"},
		{"--effort", "N", 0, modePlay | modeBench, "strength of hints and autoplay, " + efforts},
		{"--diff", "", 0, modesWithScreen, "send only what changed, for slow links"},
		{"--vi", "", 0, modesWithScreen | modeTrace, "hjkl in place of ijkl"},
		{"--lang", langChoices, 0, modesWithScreen | modeScores, langHelp},
		{"--color", "WHEN", 0, modesWithScreen, defaultFirst(colorChoices)},
		{"--compat", "", modeCompat, modeCompat, "play as chenxin's C program does, byte for byte"},
		{"--trace", "", modeTrace, modeTrace | modeReplayTrace, "no screen: print a line for each move"},
		{"--replay", "FILE", modeReplay, modeReplay | modeReplayTrace, "watch a game file; with --trace, print it"},
		{"--scores", "", modeScores, modeScores, "print the best games"},
		{"--bench", "N", modeBench, modeBench, "the solver plays N games"},
		{"--help", "", modeHelp, modeHelp, "print this (also -h)"},
		{"--version", "", modeVersion, modeVersion, "print the version"},
	}
}

func defaultFirst(choices []string) string {
	return oneOf(append([]string{choices[0] + " (default)"}, choices[1:]...))
}

func helpText() string {
	text := "Usage: 2048 [OPTION]...\nSlide the tiles and join equal ones to make 2048.\n\n"
	for _, spec := range optionSpecs() {
		text += "  " + padRight(spec.name+" "+spec.placeholder, 16) + spec.help + "\n"
	}
	return text + `
Each rule set has its own saved game, which resumes. A game from --seed,
--board or --save does not enter the scores, and is kept only with --save.

Keys: arrows, wasd or ijkl move; u undo; n new game; t scores; q quit;
? hint; p autoplay, + faster, - slower; Esc cancels. Points made after autoplay
do not enter the scores; hints and undo cost nothing. More in: man 6 2048
`
}

// The options are what the command line asks for.
type options struct {
	given  []givenOption
	mode   mode
	setup  setup
	file   string // of --save or --replay
	effort uint32
	games  uint32 // of --bench
	color  string
	words  *language // nil leaves it to the locale
}

// A givenOption is an option as it was typed.
type givenOption struct {
	optionSpec
	value string
}

func (o *options) has(name string) bool {
	return slices.ContainsFunc(o.given, func(g givenOption) bool { return g.name == name })
}

func parseOptions(args []string) (*options, error) {
	o := &options{setup: setup{rules: ruleSets[0]}, effort: defaultEffort, color: colorChoices[0]}
	// -- ends the options, and the program takes nothing else.
	for len(args) > 0 && !slices.Equal(args, []string{"--"}) {
		option, rest, err := cutOption(args)
		if err != nil {
			return nil, err
		}
		if option.selects == modeHelp || option.selects == modeVersion {
			return &options{mode: option.selects}, nil
		}
		if err := o.add(option); err != nil {
			return nil, err
		}
		args = rest
	}
	if err := o.chooseMode(); err != nil {
		return nil, err
	}
	if !o.has("--seed") {
		o.setup.seed = defaultSeed(o.mode)
	}
	seedsLeft := math.MaxUint32 - uint64(o.setup.seed) + 1
	switch {
	case o.has("--no-save") && o.has("--save"):
		return nil, errors.New("--no-save does not go with --save")
	case uint64(o.games) > seedsLeft:
		return nil, errors.New("--bench would run past the last --seed, 4294967295")
	}
	return o, nil
}

// cutOption splits off the first option, with the value that it was given.
func cutOption(args []string) (option givenOption, rest []string, err error) {
	name, value, hasEquals := strings.Cut(args[0], "=")
	spec, known := findOption(name)
	rest = args[1:]
	takesValue := spec.placeholder != ""
	valueFollows := len(rest) > 0 && !strings.HasPrefix(rest[0], "--")
	if takesValue && !hasEquals && valueFollows {
		value, rest = rest[0], rest[1:]
	}
	switch {
	case !known:
		err = errors.New("unknown option " + quote(args[0]) + "; try --help")
	case !takesValue && hasEquals:
		err = errors.New(spec.name + " takes no value")
	case takesValue && value == "":
		err = errors.New(spec.name + " needs a value: " + spec.name + " " + spec.placeholder)
	}
	return givenOption{spec, value}, rest, err
}

func findOption(name string) (spec optionSpec, ok bool) {
	if name == "-h" {
		name = "--help"
	}
	for _, spec := range optionSpecs() {
		if spec.name == name {
			return spec, true
		}
	}
	return spec, false
}

func (o *options) add(option givenOption) error {
	if err := o.set(option.name, option.value); err != nil {
		return errors.New(option.name + ": " + err.Error())
	}
	for _, earlier := range o.given {
		if earlier.name == option.name && earlier.value != option.value {
			return errors.New(option.name + " is given twice, with different values")
		}
	}
	o.given = append(o.given, option)
	return nil
}

func (o *options) set(name, value string) (err error) {
	switch name {
	case "--rules":
		o.setup.rules, err = parseRules(value)
	case "--seed":
		o.setup.seed, err = parseSeed(value)
	case "--board":
		o.setup.start, err = parseBoard(value)
	case "--save", "--replay":
		o.file = value
	case "--bench":
		o.games, err = parseNumber(value, 1, math.MaxUint32)
	case "--effort":
		o.effort, err = parseNumber(value, 1, maxEffort)
	case "--lang":
		o.words, err = parseLanguage(value)
	case "--color":
		o.color = value
		if !slices.Contains(colorChoices, value) {
			err = notOneOf(value, colorChoices)
		}
	}
	return err
}

func parseLanguage(code string) (*language, error) {
	codes, _ := languageLists()
	if i := slices.Index(codes, code); i >= 0 {
		return languages[i], nil
	}
	return nil, notOneOf(code, codes)
}

// chooseMode takes the first mode given, and checks that it heeds every option.
func (o *options) chooseMode() error {
	modeName := ""
	for _, option := range o.given {
		together := o.mode | option.selects
		switch {
		case together == modeTrace|modeReplay:
			o.mode, modeName = modeReplayTrace, "--trace --replay"
		case o.mode == 0 && option.selects != 0:
			o.mode, modeName = option.selects, option.name
		}
	}
	o.mode = cmp.Or(o.mode, modePlay)
	for _, option := range o.given {
		if option.heededBy&o.mode == 0 {
			return errors.New(option.name + " does not go with " + modeName)
		}
	}
	return nil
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

func usageError(message string) error { return exitError{status: 2, message: message} }
