package main

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

const stdin, stdout, stderr = 0, 1, 2

// output writes to standard output.
func output(data []byte) error {
	switch err := writeAll(stdout, data); err {
	case nil:
		return nil
	case unix.EPIPE:
		return killedBy(unix.SIGPIPE)
	default:
		return errors.New("cannot write the output: " + err.Error())
	}
}

// outputAside writes to standard error. If that fails, there is no one to tell.
func outputAside(text string) { _ = writeAll(stderr, []byte(text)) }

func warn(message string) { outputAside("2048: " + printable(message) + "\n") }

// writeAll goes round os.File, which dies of a closed pipe before the terminal
// can be restored.
func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		if err == unix.EAGAIN { // another program left it non-blocking
			hasRoom(fd, -1)
		} else if err != nil && err != unix.EINTR {
			return err
		}
		data = data[max(n, 0):]
	}
	return nil
}

// hasRoom reports whether fd will take a write within the time.
func hasRoom(fd, milliseconds int) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, milliseconds)
	return n > 0
}

// An exitError ends the program with a status of its own.
type exitError struct {
	status  int
	message string
}

func (e exitError) Error() string { return e.message }

func killedBy(s unix.Signal) error { return exitError{status: 128 + int(s)} }

// exit reports err and ends the program.
func exit(err error) {
	if err == nil || err == io.EOF {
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
	own, _ := err.(exitError)
	os.Exit(max(own.status, 1))
}
