// The process, with or without a terminal: its signals, its exit, and the writing
// and polling that those need.

package main

import (
	"errors"
	"math"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// A signalPipe turns each signal into a byte, so that one poll can wait for both
// signals and keys.
type signalPipe struct {
	caught            chan os.Signal
	readEnd, writeEnd int
}

const (
	// noSignal goes through the pipe to end a wait, and means nothing more.
	noSignal unix.Signal = 0

	// exitPatience is how long a program that is not stuck may take to exit.
	exitPatience = time.Second
)

// catchEndingSignals catches the signals that ask a program to end.
func catchEndingSignals(caught chan<- os.Signal) {
	catchSignals(caught, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGABRT)
}

// catchSignals leaves alone a SIGHUP or a SIGINT that was ignored at the start, as
// under nohup. Go forgets that any other signal was ignored.
func catchSignals(caught chan<- os.Signal, signals ...os.Signal) {
	for _, s := range signals {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
}

func newSignalPipe() (*signalPipe, error) {
	const burst = 16 // signals that may come before the first is passed on
	var ends [2]int
	if err := unix.Pipe(ends[:]); err != nil {
		return nil, errors.New("cannot make a pipe: " + err.Error())
	}
	caught := make(chan os.Signal, burst)
	return &signalPipe{caught: caught, readEnd: ends[0], writeEnd: ends[1]}, nil
}

func (p *signalPipe) send(s unix.Signal) { _ = writeAll(p.writeEnd, []byte{byte(s)}) }

// receive returns the next signal. Call it once poll has found one.
func (p *signalPipe) receive() unix.Signal {
	number := [1]byte{byte(noSignal)}
	_, _ = unix.Read(p.readEnd, number[:])
	return unix.Signal(number[0])
}

// forward sends signals down the pipe, up to the first that ends the program,
// which it returns.
func (p *signalPipe) forward() unix.Signal {
	for {
		s := (<-p.caught).(unix.Signal)
		p.send(s)
		if s != unix.SIGWINCH && s != unix.SIGCONT {
			return s
		}
	}
}

// watchdog forwards signals, and sees to it that one that should end the program
// does. The main goroutine exits first, unless it is stuck on a disk, or on a
// terminal that takes nothing. It is allowed some time to leave in good order.
func (p *signalPipe) watchdog(timeToLeave time.Duration, restoreTerminal func()) {
	s := p.forward()
	time.Sleep(timeToLeave + exitPatience)
	restoreTerminal()
	exit(killedBy(s))
}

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

const stdin, stdout, stderr = 0, 1, 2

// forever is the timeout of a wait that has none.
const forever time.Duration = math.MaxInt64

// hasInput reports whether a read of fd would return at once.
func hasInput(fd int) bool { return isReady(fd, unix.POLLIN, 0) }

// hasRoom reports whether fd will take a write within the time.
func hasRoom(fd int, timeout time.Duration) bool { return isReady(fd, unix.POLLOUT, timeout) }

// hasHungUp asks for no event, as poll reports a hang-up unasked.
func hasHungUp(fd int) bool { return isReady(fd, 0, 0) }

// isReady is not cut short by a signal, which would pass for a timeout.
func isReady(fd int, events int16, timeout time.Duration) bool {
	polled := []unix.PollFd{{Fd: int32(fd), Events: events}}
	for {
		if n, err := unix.Poll(polled, pollMilliseconds(timeout)); err != unix.EINTR {
			return n > 0
		}
	}
}

// pollMilliseconds rounds up, so that a wait never ends just short of its time.
func pollMilliseconds(timeout time.Duration) int {
	if timeout == forever {
		return -1
	}
	roundedUp := max(timeout, 0) + time.Millisecond - 1
	return int(roundedUp.Milliseconds())
}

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
