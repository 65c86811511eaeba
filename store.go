package main

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// A saveFile keeps a game on disk by appending its keys.
//
// The game is this process's for as long as the file is as this process left
// it. To take a game over is to change its time: that needs no disk space and
// no answer from the old process. Callers hold the folder's lock.
type saveFile struct {
	dir     *folder
	name    string
	fd      int         // for appending; -1 while there is no file
	left    unix.Stat_t // how this process left the file
	pending []byte      // not yet appended
	rewrite bool        // the file is not this game, so appending won't do
	keepOld bool        // the rewrite replaces a game worth keeping
}

// loadGame returns nil for a file that is missing or empty.
func (f *folder) loadGame(name string) (g *game, text string, err error) {
	if text, err = f.read(name); err == nil {
		g, err = parseGame(f.prefix+name, text, nil)
	}
	return g, text, err
}

func stateFileName(r rules) string { return r.name + ".game" }

func (f *folder) loadStateGame(r rules) (g *game, text string, err error) {
	g, text, err = f.loadGame(stateFileName(r))
	if g != nil && g.rules != r {
		return nil, "", &fault{file: f.prefix + stateFileName(r), line: 2, cause: "it has the rules " + g.rules.name}
	}
	return g, text, err
}

// takeOver claims the file that text was read from. If it held no game, fresh
// is true and the first flush writes one.
func takeOver(dir *folder, name, text string, fresh bool) (*saveFile, error) {
	s := &saveFile{dir: dir, name: name, fd: -1, rewrite: fresh, pending: []byte(separator(text))}
	if err := s.reopen(); failedWith(err, unix.ENOENT) || err == nil && fresh {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	if s.left.Nlink > 1 { // appending would change the file under its other names too
		s.rewrite = cmp.Or(dir.replace(name, []byte(text), ""), s.reopen()) != nil
	}
	// The second try is for file systems that count in twos of seconds.
	for old, ahead := s.left.Mtim, int64(0); s.left.Mtim == old && ahead <= 2e9; ahead += 2e9 {
		when := unix.NsecToTimespec(time.Now().UnixNano() + ahead)
		// Only a file's owner may do this. For others, their first move takes over.
		_ = unix.UtimesNanoAt(dir.fd, name, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
		_ = unix.Fstat(s.fd, &s.left)
	}
	return s, nil
}

func (s *saveFile) reopen() (err error) {
	unix.Close(s.fd)
	if s.fd, err = s.dir.open(s.name, unix.O_WRONLY|unix.O_APPEND); err != nil {
		return err
	}
	return s.dir.fail(s.name, unix.Fstat(s.fd, &s.left))
}

// taken reports whether another process has claimed or changed the file.
func (s *saveFile) taken() bool {
	var now unix.Stat_t
	if unix.Fstat(s.fd, &now) == nil && now == s.left {
		return false // the usual case, found without allocating
	}
	now, err := s.dir.stat(s.name)
	s.rewrite = s.rewrite || err == unix.ENOENT
	return err == nil && (now.Ino != s.left.Ino || now.Size != s.left.Size || now.Mtim != s.left.Mtim)
}

// flush brings the file up to date with g. What it cannot write now, it keeps
// for the next time, so the file never has a gap.
func (s *saveFile) flush(g *game) error {
	const nearlyFull = maxFileSize - 4096
	if s.rewrite || len(s.pending) > 0 && s.left.Size+int64(len(s.pending)) > nearlyFull {
		keepAs := ""
		if s.keepOld {
			keepAs = s.name + ".old"
		}
		if err := s.dir.replace(s.name, formatGame(g), keepAs); err != nil {
			return err
		}
		s.pending, s.rewrite, s.keepOld = s.pending[:0], false, false
		return s.reopen()
	}
	for len(s.pending) > 0 {
		n, err := unix.Write(s.fd, s.pending)
		if err != nil {
			return s.dir.fail(s.name, err)
		}
		s.pending = append(s.pending[:0], s.pending[n:]...)
		_ = unix.Fstat(s.fd, &s.left)
	}
	return nil
}

// openSession starts or resumes the game that the options ask for.
func openSession(o *options, onTerminal bool) (*session, error) {
	s := newSession(newGame(o.setup), o)
	if o.file != "" {
		if err := s.openNamed(o); err != nil {
			return nil, err
		}
	}
	switch {
	case o.noSave || !onTerminal:
	case o.file == "" && !o.hasSeed && !o.hasBoard:
		s.saveErr = s.openDefault()
	default: // it will not count, but there is still a best score to show
		if dir, err := openState(false); err == nil {
			table, _ := dir.loadScores()
			s.best = table.best(s.game.rules)
		}
	}
	return s, nil
}

// openNamed serves --save. Any fault but a lack of space is the user's to mend.
func (s *session) openNamed(o *options) error {
	dir, name, err := openParent(o.file)
	if err != nil {
		return err
	}
	dir.lock()
	defer dir.unlock()
	g, text, err := dir.loadGame(name)
	if err != nil {
		return err
	}
	if g != nil {
		if err := checkAgreement(o, g.setup); err != nil {
			return err
		}
		s.game = g
	}
	if s.save, err = takeOver(dir, name, text, g == nil); err != nil {
		return err
	}
	if s.saveErr = s.save.flush(s.game); failedWith(s.saveErr, unix.ENOSPC, unix.EDQUOT, unix.EFBIG) {
		return nil
	}
	return s.saveErr
}

func checkAgreement(o *options, saved setup) error {
	switch {
	case o.hasRules && o.setup.rules != saved.rules:
		return exitError{2, "--rules contradicts " + o.file + ", which has the rules " + saved.rules.name}
	case o.hasSeed && o.setup.seed != saved.seed:
		return exitError{2, "--seed contradicts " + o.file + ", which has the seed " + decimal(saved.seed)}
	case o.hasBoard && o.setup.start != saved.start:
		return exitError{2, "--board contradicts " + o.file + ", which starts from another board"}
	}
	return nil
}

// openDefault serves the game in the state folder. An error is why it is not
// being saved; play goes on.
func (s *session) openDefault() error {
	dir, err := openState(true)
	if err != nil {
		return err
	}
	dir.lock()
	defer dir.unlock()
	s.loadScores(dir)
	name := stateFileName(s.game.rules)
	g, text, err := dir.loadStateGame(s.game.rules)
	if g != nil {
		s.game = g
	} else if err = s.setAside(dir, name, err); err != nil {
		return err
	}
	if s.save, err = takeOver(dir, name, text, g == nil); err != nil {
		return err
	}
	s.ranked = true
	return s.save.flush(s.game)
}

// setAside moves a state file out of the way, and says so, if err means that
// it is damaged. Any other err it returns.
func (s *session) setAside(dir *folder, name string, err error) error {
	if f, ok := err.(*fault); ok && !f.laterVersion || failedWith(err, errLink, errNotRegular) {
		if aside, failed := dir.moveAside(name); failed == nil {
			s.notify(s.text.movedAside + aside + " (" + err.Error() + ")")
			return nil
		}
	}
	return err
}

// readReplay reads a game file, which here may also be a link or a pipe.
func readReplay(path string) (start setup, keys []key, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY, 0)
	if err != nil {
		return start, nil, fileError{path, err}
	}
	defer unix.Close(fd)
	text, err := readText(fd)
	if err != nil {
		return start, nil, fileError{path, err}
	}
	keys = make([]key, 0, len(text))
	g, err := parseGame(path, text, func(k key) { keys = append(keys, k) })
	if err != nil {
		return start, nil, err
	} else if g == nil {
		return start, nil, errors.New(path + ":1: the file is empty, so there is no game to replay")
	}
	return g.setup, keys, nil
}
