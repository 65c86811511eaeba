package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const defaultColumns, defaultRows = 80, 24

// Off the main thread, a suspend could return before the process has stopped.
func init() { runtime.LockOSThread() }

func onTerminal() bool { return term.IsTerminal(stdin) && term.IsTerminal(stdout) }

// A terminal is standard input and output, which may also be pipes or files.
// One poll waits for keys, signals and the solver, so an idle game never wakes.
type terminal struct {
	terminalUse
	saved atomic.Pointer[unix.Termios] // nil outside raw mode; the watchdog reads it too

	interactive bool  // the keys come from a terminal
	disturbed   bool  // the screen may no longer hold the last frame
	ended       error // why the program has to end, once it has to; errQuit is a plain quit
	inputEnded  bool  // no more input is to be waited for

	signals *signalPipe

	buffer [4096]byte
	unread []byte // the part of the buffer that readByte has yet to give
}

// withTerminal calls run in raw mode, and restores the terminal however that
// ends. run should return soon after the terminal has ended.
func withTerminal(use terminalUse, run func(*terminal)) error {
	signals, err := newSignalPipe()
	if err != nil {
		return err
	}
	t := &terminal{terminalUse: use, interactive: term.IsTerminal(stdin), signals: signals}
	var timeToLeave time.Duration
	if use.paced {
		timeToLeave = answerPatience
	}
	go signals.watchdog(timeToLeave, func() { t.restore(hasRoom(stdout, 0)) })
	defer t.leave()
	t.enter()
	run(t)
	return t.ended
}

// end keeps the first failure, so that callers need not check after each step.
func (t *terminal) end(err error) {
	alreadyFailed := t.ended != nil && t.ended != errQuit
	if err == nil || alreadyFailed {
		return
	}
	t.ended = err
	t.restartOutput() // or a Ctrl-S would hold up the way out
}

func (t *terminal) isOpen() bool { return t.ended == nil }

func (t *terminal) write(data []byte) { t.end(output(data)) }

// enter saves the terminal's settings, and takes control of it.
func (t *terminal) enter() {
	if t.interactive {
		awaitForeground() // any sooner, the settings would be those of the shell's prompt
	}
	catchSignals(t.signals.caught, unix.SIGWINCH, unix.SIGCONT)
	catchEndingSignals(t.signals.caught)
	// A pipe or a file has no settings, and is left alone.
	if settings, err := unix.IoctlGetTermios(stdin, getTermios); err == nil {
		t.saved.Store(settings)
	}
	t.takeControl()
}

// takeControl sets what play needs, whatever another program has left.
func (t *terminal) takeControl() {
	t.disturbed = true
	if t.saved.Load() == nil {
		return
	}
	if err := t.makeRaw(); err != nil {
		t.end(errors.New("cannot enter raw mode: " + err.Error()))
	} else if t.fullScreen {
		t.write([]byte(enterScreen))
	}
}

// awaitForeground relies on tcdrain, which stops a job in the background until fg.
func awaitForeground() {
	for unix.IoctlSetInt(stdin, drainRequest, drainArgument) == unix.EINTR {
	}
}

func inBackground() bool {
	foreground, err := unix.IoctlGetInt(stdin, unix.TIOCGPGRP)
	return err == nil && foreground != unix.Getpgrp()
}

func (t *terminal) leave() {
	t.restore(true)
	signal.Stop(t.signals.caught) // so that kill works on a suspended game
}

// handleControlKey does what raw mode keeps the kernel from doing.
func (t *terminal) handleControlKey(k key) {
	switch {
	case k == ctrlC || k == ctrlD:
		t.end(errQuit)
	case k == ctrlL && t.interactive:
		t.disturbed = true
	case k == ctrlBackslash && t.hadSignalKey(unix.VQUIT):
		t.end(killedBy(unix.SIGQUIT))
	case t.suspendsAt(k) && t.ended == nil:
		t.suspend()
	}
}

func (t *terminal) suspendsAt(k key) bool { return k == ctrlZ && t.hadSignalKey(unix.VSUSP) }

// suspend stops the whole job, and returns when the shell resumes it.
func (t *terminal) suspend() {
	const ownGroup = 0
	const signalDelay = 100 * time.Millisecond
	t.leave()
	// With no shell to resume us, the kernel drops this and play goes on.
	_ = unix.Kill(ownGroup, unix.SIGTSTP)
	if inBackground() {
		// Perhaps we were woken to be killed. Another thread may have that
		// signal, and needs a moment before enter stops us again.
		time.Sleep(signalDelay)
	}
	t.enter()
}

// size falls back on the environment, as curses does: a serial line has no size.
func (t *terminal) size() (width, height int) {
	width, height, _ = term.GetSize(stdout)
	width = cmp.Or(width, sizeFromEnvironment("COLUMNS"), defaultColumns)
	height = cmp.Or(height, sizeFromEnvironment("LINES"), defaultRows)
	return width, height
}

// sizeFromEnvironment gives zero for anything that no terminal could report.
func sizeFromEnvironment(name string) int {
	size, _ := parseNumber(os.Getenv(name), 1, math.MaxUint16)
	return int(size)
}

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
		t.endInput(errors.New("cannot wait for keys: " + err.Error()))
	case inputReady:
		t.read()
	case outputClosed:
		t.endInput(killedBy(unix.SIGPIPE))
	}
}

// wake ends a wait, from any goroutine.
func (t *terminal) wake() { t.signals.send(noSignal) }

// endInput is an end after which not even an answer is worth waiting for.
func (t *terminal) endInput(err error) {
	t.inputEnded = true
	t.end(err)
}

func (t *terminal) read() {
	buffer := t.buffer[:]
	if t.interactive {
		buffer = buffer[:1] // what is typed after a key that quits belongs to the shell
	}
	n, err := unix.Read(stdin, buffer)
	hungUp := err == unix.EIO && t.interactive
	switch {
	case n > 0:
		t.unread = buffer[:n]
	case err == nil || hungUp:
		t.endInput(errQuit)
	case err != unix.EINTR && err != unix.EAGAIN:
		t.endInput(errors.New("cannot read keys: " + err.Error()))
	}
}

// readByte gives zero if the terminal ends before a byte comes.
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

// getchar is readByte as the C program has it, to which a Ctrl-Z that suspends is no byte.
func (t *terminal) getchar() byte {
	c := t.readByte()
	for t.suspendsAt(key(c)) {
		t.handleControlKey(ctrlZ)
		c = t.readByte()
	}
	return c
}

func (t *terminal) handleSignal(s unix.Signal) {
	switch s {
	case noSignal:
	case unix.SIGWINCH:
		t.disturbed = true
	case unix.SIGCONT: // a shell may have had the terminal meanwhile
		t.takeControl()
	default:
		t.end(killedBy(s))
	}
}
