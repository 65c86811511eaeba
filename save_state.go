package main

import (
	"cmp"
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

var errNotOurs = errors.New("belongs to another user")

// statePath returns the state folder, and the home if that is what it goes by.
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
	state, _ := statePath()
	var info unix.Stat_t
	if err := unix.Lstat(state, &info); err != nil {
		return nil, fileError{cmp.Or(state, "the home folder"), err}
	} else if info.Mode&unix.S_IFMT == unix.S_IFLNK {
		return nil, fileError{state, errLink}
	}
	fd, err := unix.Open(state, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, fileError{state, err}
	}
	if err := unix.Fstat(fd, &info); err != nil || int(info.Uid) != unix.Geteuid() {
		unix.Close(fd)
		return nil, fileError{state, cmp.Or(err, errNotOurs)}
	}
	return &folder{fd: fd, newMode: 0o600}, nil
}

// makeState opens the state folder, and makes it first if need be. It makes no
// home, and as root nothing in another user's, where it would lock them out.
func makeState() (*folder, error) {
	state, home := statePath()
	if dir, err := openState(); state == "" || !errors.Is(err, unix.ENOENT) {
		return dir, err
	}
	var info unix.Stat_t
	if err := unix.Stat(cmp.Or(home, "/"), &info); err != nil {
		return nil, fileError{home, err}
	} else if home != "" && info.Uid != 0 && unix.Geteuid() == 0 {
		return nil, fileError{home, errNotOurs}
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return nil, fileError{state, err}
	}
	return openState()
}

// remakeState points dir, which is locked, at the state folder as it is now.
func remakeState(dir *folder) {
	if remade, err := makeState(); err == nil {
		dir.close()
		dir.fd = remade.fd
		dir.lock()
	}
}
