package main

import (
	"cmp"
	"errors"
)

// A damage is a fault in a file itself, which no later try can get past.
type damage string

func (d damage) Error() string { return string(d) }

const errLink = damage("is a symbolic link, which 2048 does not write through")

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
