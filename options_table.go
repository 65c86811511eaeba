package main

import (
	"strings"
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
? hint; p autoplay, + faster, - slower. Points made after autoplay do not enter
the scores; hints and undo cost nothing. More in: man 6 2048
`
}
