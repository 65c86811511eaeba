package main

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// catchSignals catches those that end a program, and some more. Any that was
// ignored at the start stays so.
func catchSignals(signals chan<- os.Signal, more ...os.Signal) {
	for _, s := range append(more, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGABRT) {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
}

// forwardSignals hands signals to wait. After one that ends the program, it is
// the watchdog: the main goroutine exits first, unless it is stuck on a disk or
// on a terminal that takes nothing.
func (t *terminal) forwardSignals() {
	for received := range t.signals {
		s := received.(unix.Signal)
		_ = writeAll(t.wakePipe[1], []byte{byte(s)})
		if s != unix.SIGWINCH && s != unix.SIGCONT {
			if t.paced {
				time.Sleep(answerPatience)
			}
			time.Sleep(time.Second)
			t.leave(hasRoom(stdout, 0))
			exit(killedBy(s))
		}
	}
}

// wake ends a wait, from any goroutine.
func (t *terminal) wake() { _ = writeAll(t.wakePipe[1], []byte{0}) }

func (t *terminal) handleSignals() {
	n, _ := unix.Read(t.wakePipe[0], t.buffer[:])
	for _, number := range t.buffer[:max(n, 0)] {
		switch s := unix.Signal(number); s {
		case 0:
		case unix.SIGWINCH:
			t.disturbed = true
		case unix.SIGCONT: // a shell may have had the terminal meanwhile
			t.takeScreen()
		default:
			t.end(killedBy(s))
		}
	}
}
