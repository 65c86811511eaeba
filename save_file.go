package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// A gameFile keeps a growing text on disk. What it cannot write now it writes
// later, so the file may be behind but never has a gap.
//
// The file is this process's for as long as it is as this process left it. To
// take it over is to change its time: that needs no disk space and no answer
// from the old process. Callers hold the folder's lock.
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
	// Appending would change a file under its other names too.
	hasOneName := f.lastSeen.Nlink == 1
	// A process that stalled may still append, or may just have done so.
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
