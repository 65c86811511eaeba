// The folders that games are kept in: finding the state folder, and reading and
// replacing files so that neither a link, a kill nor another process does harm.

package main

import (
	"cmp"
	"errors"
	"hash/fnv"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A folder is an open directory. Files are named relative to it and links are
// never followed, so nothing planted in it can send a write elsewhere. The game keeps
// to it even if it is moved, or another is put in its place.
type folder struct {
	fd      int
	prefix  string // goes before a file's name in messages
	newMode uint32 // for new files
	jammed  bool   // the last wait for the lock was in vain
}

const (
	maxFileSize  = 4 << 20
	lockPatience = 2 * time.Second
)

// openParent opens the folder of a file that the user named.
func openParent(file string) (dir *folder, name string, err error) {
	prefix, name := path.Split(file)
	fd, err := unix.Open(cmp.Or(prefix, "."), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, "", fileError{file, err}
	}
	return &folder{fd: fd, prefix: prefix, newMode: 0o666}, cmp.Or(name, "."), nil
}

// statePath returns the state folder. If that is found by way of the home folder,
// it returns the home too.
func statePath() (state, home string) {
	if base := os.Getenv("XDG_STATE_HOME"); path.IsAbs(base) {
		return base + "/2048", ""
	}
	if home := os.Getenv("HOME"); path.IsAbs(home) {
		return home + "/.local/state/2048", home
	}
	return "", ""
}

// openState opens the state folder, if it is there and is the user's own.
func openState() (*folder, error) {
	state, home := statePath()
	target, err := followOwnLinks(state, home)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open(target, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err == unix.ENOENT && target != state {
		err = errors.New("is a link to a folder that is not there")
	}
	if err != nil {
		return nil, fileError{cmp.Or(state, "the home folder"), err}
	}
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil || !isOurs(&info) {
		unix.Close(fd)
		return nil, fileError{state, cmp.Or(err, errNotOurs)}
	}
	return &folder{fd: fd, newMode: 0o600}, nil
}

// followOwnLinks returns where the state folder's name leads, such as to a synced folder.
// Root follows no link that the name ends in from another user's folder or home, as that
// user could swap it. Links further up a path are followed unchecked.
func followOwnLinks(state, home string) (string, error) {
	const mostLinks = 8
	name := state
	for range mostLinks + 1 { // the last look is at where they lead
		var info unix.Stat_t
		if unix.Lstat(name, &info) != nil || !isLink(&info) {
			return name, nil
		}
		if !isOurs(&info) {
			return "", fileError{name, errNotOurs}
		}
		parent, _ := path.Split(name)
		target, err := os.Readlink(name)
		if err = cmp.Or(err, checkParent(parent), checkParent(cmp.Or(home, parent))); err != nil {
			return "", err
		}
		if !path.IsAbs(target) {
			target = parent + target
		}
		name = strings.TrimRight(target, "/") // with a slash, the system would follow it unseen
	}
	return "", fileError{state, unix.ELOOP}
}

var errNotOurs = errors.New("belongs to another user")

// makeState opens the state folder, and makes it first if need be. One that is already
// there keeps its mode.
func makeState() (*folder, error) {
	state, home := statePath()
	dir, err := openState()
	if state == "" || !errors.Is(err, unix.ENOENT) {
		return dir, err
	}
	if home != "" { // it has to be there, as the game never makes a home
		if err := checkParent(home); err != nil {
			return nil, err
		}
	}
	parent := path.Dir(state) // or the nearest folder above it that exists
	for errors.Is(checkParent(parent), unix.ENOENT) {
		parent = path.Dir(parent)
	}
	if err := checkParent(parent); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return nil, fileError{state, err}
	}
	return openState()
}

// checkParent wants a folder that is there. It keeps root from making anything in
// another user's, where it would lock them out.
func checkParent(parent string) error {
	const root = 0
	var info unix.Stat_t
	if err := unix.Stat(parent, &info); err != nil {
		return fileError{parent, err}
	}
	if unix.Geteuid() == root && info.Uid != root {
		return fileError{parent, errNotOurs}
	}
	return nil
}

// remakeState points dir at the state folder as it is now, and tries to lock that.
func remakeState(dir *folder) {
	if remade, err := makeState(); err == nil {
		dir.close()
		dir.fd = remade.fd
		dir.lock()
	}
}

func (f *folder) close() { unix.Close(f.fd) }

// lock keeps other 2048s out of the folder. Once it has waited in vain it waits
// no more, so that a stopped process cannot freeze this one.
func (f *folder) lock() {
	start := time.Now()
	for unix.Flock(f.fd, unix.LOCK_EX|unix.LOCK_NB) == unix.EWOULDBLOCK {
		if f.jammed || time.Since(start) > lockPatience {
			f.jammed = true
			return
		}
		time.Sleep(time.Millisecond)
	}
	f.jammed = false
}

func (f *folder) unlock() { _ = unix.Flock(f.fd, unix.LOCK_UN) }

// blame names the file in an error, if there is an error.
func (f *folder) blame(name string, err error) error {
	if err == nil {
		return nil
	}
	return fileError{f.prefix + name, err}
}

func (f *folder) stat(name string) (info unix.Stat_t, err error) {
	err = unix.Fstatat(f.fd, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	return info, err
}

func isLink(info *unix.Stat_t) bool { return info.Mode&unix.S_IFMT == unix.S_IFLNK }

func isOurs(info *unix.Stat_t) bool { return int(info.Uid) == unix.Geteuid() }

func isRegular(info *unix.Stat_t) bool { return info.Mode&unix.S_IFMT == unix.S_IFREG }

// unchanged reports whether two looks at a name found the same file, with the same contents.
func unchanged(a, b *unix.Stat_t) bool {
	return a.Ino == b.Ino && a.Size == b.Size && a.Mtim == b.Mtim
}

// open opens a regular file that exists.
func (f *folder) open(name string, flags int) (fd int, err error) {
	info, err := f.stat(name)
	switch {
	case err != nil:
		return -1, err
	case isLink(&info):
		return -1, errLink
	case !isRegular(&info):
		return -1, damage("is not a regular file")
	}
	return unix.Openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}

// read returns a file's text, which is empty if there is no such file.
func (f *folder) read(name string) (string, error) {
	text, err := readText(f.open(name, unix.O_RDONLY))
	if err == unix.ENOENT {
		return "", nil
	}
	return text, f.blame(name, err)
}

// readText reads and closes the file that an open call gave. It stops just past
// the size limit, so that any larger file is refused at once.
func readText(fd int, openErr error) (string, error) {
	if openErr != nil {
		return "", openErr
	}
	file := os.NewFile(uintptr(fd), "")
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	return string(data), err
}

// temporaryName is the one name under which a file's new contents are written.
// So the next start can remove what a kill has left.
func temporaryName(name string) string {
	// A long name may leave no room for more, so its hash stands in for it.
	const longestName = 64
	if len(name) > longestName {
		hash := fnv.New32a()
		hash.Write([]byte(name))
		name = decimal(hash.Sum32())
	}
	return "." + name + ".2048-new"
}

// clearTemporary removes what a kill may have left of a file's new contents.
func (f *folder) clearTemporary(name string) (removed bool) {
	return unix.Unlinkat(f.fd, temporaryName(name), 0) == nil
}

var errWriteTaken = errors.New("another process took over the write")

// replace gives a file new contents, whole or not at all. It gets the owner and
// the mode of a model, which may be the file itself.
func (f *folder) replace(name string, data []byte, modelName string) error {
	f.clearTemporary(name)
	temporary := temporaryName(name)
	fd, err := unix.Openat(f.fd, temporary, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, f.newMode)
	if err != nil {
		return f.blame(name, err)
	}
	defer unix.Close(fd)
	if model, err := f.stat(modelName); err == nil && isRegular(&model) {
		copyAccess(fd, &model)
	}
	err = writeAll(fd, data)
	if err == nil {
		err = unix.Fsync(fd)
	}
	// A process that gave up on the lock may have its own temporary file by now. That one stays.
	var ours unix.Stat_t
	named, statErr := f.stat(temporary)
	statErr = cmp.Or(statErr, unix.Fstat(fd, &ours))
	if statErr == unix.ENOENT { // no proof of a takeover, as a sync tool may have removed it
		return f.blame(name, errors.New("its temporary file was removed"))
	} else if statErr == nil && named.Ino != ours.Ino {
		return f.blame(name, errWriteTaken)
	}
	if err = cmp.Or(err, statErr); err == nil {
		err = unix.Renameat(f.fd, temporary, f.fd, name)
	}
	if err != nil {
		f.clearTemporary(name)
	}
	return f.blame(name, err)
}

// copyAccess gives a file the group, the owner and the mode of another, as far as
// it can. Only root may give a file away, and not every file system has modes.
func copyAccess(fd int, model *unix.Stat_t) {
	const asItIs = -1
	_ = unix.Fchown(fd, asItIs, int(model.Gid))
	_ = unix.Fchown(fd, int(model.Uid), asItIs)
	_ = unix.Fchmod(fd, uint32(model.Mode)&0o777)
}

// moveAside gives a file a name that no other has.
func (f *folder) moveAside(name string) (aside string, err error) {
	aside = name + ".bad"
	for n := 2; ; n++ {
		switch _, err := f.stat(aside); err {
		case nil:
			aside = name + ".bad-" + decimal(n)
		case unix.ENOENT:
			return aside, unix.Renameat(f.fd, name, f.fd, aside)
		default:
			return "", err
		}
	}
}

// A fileError names the file, and perhaps the line, that a cause is about.
type fileError struct {
	file  string
	cause error
}

func (e fileError) Unwrap() error { return e.cause }

func (e fileError) Error() string {
	// Package os wraps its causes in the name of a call, which tells a player nothing.
	return e.file + ": " + cmp.Or(errors.Unwrap(e.cause), e.cause).Error()
}

// A damage is a fault in a file itself, which no later try can get past.
type damage string

func (d damage) Error() string { return string(d) }

const errLink = damage("is a symbolic link, which 2048 does not write through")

// isNoRoom reports whether err is a full disk, a full quota or a limit on size.
func isNoRoom(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
}
