// The terminal: raw mode, waiting for keys, and restoring it on every way out.

package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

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

// A terminalUse says how much of the terminal the program takes over.
type terminalUse struct {
	fullScreen  bool
	flowControl bool // Ctrl-S and Ctrl-Q stay with the kernel
	signalKeys  bool // so do Ctrl-C and Ctrl-\
	paced       bool // leaving has to wait for the terminal's answers
}

func onTerminal() bool { return term.IsTerminal(stdin) && term.IsTerminal(stdout) }

// Off the main thread, a suspend could return before the process has stopped.
func init() { runtime.LockOSThread() }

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
	if t.ended != errQuit && t.interactive && hasHungUp(stdin) {
		return killedBy(unix.SIGHUP) // though a failed write may have been the first sign
	}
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

// write blocks, and no key is read meanwhile: on a full pipe, or under --trace on a VT100
// from Ctrl-S until Ctrl-Q.
func (t *terminal) write(data []byte) { t.end(output(data)) }

const (
	alternateScreen, normalScreen = "\x1b[?1049h", "\x1b[?1049l"
	hideCursor, showCursor        = "\x1b[?25l", "\x1b[?25h"
	markPastes, unmarkPastes      = "\x1b[?2004h", "\x1b[?2004l"

	// These are for a terminal with no alternate screen. GNU screen keeps the shell's lines
	// in its history only if the whole window is cleared, with no scroll region. The prompt
	// belongs under the board.
	clearWindow  = usualModes + resetPen + cursorHome + eraseBelow
	clearLastRow = resetPen + toLastRow + eraseRight

	enterScreen = alternateScreen + hideCursor + markPastes + clearWindow
	leaveScreen = clearLastRow + unmarkPastes + showCursor + normalScreen
)

// enter saves the terminal's settings, and takes control of it.
// In C: disable_terminal_return.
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

// awaitForeground relies on tcdrain, which stops a job in the background until fg.
func awaitForeground() {
	for unix.IoctlSetInt(stdin, drainRequest, drainArgument) == unix.EINTR {
	}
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

// makeRaw enters raw mode, but keeps those saved settings that play still needs.
func (t *terminal) makeRaw() error {
	if _, err := term.MakeRaw(stdin); err != nil {
		return err
	}
	raw, err := unix.IoctlGetTermios(stdin, getTermios)
	if err != nil {
		return err
	}
	saved := t.saved.Load()
	raw.Cflag = saved.Cflag // a serial line's parity and character size
	raw.Iflag |= saved.Iflag & unix.ISTRIP
	if !t.fullScreen {
		raw.Oflag = saved.Oflag // newlines, also for whatever follows us in a pipeline
	}
	if t.flowControl {
		raw.Iflag |= saved.Iflag & unix.IXON
	}
	if t.signalKeys {
		raw.Lflag |= saved.Lflag & unix.ISIG
		raw.Cc[unix.VSUSP] = noCharacter // suspend has to restore the terminal first
	}
	return unix.IoctlSetTermios(stdin, setTermios, raw)
}

// restartOutput undoes a Ctrl-S, which the kernel forgets when flow control goes off.
func (t *terminal) restartOutput() {
	if t.flowControl && t.saved.Load() != nil {
		_ = t.makeRaw()
	}
}

// leave hands the terminal back to the shell, for good or for a suspend.
func (t *terminal) leave() {
	if t.interactive {
		t.dropInput()
	}
	t.restore(true)
	signal.Stop(t.signals.caught) // so that kill works on a suspended game
}

// dropInput discards what has already arrived, so that the shell does not get it. Some
// terminals do not mark a paste, so a q in one quits, and the shell would run the rest.
// Ctrl-C is the way out of input that never ends.
func (t *terminal) dropInput() {
	const gap = 50 * time.Millisecond // between the pieces of a long paste
	if len(t.unread) == 0 && hasInput(stdin) {
		t.read()
	}
	for len(t.unread) > 0 && !slices.Contains(t.unread, byte(ctrlC)) {
		t.unread = nil
		if isReady(stdin, unix.POLLIN, gap) {
			t.read()
		}
	}
	t.unread = nil
}

// restore ignores errors: they mean that the terminal is gone.
// In C: restore_terminal_settings.
func (t *terminal) restore(canWrite bool) {
	saved := t.saved.Load()
	if saved == nil {
		return
	}
	if t.fullScreen && canWrite {
		_ = output([]byte(leaveScreen))
	}
	_ = unix.IoctlSetTermios(stdin, setTermios, saved)
	t.saved.Store(nil)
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

// hadSignalKey reports whether the terminal had a key for a signal, given by its
// index such as VSUSP. A kiosk turns those off, to keep its users from the shell.
func (t *terminal) hadSignalKey(index int) bool {
	saved := t.saved.Load()
	return saved != nil && saved.Lflag&unix.ISIG != 0 && saved.Cc[index] != noCharacter
}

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

func inBackground() bool {
	foreground, err := unix.IoctlGetInt(stdin, unix.TIOCGPGRP)
	return err == nil && foreground != unix.Getpgrp()
}

const defaultColumns, defaultRows = 80, 24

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

// isOpen and getchar make the terminal a console for --compat.
func (t *terminal) isOpen() bool { return t.ended == nil }

// getchar never gives a Ctrl-Z that suspends, as the C program's does not.
func (t *terminal) getchar() byte {
	c := t.readByte()
	for t.suspendsAt(key(c)) {
		t.handleControlKey(ctrlZ)
		c = t.readByte()
	}
	return c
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
	n, err := unix.Read(stdin, t.buffer[:])
	hungUp := err == unix.EIO && t.interactive
	switch {
	case n > 0:
		t.unread = t.buffer[:n]
	case err == nil || hungUp:
		t.endInput(errQuit)
	case err != unix.EINTR && err != unix.EAGAIN:
		t.endInput(errors.New("cannot read keys: " + err.Error()))
	}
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
