package main

import (
	"errors"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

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

// catchSignals leaves alone any that was ignored at the start, as under nohup.
func catchSignals(caught chan<- os.Signal, signals ...os.Signal) {
	for _, s := range signals {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
}

// A signalPipe turns each signal into a byte, so that one poll can wait for both
// signals and keys.
type signalPipe struct {
	caught            chan os.Signal
	readEnd, writeEnd int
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
