package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// A store is a game, and all that is kept of it on disk: its file, the game that
// it replaced, and the records. Whatever cannot be written stays due, and play
// goes on.
type store struct {
	game     *game
	file     *gameFile // nil if the game has none
	filed    int       // how many of the game's keys the file has been given
	saveErr  error     // why the disk is behind the game
	replaced [][]byte  // the texts that are due to be written as the old game

	scoring scoring
	records records
}

// A scoring is what a game has to do with the scores.
type scoring uint8

const (
	ignoresScores scoring = iota // it does not even read them
	readsScores                  // only to show them
	entersScores                 // it is the state folder's game
)

// openNamed resumes the game in a file that the user named, or starts the file
// with the store's own. accept may refuse the file's game. Any fault but a lack
// of room is an error.
func (s *store) openNamed(path string, accept func(setup) error) error {
	dir, name, err := openParent(path)
	if err != nil {
		return err
	}
	dir.lock()
	defer dir.unlock()
	g, text, err := loadAnyGame(dir, name)
	if g != nil {
		err = accept(g.setup)
	}
	if err == nil {
		err = s.adopt(dir, name, text, g)
	}
	if s.file != nil && isNoRoom(err) {
		s.saveErr = err
		return nil
	}
	return err
}

// openScored resumes or starts the game in the state folder. An error is why
// the game is not being saved; play can go on.
func (s *store) openScored() error {
	dir, err := makeState()
	if err != nil {
		return err
	}
	dir.lock()
	defer dir.unlock()
	dir.clearTemporary(scoresName)
	dir.clearTemporary(s.game.rules.name + bestSuffix)
	saveErr := s.resume(dir)
	if s.file != nil {
		s.scoring = entersScores
	}
	s.enterScore() // in case its last process was killed
	if !s.scoresWritten() {
		s.records.write(dir, s.game.rules) // which reads them as well
	} else if _, err := s.records.readScores(dir); err != nil {
		s.records.tell(s.records.words.scoresNotSaved + err.Error())
	}
	return saveErr
}

// resume adopts the state folder's file for the store's rules.
func (s *store) resume(dir *folder) error {
	name := s.game.rules.name + gameSuffix
	g, text, err := loadGame(dir, name, s.game.rules)
	if err := s.records.setAsideIfDamaged(dir, name, err); err != nil {
		return err
	}
	return s.adopt(dir, name, text, g)
}

// adopt takes over a file, and its game g if it has one.
func (s *store) adopt(dir *folder, name, text string, g *game) (err error) {
	if g != nil {
		s.game = g
	}
	s.file, err = takeOver(dir, name, text)
	if err != nil {
		return err
	}
	if g == nil {
		s.rewrite()
	} else {
		s.file.text = append(s.file.text, separator(text)...)
		s.filed = len(g.keys)
	}
	dir.clearTemporary(name)
	dir.clearTemporary(name + oldSuffix)
	return s.flush()
}

// rewrite gives the file the shortest text of the game, in place of what it has.
func (s *store) rewrite() {
	s.file.setText(formatGame(s.game))
	s.filed = len(s.game.keys)
}

// lookAtScores reads the scores afresh, and changes no file.
func (s *store) lookAtScores() error {
	dir, err := openState()
	if errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.close()
	table, err := loadScores(dir)
	if err == nil {
		s.records.setScores(table)
	}
	return err
}

func (s *store) path() string { return s.file.dir.prefix + s.file.name }

// save brings the disk up to date. If another process has taken the game over,
// it writes nothing and returns false.
func (s *store) save() (ours bool) {
	s.records.troubles = nil
	if s.file == nil {
		return true
	}
	dir := s.file.dir
	dir.lock()
	defer dir.unlock()
	fate := s.file.fate()
	if fate == fileGone && s.scoring == entersScores {
		remakeState(dir) // it may have gone with the file
		fate = s.file.fate()
	}
	switch fate {
	case fileTaken:
		return false
	case fileGone:
		s.file.mustReplace = true
	}
	s.records.write(dir, s.game.rules)
	s.saveErr = s.flush()
	return true
}

// updateText adds the latest keys to what the file should hold.
func (s *store) updateText() {
	const nearlyFull = maxFileSize - 4096
	f := s.file
	f.text = append(f.text, s.game.keys[s.filed:]...)
	s.filed = len(s.game.keys)
	growing := len(f.text) > f.written
	if growing && len(f.text) > nearlyFull {
		s.rewrite()
	}
}

// flush writes a replaced game before the new one, so that a kill between the
// two loses neither.
func (s *store) flush() error {
	f := s.file
	for len(s.replaced) > 0 {
		if err := f.dir.replace(f.name+oldSuffix, s.replaced[0], f.name); err != nil {
			return err
		}
		s.replaced = s.replaced[1:]
	}
	s.updateText()
	return f.flush()
}

// restart replaces the game with a new one under the same rules.
func (s *store) restart(seed uint32) {
	s.enterScore()
	if s.file != nil && s.worthKeeping() {
		s.updateText()
		s.replaced = append(s.replaced, s.file.text)
	}
	s.game.reset(setup{rules: s.game.rules, seed: seed})
	if s.file != nil {
		s.rewrite()
	}
}

// worthKeeping reports whether the game should become the old one. A mere deal
// does not push out an earlier game, so that pressing n twice loses nothing.
func (s *store) worthKeeping() bool {
	mereDeal := s.game.dealt() && s.game.keysPlayed() == 0
	_, err := s.file.dir.stat(s.file.name + oldSuffix)
	noneKept := err == unix.ENOENT && len(s.replaced) == 0
	return !mereDeal || noneKept
}

// ranking is the scores of the game's rule set, as they were last read.
func (s *store) ranking() ranking { return *s.records.scores.of(s.game.rules) }

// scoresWritten reports whether the file has all that has been entered.
func (s *store) scoresWritten() bool { return len(s.records.scoresDue) == 0 }

// enterScore enters the game in the records as it counts now. save writes them.
func (s *store) enterScore() {
	if s.scoring == entersScores {
		s.updateText()
		s.records.enter(newEntry(s.game, time.Now()), s.file.text)
	}
}
