package main

import (
	"errors"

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
			hasRoom(fd, forever)
		} else if err != nil && err != unix.EINTR {
			return err
		}
		data = data[max(n, 0):]
	}
	return nil
}
