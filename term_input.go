package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// wait returns at the first of: input, a signal, a wake, the timeout and, if
// asked, room to write. Call it when nothing is unread.
func (t *terminal) wait(timeout time.Duration, untilRoom bool) {
	polled := [...]unix.PollFd{{Fd: int32(t.signals.readEnd), Events: unix.POLLIN}, {Fd: stdin, Events: unix.POLLIN}, {Fd: stdout}}
	woken, in, out := &polled[0], &polled[1], &polled[2]
	if untilRoom {
		out.Events = unix.POLLOUT
	}
	milliseconds := -1
	if timeout != forever {
		milliseconds = int((max(timeout, 0) + time.Millisecond - 1) / time.Millisecond)
	}
	_, err := unix.Poll(polled[:], milliseconds)
	for woken.Revents != 0 && hasInput(t.signals.readEnd) {
		t.handleSignal(t.signals.receive())
	}
	switch {
	case err != nil && err != unix.EINTR:
		t.close(errors.New("cannot wait for keys: " + err.Error()))
	case in.Revents != 0:
		t.read()
	case out.Revents&^unix.POLLOUT != 0:
		t.close(killedBy(unix.SIGPIPE))
	}
}

// wake ends a wait, from any goroutine.
func (t *terminal) wake() { t.signals.send(noSignal) }

func (t *terminal) close(err error) {
	t.closed = true
	t.end(err)
}

func (t *terminal) read() {
	switch n, err := unix.Read(stdin, t.buffer[:]); {
	case n > 0:
		t.unread = t.buffer[:n]
	case err == nil || err == unix.EIO && t.interactive: // EIO is a hang-up
		t.close(errQuit)
	case err != unix.EINTR && err != unix.EAGAIN:
		t.close(errors.New("cannot read keys: " + err.Error()))
	}
}

// readByte is getchar. It gives zero if the terminal ends before a byte comes.
func (t *terminal) readByte() (c byte) {
	for len(t.unread) == 0 && t.ended == nil {
		t.wait(forever, false)
	}
	if len(t.unread) > 0 {
		c, t.unread = t.unread[0], t.unread[1:]
	}
	return c
}

// hasInput reports whether a read of fd would return at once.
func hasInput(fd int) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	return n > 0
}
