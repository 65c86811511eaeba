package main

import (
	"errors"
	"sync/atomic"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	alternateScreen, normalScreen = "\x1b[?1049h", "\x1b[?1049l"
	hideCursor, showCursor        = "\x1b[?25l", "\x1b[?25h"
	markPastes, unmarkPastes      = "\x1b[?2004h", "\x1b[?2004l"

	// Where there is no alternate screen, the prompt belongs under the board.
	clearLastRow = "\x1b[m\x1b[999;1H\x1b[K"

	enterScreen = alternateScreen + hideCursor + markPastes
	leaveScreen = clearLastRow + unmarkPastes + showCursor + normalScreen
)

// A terminalUse says how much of the terminal the program takes over.
type terminalUse struct {
	fullScreen  bool
	flowControl bool // Ctrl-S and Ctrl-Q stay with the kernel
	signalKeys  bool // so do Ctrl-C and Ctrl-\
	paced       bool // leaving has to wait for the terminal's answers
}

// A takeover changes the terminal's settings and screen, and puts them back.
type takeover struct {
	terminalUse
	saved atomic.Pointer[unix.Termios] // nil outside raw mode; the watchdog reads it too
}

// save keeps the settings to go back to. A pipe or a file has none, and is left alone.
func (o *takeover) save() {
	if settings, err := unix.IoctlGetTermios(stdin, getTermios); err == nil {
		o.saved.Store(settings)
	}
}

// take sets what play needs, whatever another program has left.
func (o *takeover) take() error {
	if o.saved.Load() == nil {
		return nil
	}
	if err := o.makeRaw(); err != nil {
		return errors.New("cannot enter raw mode: " + err.Error())
	}
	if o.fullScreen {
		return output([]byte(enterScreen))
	}
	return nil
}

// makeRaw gives back those of the saved settings that raw mode should not take.
func (o *takeover) makeRaw() error {
	if _, err := term.MakeRaw(stdin); err != nil {
		return err
	}
	raw, err := unix.IoctlGetTermios(stdin, getTermios)
	if err != nil {
		return err
	}
	saved := o.saved.Load()
	raw.Cflag = saved.Cflag // a serial line's parity and character size
	raw.Iflag |= saved.Iflag & unix.ISTRIP
	if !o.fullScreen {
		raw.Oflag = saved.Oflag // newlines, also for whatever follows us in a pipeline
	}
	if o.flowControl {
		raw.Iflag |= saved.Iflag & unix.IXON
	}
	if o.signalKeys {
		raw.Lflag |= saved.Lflag & unix.ISIG
		raw.Cc[unix.VSUSP] = noCharacter // suspend has to restore the terminal first
	}
	return unix.IoctlSetTermios(stdin, setTermios, raw)
}

// hadSignalKey reports whether the terminal had a key for a signal, given by its
// index such as VSUSP. A kiosk turns those off, to keep its users from the shell.
func (o *takeover) hadSignalKey(index int) bool {
	saved := o.saved.Load()
	return saved != nil && saved.Lflag&unix.ISIG != 0 && saved.Cc[index] != noCharacter
}

// restartOutput undoes a Ctrl-S, which the kernel forgets when flow control goes off.
func (o *takeover) restartOutput() {
	if o.flowControl && o.saved.Load() != nil {
		_ = o.makeRaw()
	}
}

// restore ignores errors: they mean that the terminal is gone.
func (o *takeover) restore(canWrite bool) {
	saved := o.saved.Load()
	if saved == nil {
		return
	}
	if o.fullScreen && canWrite {
		_ = output([]byte(leaveScreen))
	}
	_ = unix.IoctlSetTermios(stdin, setTermios, saved)
	o.saved.Store(nil)
}
