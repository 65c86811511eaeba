package main

import (
	"errors"
	"os"
	"os/signal"
	"time"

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

// exit reports err and ends the program.
func exit(err error) {
	if err == nil || err == errQuit {
		os.Exit(0)
	}
	if err == killedBy(unix.SIGINT) {
		// A shell leaves a loop on Ctrl-C only if its child really dies of it.
		signal.Reset(unix.SIGINT)
		_ = unix.Kill(unix.Getpid(), unix.SIGINT)
		time.Sleep(time.Second) // another thread may be the one to get it
	}
	if err.Error() != "" {
		warn(err.Error())
	}
	if own, ok := err.(exitError); ok {
		os.Exit(own.status)
	}
	os.Exit(1)
}
