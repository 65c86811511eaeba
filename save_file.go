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

	text    []byte // what the file should hold
	written int    // how much of that it does hold
	rewrite bool   // appending won't do
}

// takeOver claims the file that text was read from, which need not exist.
func takeOver(dir *folder, name, text string) (*gameFile, error) {
	f := &gameFile{dir: dir, name: name, fd: -1, text: []byte(text), written: len(text)}
	if err := f.open(); err != nil && !errors.Is(err, unix.ENOENT) {
		return nil, err
	}
	// Go on in a copy if appending would change the file under its other names
	// too, or if a process that stalled may still append or has just done so.
	f.rewrite = f.lastSeen.Nlink != 1 || dir.jammed || f.lastSeen.Size != int64(len(text))
	// Then change its time. The second try is for file systems that count in twos of seconds.
	before := f.lastSeen.Mtim
	for _, ahead := range [...]time.Duration{0, 2 * time.Second} {
		if f.lastSeen.Nlink == 1 && f.lastSeen.Mtim == before {
			when := unix.NsecToTimespec(time.Now().Add(ahead).UnixNano())
			// Only a file's owner may do this. For others, their first move takes over.
			_ = unix.UtimesNanoAt(dir.fd, name, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
			f.remember()
		}
	}
	return f, nil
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

// check reports whether another process has claimed or changed the file, and
// whether it is gone.
func (f *gameFile) check() (taken, gone bool) {
	var now unix.Stat_t
	if unix.Fstat(f.fd, &now) == nil && now == f.lastSeen && now.Nlink > 0 {
		return false, false // the usual case, found without allocating
	}
	now, err := f.dir.stat(f.name)
	taken = err == nil && (now.Ino != f.lastSeen.Ino || now.Size != f.lastSeen.Size || now.Mtim != f.lastSeen.Mtim)
	return taken, err == unix.ENOENT
}

// setText makes the next flush replace the file.
func (f *gameFile) setText(text []byte) { f.text, f.written, f.rewrite = text, 0, true }

func (f *gameFile) flush() error {
	if f.rewrite {
		if taken, _ := f.check(); taken {
			return nil // while this process stalled on the disk; its next key will find out
		}
		if err := f.dir.replace(f.name, f.text, f.name); err != nil {
			return err
		}
		if err := f.open(); err != nil {
			return err
		}
		f.written, f.rewrite = len(f.text), false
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
