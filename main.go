// 2048 is the sliding-tile game for the terminal, a port of chenxin's C program.
//
// Bytes become keys (input.go). Keys change a game (play.go, game.go, board.go). The
// game becomes a frame (render.go), which goes out in one write (play_loop.go). A
// game is its rules, its seed and its keys, so a save, a replay and a trace are all
// that one thing (save_format.go).
//
// The C program's counterpart is board.go, game.go and compat.go.
// docs/development.md has a map of the files. The man page, 2048.6, is the
// reference for options and keys.
package main

import (
	"os"
)

const version = "1.2.10"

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
		return startReplay(o, p)
	}
	st, err := openStore(o, p.words)
	if err != nil {
		return err
	}
	return playGame(st, int(o.effort), p)
}

func startReplay(o *options, p presentation) error {
	start, keys, err := loadReplay(o.file)
	if err != nil {
		return err
	}
	if o.mode == modeReplay && onTerminal() {
		return watchReplay(start, keys, p)
	}
	return traceReplay(start, keys)
}

// openStore starts or resumes the game that the options ask for.
func openStore(o *options, words *language) (*store, error) {
	st := &store{game: newGame(o.setup), records: records{words: words}}
	if o.has("--save") {
		accept := func(saved setup) error { return checkAgreement(o, saved) }
		if err := st.openNamed(o.file, accept); err != nil {
			return nil, err
		}
	}
	if o.has("--no-save") || !onTerminal() {
		return st, nil
	}
	st.scoring = readsScores
	if o.has("--save") || o.has("--seed") || o.has("--board") {
		_ = st.lookAtScores() // for the best score; a game that counts will report any fault
	} else {
		st.saveErr = st.openScored()
	}
	return st, nil
}

// checkAgreement refuses options that contradict the game in the file of --save.
func checkAgreement(o *options, saved setup) error {
	contradiction := func(option, fact string) error {
		return usageError(option + " contradicts " + o.file + ", which " + fact)
	}
	switch {
	case o.has("--rules") && o.setup.rules != saved.rules:
		return contradiction("--rules", "has the rules "+saved.rules.name)
	case o.has("--seed") && o.setup.seed != saved.seed:
		return contradiction("--seed", "has the seed "+decimal(saved.seed))
	case o.has("--board") && o.setup.start != saved.start:
		return contradiction("--board", "starts from another board")
	}
	return nil
}
