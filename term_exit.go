package main

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// exit reports err and ends the program.
func exit(err error) {
	if err == nil || err == errQuit {
		os.Exit(0)
	}
	canDieOfASignal := unix.Getpid() != 1 // the first process of a container cannot
	if err == killedBy(unix.SIGINT) && canDieOfASignal {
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
