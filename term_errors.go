package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

// errQuit is the ordinary way to end: the player has quit, or the input has ended.
var errQuit = errors.New("quit")

// An exitError ends the program with a status of its own.
type exitError struct {
	status  int
	message string
}

func (e exitError) Error() string { return e.message }

// killedBy gives the status that a shell reports for a program that died of s.
func killedBy(s unix.Signal) error {
	const signalBase = 128
	return exitError{status: signalBase + int(s)}
}
