package main

import "golang.org/x/sys/unix"

// The records are the scores, and the best game of one rule set. A game that is
// entered stays due until the files have been seen to hold it, or a better one.
type records struct {
	scores    scoreTable // as last read, with the entries that are due
	scoresDue []entry
	bestDue   candidate

	// The best file as last seen, which saves replaying it at each entry.
	bestFile  unix.Stat_t
	bestScore int
}

// A candidate is a game that may beat the one in the best file.
type candidate struct {
	score int // zero if there is no such game
	text  []byte
}

// enter takes a game's entry, and the text of its file.
func (r *records) enter(e entry, text []byte) {
	if !e.counts() {
		return
	}
	r.scores.add(e)
	r.scoresDue = append(r.scoresDue, e)
	if e.score > r.bestDue.score {
		r.bestDue = candidate{e.score, text}
	}
}

// setScores takes the scores as they have just been read, and reports whether
// they lack any entry that is due.
func (r *records) setScores(table scoreTable) (lacking bool) {
	for _, e := range r.scoresDue {
		if table.add(e) {
			lacking = true
		}
	}
	r.scores = table
	return lacking
}

// write brings the files up to date with what is due. dir is the state folder, locked.
func (r *records) write(dir *folder, of rules, troubles *troubleList) {
	var scoresErr, bestErr error
	if len(r.scoresDue) > 0 {
		scoresErr = r.mergeScores(dir, troubles)
	}
	if r.bestDue.score > 0 {
		bestErr = r.offerBest(dir, of, troubles)
	}
	if scoresErr != nil { // a full disk fails both, and one message will do
		troubles.note(scoresNotSaved, scoresErr)
	} else {
		troubles.note(bestNotSaved, bestErr)
	}
}

// mergeScores reads the scores, to which others may have added, and writes them
// back if they lack an entry.
func (r *records) mergeScores(dir *folder, troubles *troubleList) error {
	table, err := loadScores(dir)
	err = troubles.setAsideIfDamaged(dir, scoresName, err)
	lacking := r.setScores(table)
	if err == nil && lacking {
		err = dir.replace(scoresName, r.scores.format(), scoresName)
	}
	if err == nil {
		r.scoresDue = nil
	}
	return err
}

// offerBest goes by the game in the best file, not by the scores, which may have been lost.
func (r *records) offerBest(dir *folder, of rules, troubles *troubleList) error {
	name := of.name + bestSuffix
	if now, err := dir.stat(name); err != nil || !unchanged(&now, &r.bestFile) {
		kept, _, err := loadGame(dir, name, of)
		if err := troubles.setAsideIfDamaged(dir, name, err); err != nil {
			return err
		}
		r.bestScore = 0
		if kept != nil {
			r.bestScore = kept.result().score
		}
	}
	if r.bestDue.score > r.bestScore {
		if err := dir.replace(name, r.bestDue.text, name); err != nil {
			return err
		}
		r.bestScore = r.bestDue.score
	}
	r.bestFile, _ = dir.stat(name) // if this fails, the file is read again next time
	r.bestDue = candidate{}
	return nil
}
