// Saving: the store that keeps a game on disk as it is played, and the game file
// under it, which another process may take over.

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
	if !dir.jammed { // so a temporary file of the scores was most likely left by a kill
		dir.clearTemporary(scoresName) // unread, as it may be stale or cut short
	}
	dir.clearTemporary(s.game.rules.name + bestSuffix)
	saveErr := s.resume(dir)
	if s.file != nil {
		s.scoring = entersScores
	}
	s.enterScore()       // in case its last process was killed
	s.records.write(dir) // which reads the scores as well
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
	table, err := loadScores(dir, scoresName)
	if err == nil {
		s.records.setScores(table)
	}
	return err
}

func (s *store) path() string { return s.file.dir.prefix + s.file.name }

// save brings the disk up to date. If another process has taken the game over,
// it writes no more and returns false.
func (s *store) save() (ours bool) {
	if s.file == nil {
		return true
	}
	if errors.Is(s.saveErr, errWriteTaken) {
		return false // the only sign of a takeover while the game has no file yet
	}
	dir := s.file.dir
	dir.lock()
	defer dir.unlock()
	fate := s.file.fate()
	if fate == fileGone && s.scoring == entersScores {
		remakeState(dir) // it may have gone with the file; a folder of --save is not remade
		fate = s.file.fate()
	}
	if fate != fileTaken && s.records.anyDue() {
		s.records.write(dir)
		fate = s.file.fate() // a slow disk leaves time for a takeover
	}
	switch fate {
	case fileTaken:
		return false
	case fileGone:
		s.file.mustReplace = true
	}
	s.saveErr = s.flush()
	return true
}

// updateText adds the latest keys to what the file should hold. Near the size limit it drops
// the comments and the undone moves. A resumed game then counts no undos, though the
// scores keep what they already have.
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

// restart replaces the game with a new one under the same rules. Saving that takes room
// for up to three small files.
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

// enterScore enters the game in the records as it counts now. save writes them.
func (s *store) enterScore() {
	if s.scoring == entersScores {
		s.updateText()
		s.records.enter(newEntry(s.game, time.Now()), s.file.text)
	}
}

// A gameFile keeps a growing text on disk. What it cannot write now it writes
// later, so the file may be behind but never has a gap.
//
// The file is this process's for as long as it is as this process left it. To
// take it over is to change its time: that needs no disk space and no answer
// from the old process. Callers hold the folder's lock, unless it is jammed.
type gameFile struct {
	dir      *folder
	name     string
	fd       int         // for appending; -1 while there is no file
	lastSeen unix.Stat_t // how this process left the file

	text        []byte // what the file should hold
	written     int    // how much of that it does hold
	mustReplace bool   // appending won't do
}

// A fileFate is what has become of a game file since this process wrote it.
type fileFate uint8

const (
	fileOurs  fileFate = iota
	fileTaken          // another process has claimed or changed it
	fileGone
)

// takeOver claims the file that text was read from, which need not exist.
func takeOver(dir *folder, name, text string) (*gameFile, error) {
	f := &gameFile{dir: dir, name: name, fd: -1, text: []byte(text), written: len(text)}
	if err := f.open(); err != nil && !errors.Is(err, unix.ENOENT) {
		return nil, err
	}
	// Appending would change a file under its other names too, so play goes on in a
	// copy. A hard link that is made later does get the later moves.
	hasOneName := f.lastSeen.Nlink == 1
	// A process that stalled may still append, or may just have done so. With a
	// copy in its place, it can write only to the old file. The size differs too if
	// the file ends in zeros, which the copy leaves out.
	contested := dir.jammed || f.lastSeen.Size != int64(len(text))
	f.mustReplace = !hasOneName || contested
	if hasOneName {
		f.changeTime()
	}
	return f, nil
}

// changeTime is what tells the process that had the file. Only the file's owner
// may do it. For anyone else, their first move takes over.
func (f *gameFile) changeTime() {
	const coarsestTick = 2 * time.Second // of a file system's clock
	before := f.lastSeen.Mtim
	f.setTime(time.Now())
	if f.lastSeen.Mtim == before {
		f.setTime(time.Now().Add(coarsestTick))
	}
}

func (f *gameFile) setTime(when time.Time) {
	t := unix.NsecToTimespec(when.UnixNano())
	_ = unix.UtimesNanoAt(f.dir.fd, f.name, []unix.Timespec{t, t}, unix.AT_SYMLINK_NOFOLLOW)
	f.remember()
}

func (f *gameFile) open() (err error) {
	unix.Close(f.fd)
	f.fd, err = f.dir.open(f.name, unix.O_WRONLY|unix.O_APPEND)
	f.remember()
	return f.dir.blame(f.name, err)
}

// remember tries two ways, because a wrong memory would look like a takeover.
func (f *gameFile) remember() {
	if unix.Fstat(f.fd, &f.lastSeen) != nil {
		f.lastSeen, _ = f.dir.stat(f.name)
	}
}

func (f *gameFile) fate() fileFate {
	var now unix.Stat_t
	last := &f.lastSeen
	if unix.Fstat(f.fd, &now) == nil && now == *last && now.Nlink > 0 {
		return fileOurs // the usual case, found without allocating
	}
	now, err := f.dir.stat(f.name)
	switch {
	case err == unix.ENOENT:
		return fileGone
	case err == nil && !unchanged(&now, last):
		return fileTaken
	}
	return fileOurs
}

// setText makes the next flush replace the file.
func (f *gameFile) setText(text []byte) {
	f.text = text
	f.written = 0
	f.mustReplace = true
}

// flush writes what the file lacks.
func (f *gameFile) flush() error {
	if f.mustReplace {
		if f.fate() == fileTaken {
			return nil // while this process stalled on the disk; its next key will find out
		}
		if err := f.dir.replace(f.name, f.text, f.name); err != nil {
			return err
		}
		if err := f.open(); err != nil {
			return err
		}
		f.written = len(f.text)
		f.mustReplace = false
	}
	for f.written < len(f.text) {
		n, err := unix.Write(f.fd, f.text[f.written:])
		f.remember() // a write that fails on a full disk changes the time too
		if err != nil {
			return f.dir.blame(f.name, err)
		}
		f.written += n
	}
	return nil
}
