package main

import (
	"cmp"
	"errors"

	"golang.org/x/sys/unix"
)

// A damage is a fault in a file itself, which no later try can get past.
type damage string

func (d damage) Error() string { return string(d) }

const errLink = damage("is a symbolic link, which 2048 does not write through")

// isNoRoom reports whether err is a full disk, a full quota or a limit on size.
func isNoRoom(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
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
