package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	stdin = iota
	stdout
	stderr
)

const (
	// Alternate screen, hidden cursor, bracketed paste.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?2004h"
	// Where there is no alternate screen, the prompt belongs under the board.
	leaveScreen = "\x1b[m\x1b[999;1H\x1b[K\x1b[?2004l\x1b[?25h\x1b[?1049l"

	forever time.Duration = -1
)

func isTerminal(fd int) bool { return term.IsTerminal(fd) }
func onTerminal() bool       { return isTerminal(stdin) && isTerminal(stdout) }

// A terminal is standard input and output, which may also be pipes or files.
// One poll waits for keys, signals and the solver, so an idle game never wakes.
type terminal struct {
	interactive bool // the keys come from a terminal
	fullScreen  bool
	disturbed   bool // the screen may no longer hold the last frame

	saved    atomic.Pointer[unix.Termios] // nil outside raw mode
	signals  chan os.Signal
	wakePipe [2]int // carries signal numbers, and zero for a mere wake-up

	buffer [4096]byte
	unread []byte // what readByte has yet to return
	queued []byte // what readByte writes before it waits
}

// withTerminal runs use in raw mode, and restores the terminal however it ends.
func withTerminal(fullScreen bool, use func(*terminal) error) error {
	t := &terminal{interactive: isTerminal(stdin), fullScreen: fullScreen, signals: make(chan os.Signal, 16)}
	if err := unix.Pipe(t.wakePipe[:]); err != nil {
		return errors.New("cannot make a pipe: " + err.Error())
	}
	go t.forwardSignals()
	defer t.leave()
	err := t.enter()
	if err == nil {
		err = use(t)
	}
	return cmp.Or(t.flush(), err)
}

func (t *terminal) enter() error {
	// In the background this stops until fg. Any sooner, the settings to save
	// would be those of the shell's prompt.
	for t.interactive && drain(stdin) == unix.EINTR {
	}
	notify(t.signals, unix.SIGWINCH, unix.SIGCONT)
	if !t.interactive {
		return nil
	}
	saved, err := unix.IoctlGetTermios(stdin, getTermios)
	if err != nil {
		return errors.New("cannot read the terminal's settings: " + err.Error())
	}
	t.saved.Store(saved)
	return t.makeRaw()
}

