package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

// The records are the scores, and the best game of one rule set. A game that is
// entered stays due until the files have been seen to hold it, or a better one.
type records struct {
	scores    scoreTable // as last read, with the entries that are due
	scoresDue []entry

	// A game that may beat the one in the best file. Its score is zero if there is none.
	dueText  []byte
	dueScore int

	// The best file as last seen, which saves replaying it at each entry.
	bestFile  unix.Stat_t
	bestScore int

	words    *language
	troubles []string // what the player has to hear of the latest save
}

// enter takes a game's entry, and the text of its file.
func (r *records) enter(e entry, text []byte) {
	if !e.counts() {
		return
	}
	r.scores.add(e)
	r.scoresDue = append(r.scoresDue, e)
	if e.score > r.dueScore {
		r.dueText, r.dueScore = text, e.score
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
func (r *records) write(dir *folder, of rules) {
	var scoresErr, bestErr error
	if len(r.scoresDue) > 0 {
		scoresErr = r.writeScores(dir)
	}
	if r.dueScore > 0 {
		bestErr = r.offerBest(dir, of)
	}
	if scoresErr != nil { // a full disk fails both, and one message will do
		r.tell(r.words.scoresNotSaved + scoresErr.Error())
	} else if bestErr != nil {
		r.tell(r.words.bestNotSaved + bestErr.Error())
	}
}

// readScores reads the scores, and moves a damaged file aside.
func (r *records) readScores(dir *folder) (lacking bool, err error) {
	table, err := loadScores(dir)
	return r.setScores(table), r.setAsideIfDamaged(dir, scoresName, err)
}

// writeScores reads the scores first, as others may have added to them.
func (r *records) writeScores(dir *folder) error {
	lacking, err := r.readScores(dir)
	if err == nil && lacking {
		err = dir.replace(scoresName, r.scores.format(), scoresName)
	}
	if err == nil {
		r.scoresDue = nil
	}
	return err
}

// offerBest goes by the game in the best file, not by the scores, which may have been lost.
func (r *records) offerBest(dir *folder, of rules) error {
	name := of.name + bestSuffix
	if now, err := dir.stat(name); err != nil || !unchanged(&now, &r.bestFile) {
		kept, _, err := loadGame(dir, name, of)
		if err := r.setAsideIfDamaged(dir, name, err); err != nil {
			return err
		}
		r.bestScore = 0
		if kept != nil {
			r.bestScore = kept.result().score
		}
	}
	if r.dueScore > r.bestScore {
		if err := dir.replace(name, r.dueText, name); err != nil {
			return err
		}
		r.bestScore = r.dueScore
	}
	r.bestFile, _ = dir.stat(name) // if this fails, the file is read again next time
	r.dueText, r.dueScore = nil, 0
	return nil
}

// setAsideIfDamaged moves a state file out of the way if err, from reading it,
// means that it is damaged. Any other err it returns.
func (r *records) setAsideIfDamaged(dir *folder, name string, err error) error {
	if _, damaged := errors.Unwrap(err).(damage); !damaged {
		return err
	}
	aside, moveErr := dir.moveAside(name)
	if moveErr != nil {
		return err
	}
	r.tell(r.words.movedAside + aside + " (" + err.Error() + ")")
	return nil
}

func (r *records) tell(trouble string) { r.troubles = append(r.troubles, printable(trouble)) }
