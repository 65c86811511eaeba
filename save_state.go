package main

import (
	"cmp"
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

var errNotOurs = errors.New("belongs to another user")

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
	state, _ := statePath()
	var info unix.Stat_t
	if err := unix.Lstat(state, &info); err != nil {
		return nil, fileError{cmp.Or(state, "the home folder"), err}
	}
	if isLink(&info) {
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

// makeState opens the state folder, and makes it first if need be.
func makeState() (*folder, error) {
	state, home := statePath()
	dir, err := openState()
	if state == "" || !errors.Is(err, unix.ENOENT) {
		return dir, err
	}
	if home != "" {
		if err := checkHome(home); err != nil {
			return nil, fileError{home, err}
		}
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return nil, fileError{state, err}
	}
	return openState()
}

// checkHome keeps the game from making a home, and root from making anything in
// another user's, where it would lock them out.
func checkHome(home string) error {
	const root = 0
	var info unix.Stat_t
	if err := unix.Stat(home, &info); err != nil {
		return err
	}
	if unix.Geteuid() == root && info.Uid != root {
		return errNotOurs
	}
	return nil
}

// remakeState points dir, which is locked, at the state folder as it is now.
func remakeState(dir *folder) {
	if remade, err := makeState(); err == nil {
		dir.close()
		dir.fd = remade.fd
		dir.lock()
	}
}
