package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// wait returns at the first of: input, a signal, a wake and the timeout. Call it
// when nothing is unread.
func (t *terminal) wait(timeout time.Duration) { t.poll(timeout, 0) }

// waitForRoom is a wait that also ends when the output will take a write.
func (t *terminal) waitForRoom() { t.poll(forever, unix.POLLOUT) }

func (t *terminal) poll(timeout time.Duration, outputEvents int16) {
	polled := [...]unix.PollFd{
		{Fd: int32(t.signals.readEnd), Events: unix.POLLIN},
		{Fd: stdin, Events: unix.POLLIN},
		{Fd: stdout, Events: outputEvents}, // poll reports a closed output unasked
	}
	_, err := unix.Poll(polled[:], pollMilliseconds(timeout))
	signalled := polled[0].Revents != 0
	inputReady := polled[1].Revents != 0
	outputClosed := polled[2].Revents&^unix.POLLOUT != 0

	for signalled && hasInput(t.signals.readEnd) {
		t.handleSignal(t.signals.receive())
	}
	switch {
	case err != nil && err != unix.EINTR:
		t.close(errors.New("cannot wait for keys: " + err.Error()))
	case inputReady:
		t.read()
	case outputClosed:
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
	n, err := unix.Read(stdin, t.buffer[:])
	hungUp := err == unix.EIO && t.interactive
	switch {
	case n > 0:
		t.unread = t.buffer[:n]
	case err == nil || hungUp:
		t.close(errQuit)
	case err != unix.EINTR && err != unix.EAGAIN:
		t.close(errors.New("cannot read keys: " + err.Error()))
	}
}

// readByte is getchar. It gives zero if the terminal ends before a byte comes.
func (t *terminal) readByte() byte {
	for len(t.unread) == 0 {
		if t.ended != nil {
			return 0
		}
		t.wait(forever)
	}
	c := t.unread[0]
	t.unread = t.unread[1:]
	return c
}
