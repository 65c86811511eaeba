package main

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
