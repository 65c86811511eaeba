package main

import "cmp"

// The records are the scores, and the best game of one rule set. What cannot be
// written stays due.
type records struct {
	scores    scoreTable // as last read, with the entries that are due
	scoresDue []entry

	bestScore int    // the highest that is known of, which saves reading the best file each time
	bestDue   []byte // the text of the game that has it, until the best file is as good
}

// enter takes a game's entry, and the text of its file.
func (r *records) enter(e entry, text []byte) {
	if r.scores.add(e) {
		r.scoresDue = append(r.scoresDue, e)
	}
	if e.counts() && e.score > r.bestScore {
		r.bestScore = e.score
		r.bestDue = text
	}
}

// setScores takes the scores as they have just been read. Others may have added to them.
func (r *records) setScores(table scoreTable) {
	for _, e := range r.scoresDue {
		table.add(e)
	}
	r.scores = table
}

// read gets the scores from the state folder, which is locked.
func (r *records) read(dir *folder, troubles *troubleList) error {
	table, err := loadScores(dir)
	r.setScores(table)
	return troubles.setAsideIfDamaged(dir, scoresName, err)
}

// write writes what is due to the state folder, which is locked.
func (r *records) write(dir *folder, of rules, troubles *troubleList) error {
	scoresErr := r.writeScores(dir, troubles)
	bestErr := r.writeBest(dir, of, troubles)
	return cmp.Or(scoresErr, bestErr)
}

func (r *records) writeScores(dir *folder, troubles *troubleList) error {
	if len(r.scoresDue) == 0 {
		return nil
	}
	if err := r.read(dir, troubles); err != nil {
		return err
	}
	if err := dir.replace(scoresName, r.scores.format(), scoresName); err != nil {
		return err
	}
	r.scoresDue = nil
	return nil
}

// writeBest goes by the game in the best file, not by the scores, which may have been lost.
func (r *records) writeBest(dir *folder, of rules, troubles *troubleList) error {
	if r.bestDue == nil {
		return nil
	}
	name := of.name + bestSuffix
	kept, _, err := loadGame(dir, name, of)
	if err := troubles.setAsideIfDamaged(dir, name, err); err != nil {
		return err
	}
	if kept != nil && kept.result().score >= r.bestScore {
		r.bestScore = kept.result().score
	} else if err := dir.replace(name, r.bestDue, name); err != nil {
		return err
	}
	r.bestDue = nil
	return nil
}