// notify catches the signals that end a program, and some more. Any that was
// ignored at the start stays so.
func notify(signals chan<- os.Signal, more ...os.Signal) {
	for _, s := range append(more, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGABRT) {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
}

func (t *terminal) makeRaw() error {
	if !t.interactive {
		return nil
	}
	if _, err := term.MakeRaw(stdin); err != nil {
		return errors.New("cannot enter raw mode: " + err.Error())
	}
	if t.fullScreen {
		return output([]byte(enterScreen))
	}
	// Line-by-line output keeps the terminal's own newlines, also for whatever
	// stands after us in a pipeline.
	settings, err := unix.IoctlGetTermios(stdin, getTermios)
	if err != nil {
		return err
	}
	settings.Oflag = t.saved.Load().Oflag
	return unix.IoctlSetTermios(stdin, setTermios, settings)
}

// leave ignores errors: they mean that the terminal is gone.
func (t *terminal) leave() {
	if t.saved.Load() != nil && t.fullScreen {
		_ = output([]byte(leaveScreen))
	}
	t.restoreSettings()
	signal.Stop(t.signals) // so that kill works on a suspended game
}

func (t *terminal) restoreSettings() {
	if saved := t.saved.Load(); saved != nil {
		_ = unix.IoctlSetTermios(stdin, setTermios, saved)
		t.saved.Store(nil)
	}
}

func (t *terminal) forwardSignals() {
	for received := range t.signals {
		s := received.(unix.Signal)
		_ = writeAll(t.wakePipe[1], []byte{byte(s)})
		if s != unix.SIGWINCH && s != unix.SIGCONT {
			// The main loop exits long before this, unless it is stuck on a disk
			// or on a terminal that takes nothing.
			if time.Sleep(time.Second); t.writable() {
				t.leave()
			}
			t.restoreSettings()
			exit(killedBy(s))
		}
	}
}

// wake ends a wait, from any goroutine.
func (t *terminal) wake() { _ = writeAll(t.wakePipe[1], []byte{0}) }

// control does for Ctrl-Z and Ctrl-\ what raw mode keeps the kernel from doing.
func (t *terminal) control(k key) error {
	switch {
	case !t.interactive:
	case k == ctrlL:
		t.disturbed = true
	case k == ctrlBackslash:
		return killedBy(unix.SIGQUIT)
	case k == ctrlZ:
		if err := t.flush(); err != nil {
			return err
		}
		t.leave()
		// With no shell to resume us, the kernel drops this and play goes on.
		_ = unix.Kill(0, unix.SIGTSTP)
		if group, err := unix.IoctlGetInt(stdin, unix.TIOCGPGRP); err == nil && group != unix.Getpgrp() {
			// Woken in the background, perhaps to be killed. Another thread may
			// have that signal, and needs a moment before enter stops us again.
			time.Sleep(100 * time.Millisecond)
		}
		t.disturbed = true
		return t.enter()
	}
	return nil
}

func (t *terminal) size() (columns, rows int) {
	columns, rows, _ = term.GetSize(stdout)
	return cmp.Or(columns, 80), cmp.Or(rows, 24)
}

// wait returns at the first of: input, a signal, a wake, the timeout and, if
// asked, room to write. The input lasts until the next call; its end is io.EOF.
func (t *terminal) wait(timeout time.Duration, untilWritable bool) ([]byte, error) {
	polled := [...]unix.PollFd{{Fd: int32(t.wakePipe[0]), Events: unix.POLLIN}, {Fd: stdin, Events: unix.POLLIN}, {Fd: stdout}}
	woken, in, out := &polled[0], &polled[1], &polled[2]
	if untilWritable {
		out.Events = unix.POLLOUT
	}
	milliseconds := -1
	if timeout != forever {
		milliseconds = int((timeout + time.Millisecond - 1) / time.Millisecond)
	}
	if _, err := unix.Poll(polled[:], milliseconds); err != nil && err != unix.EINTR {
		return nil, errors.New("cannot wait for keys: " + err.Error())
	}
	if woken.Revents != 0 {
		if err := t.handleSignals(); err != nil {
			return nil, err
		}
	}
	if in.Revents != 0 {
		return t.read()
	}
	if out.Revents&^unix.POLLOUT != 0 {
		return nil, killedBy(unix.SIGPIPE)
	}
	return nil, nil
}

func (t *terminal) handleSignals() error {
	n, _ := unix.Read(t.wakePipe[0], t.buffer[:])
	for _, number := range t.buffer[:max(n, 0)] {
		switch s := unix.Signal(number); s {
		case 0:
		case unix.SIGWINCH:
			t.disturbed = true
		case unix.SIGCONT: // a shell may have had the terminal meanwhile
			t.disturbed = true
			if err := t.makeRaw(); err != nil {
				return err
			}
		default:
			return killedBy(s)
		}
	}
	return nil
}

func (t *terminal) read() ([]byte, error) {
	n, err := unix.Read(stdin, t.buffer[:])
	switch {
	case n > 0:
		return t.buffer[:n], nil
	case err == unix.EINTR || err == unix.EAGAIN:
		return nil, nil
	case err == nil || err == unix.EIO && t.interactive: // EIO is a hang-up
		return nil, io.EOF
	}
	return nil, errors.New("cannot read keys: " + err.Error())
}

// readByte is getchar for the modes that print line by line.
func (t *terminal) readByte() (c byte, err error) {
	for len(t.unread) == 0 {
		if err = t.flush(); err == nil {
			t.unread, err = t.wait(forever, false)
		}
		if err != nil {
			return 0, err
		}
	}
	c, t.unread = t.unread[0], t.unread[1:]
	return c, nil
}

func (t *terminal) flush() error {
	queued := t.queued
	t.queued = queued[:0]
	return output(queued)
}

func (t *terminal) writable() bool { return pollOut(stdout, 0) }

func pollOut(fd, milliseconds int) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, milliseconds)
	return n > 0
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

func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		if err == unix.EAGAIN { // another program left it non-blocking
			pollOut(fd, -1)
		} else if err != nil && err != unix.EINTR {
			return err
		}
		data = data[max(n, 0):]
	}
	return nil
}
