package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// A store is a game, and all that is kept of it on disk: its file, the game
// that it replaced, the scores and the best game. Whatever cannot be written
// stays due, and play goes on.
type store struct {
	game     *game
	file     *gameFile // nil if the game has none
	filed    int       // how many of the game's keys the file has been given
	saveErr  error     // why the disk is behind the game
	replaced []replacedGame
	troubles troubleList

	scored    bool       // the game is the state folder's, so it enters the scores
	scores    scoreTable // as last read, with this process's games added
	scoresDue []entry
	bestKept  int // the best file's score, as far as it is known, which saves reading it at each n
}

// A replacedGame is one that has yet to be written as the old game.
type replacedGame struct {
	text []byte
	result
}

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
	g, text, err := loadGame(dir, name, nil)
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
	s.mergeScores(dir)
	name := s.game.rules.name + gameSuffix
	g, text, err := loadGame(dir, name, &s.game.rules)
	if err := s.troubles.setAsideIfDamaged(dir, name, err); err != nil {
		return err
	}
	err = s.adopt(dir, name, text, g)
	s.scored = s.file != nil
	return err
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

// peekAtScores gives a game that will not enter them a best score to show.
func (s *store) peekAtScores() {
	if dir, err := openState(); err == nil {
		s.scores, _ = loadScores(dir) // a game that counts will report any fault
	}
}

func (s *store) path() string { return s.file.dir.prefix + s.file.name }

// save brings the disk up to date. If another process has taken the game over,
// it writes nothing and returns false.
func (s *store) save() (ours bool) {
	if s.file == nil {
		return true
	}
	dir := s.file.dir
	dir.lock()
	defer dir.unlock()
	state := s.file.state()
	if state == fileGone && s.scored {
		remakeState(dir) // it may have gone with the file
		state = s.file.state()
	}
	switch state {
	case fileTaken:
		return false
	case fileGone:
		s.file.mustReplace = true
	}
	if len(s.scoresDue) > 0 {
		s.mergeScores(dir)
	}
	s.saveErr = s.flush()
	return true
}

// flush writes a replaced game before the new one, so that a kill between the
// two loses neither.
func (s *store) flush() error {
	const nearlyFull = maxFileSize - 4096
	f := s.file
	f.text = append(f.text, s.game.keys[s.filed:]...)
	s.filed = len(s.game.keys)
	growing := len(f.text) > f.written
	if growing && len(f.text) > nearlyFull {
		s.rewrite()
	}
	for ; len(s.replaced) > 0; s.replaced = s.replaced[1:] {
		if err := s.keepIfBest(s.replaced[0]); err != nil {
			return err
		}
		if err := f.dir.replace(f.name+oldSuffix, s.replaced[0].text, f.name); err != nil {
			return err
		}
	}
	return f.flush()
}

// keepIfBest goes by the game in the best file, not by the scores, which may
// have been lost.
func (s *store) keepIfBest(old replacedGame) error {
	if !s.scored || old.moves == 0 || old.score <= s.bestKept {
		return nil
	}
	dir, name := s.file.dir, s.game.rules.name+bestSuffix
	best, _, err := loadGame(dir, name, &s.game.rules)
	if err := s.troubles.setAsideIfDamaged(dir, name, err); err != nil {
		s.troubles.note(err)
		return nil // it may never be readable, and the new game must not wait for it
	}
	if best != nil && best.result().score >= old.score {
		s.bestKept = best.result().score
		return nil
	}
	return dir.replace(name, old.text, name)
}

// restart replaces the game with a new one under the same rules.
func (s *store) restart(seed uint32) {
	s.enterScore()
	old := *s.game
	s.game.reset(setup{rules: old.rules, seed: seed})
	if s.file == nil {
		return
	}
	// A mere deal does not push out an earlier game: n twice loses nothing.
	mereDeal := old.dealt() && old.keysPlayed() == 0
	_, err := s.file.dir.stat(s.file.name + oldSuffix)
	noneKept := err == unix.ENOENT && len(s.replaced) == 0
	if !mereDeal || noneKept {
		s.replaced = append(s.replaced, replacedGame{s.file.text, old.result()})
	}
	s.rewrite()
}

// enterScore enters the game as it counts now. save writes the entry.
func (s *store) enterScore() {
	if e := newEntry(s.game, time.Now()); s.scores.add(e) && s.scored {
		s.scoresDue = append(s.scoresDue, e)
	}
}

// mergeScores reads the scores, to which others may have added, and writes them
// with the entries that are due.
func (s *store) mergeScores(dir *folder) {
	table, err := loadScores(dir)
	err = s.troubles.setAsideIfDamaged(dir, scoresName, err)
	for _, e := range s.scoresDue {
		table.add(e)
	}
	if err == nil && len(s.scoresDue) > 0 {
		err = dir.replace(scoresName, table.format(), scoresName)
	}
	s.scores = table
	if err == nil {
		s.scoresDue = nil
	} else {
		s.troubles.note(err)
	}
}
