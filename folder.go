package main

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A fileError is a failure of the system on a file.
type fileError struct {
	file  string
	cause error
}

func (e fileError) Error() string { return e.file + ": " + e.cause.Error() }

// failedWith reports whether err is a fileError with one of the causes.
func failedWith(err error, causes ...error) bool {
	e, _ := err.(fileError)
	for _, cause := range causes { // slices.Contains would grow the binary
		if e.cause == cause {
			return true
		}
	}
	return false
}

var (
	errLink       = errors.New("is a symbolic link, which 2048 does not write through")
	errNotRegular = errors.New("is not a regular file")
	errNoHome     = errors.New("there is no home folder")
)

// A folder is an open directory. Files are named relative to it and links are
// never followed, so nothing planted in it can send a write elsewhere.
type folder struct {
	fd      int
	prefix  string // goes before a file's name in messages
	newMode uint32 // for new files
	jammed  bool   // the last wait for the lock was in vain
}

// openParent opens the folder of a file that the user named.
func openParent(path string) (dir *folder, name string, err error) {
	i := strings.LastIndexByte(path, '/') + 1
	fd, err := unix.Open(cmp.Or(path[:i], "."), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, "", fileError{path, err}
	}
	return &folder{fd: fd, prefix: path[:i], newMode: 0o666}, cmp.Or(path[i:], "."), nil
}

// statePath returns the state folder, and the length of the part of it that
// has to be there already: a missing home is not ours to make.
func statePath() (path string, existing int) {
	if base := os.Getenv("XDG_STATE_HOME"); strings.HasPrefix(base, "/") {
		return base + "/2048", 0
	}
	if home := os.Getenv("HOME"); strings.HasPrefix(home, "/") {
		return home + "/.local/state/2048", len(home)
	}
	return "", 0
}

// openState opens the state folder. For writing, it makes it and makes it private.
func openState(forWriting bool) (*folder, error) {
	path, existing := statePath()
	if path == "" {
		return nil, fileError{"$HOME", errNoHome}
	}
	var notMade error
	for i := existing + 1; forWriting && i <= len(path); i++ {
		if i == len(path) || path[i] == '/' {
			if err := unix.Mkdir(path[:i], 0o700); err != unix.EEXIST {
				notMade = cmp.Or(notMade, err)
			}
		}
	}
	var info unix.Stat_t
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err == nil {
		err = unix.Fstat(fd, &info)
	} else if unix.Lstat(path, &info) == nil && info.Mode&unix.S_IFMT == unix.S_IFLNK {
		err = errLink
	}
	switch {
	case err != nil:
		return nil, fileError{path, cmp.Or(notMade, err)}
	case int(info.Uid) != unix.Geteuid():
		return nil, fileError{path, errors.New("belongs to another user")}
	case forWriting && info.Mode&0o077 != 0:
		_ = unix.Fchmod(fd, uint32(info.Mode)&0o700) // its files are private in any case
	}
	return &folder{fd: fd, newMode: 0o600}, nil
}

// lock keeps other 2048s out of the folder. It gives up after two seconds, and
// then waits no more, so that a stopped process cannot freeze this one.
func (f *folder) lock() {
	for waits := 0; unix.Flock(f.fd, unix.LOCK_EX|unix.LOCK_NB) == unix.EWOULDBLOCK; waits++ {
		if f.jammed = f.jammed || waits == 2000; f.jammed {
			return
		}
		time.Sleep(time.Millisecond)
	}
	f.jammed = false
}

func (f *folder) unlock() { _ = unix.Flock(f.fd, unix.LOCK_UN) }

func (f *folder) fail(name string, cause error) error {
	if cause == nil {
		return nil
	}
	return fileError{f.prefix + name, cause}
}

func (f *folder) stat(name string) (info unix.Stat_t, err error) {
	err = unix.Fstatat(f.fd, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	return info, err
}

// open opens a regular file that exists.
func (f *folder) open(name string, flags int) (fd int, err error) {
	info, err := f.stat(name)
	fd = -1
	switch kind := info.Mode & unix.S_IFMT; {
	case err != nil:
	case kind == unix.S_IFLNK:
		err = errLink
	case kind != unix.S_IFREG:
		err = errNotRegular
	default:
		fd, err = unix.Openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	}
	return fd, f.fail(name, err)
}

// read returns a file's text, which is empty if there is no such file.
func (f *folder) read(name string) (string, error) {
	fd, err := f.open(name, unix.O_RDONLY)
	if failedWith(err, unix.ENOENT) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	text, err := readText(fd)
	return text, f.fail(name, err)
}

// readText stops soon after the size limit, so any larger file is refused at once.
func readText(fd int) (string, error) {
	var text strings.Builder
	var chunk [4096]byte
	for text.Len() <= maxFileSize {
		n, err := unix.Read(fd, chunk[:])
		if n == 0 {
			break
		} else if err != nil && err != unix.EINTR {
			return "", err
		}
		text.Grow(max(n, 0)) // doubles, where Write would grow by a quarter
		text.Write(chunk[:max(n, 0)])
	}
	return text.String(), nil
}

// replace gives a file new contents, whole or not at all. If keepAs is not
// empty, the old file gets that name.
func (f *folder) replace(name string, data []byte, keepAs string) error {
	temporary := ".2048-" + decimal(rand.Uint32())
	fd, err := unix.Openat(f.fd, temporary, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, f.newMode)
	if err != nil {
		return f.fail(name, err)
	}
	old, missing := f.stat(name)
	if missing == nil && old.Mode&unix.S_IFMT == unix.S_IFREG {
		_ = unix.Fchmod(fd, uint32(old.Mode)&0o777) // not every file system has modes
	}
	err = cmp.Or(writeAll(fd, data), unix.Fsync(fd), unix.Close(fd))
	if err == nil && missing == nil && keepAs != "" {
		if err = unix.Renameat(f.fd, name, f.fd, keepAs); err != nil {
			name = keepAs
		}
	}
	if err == nil {
		err = unix.Renameat(f.fd, temporary, f.fd, name)
	}
	if err != nil {
		_ = unix.Unlinkat(f.fd, temporary, 0)
	}
	return f.fail(name, err)
}

// moveAside gives a file a name that no other has.
func (f *folder) moveAside(name string) (aside string, err error) {
	aside = name + ".bad"
	for n := 2; ; n++ {
		if _, missing := f.stat(aside); missing != nil {
			return aside, unix.Renameat(f.fd, name, f.fd, aside)
		}
		aside = name + ".bad-" + decimal(n)
	}
}
