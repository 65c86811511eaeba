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

// A rawMode changes the terminal's settings and screen for play, and puts them back.
type rawMode struct {
	terminalUse
	saved atomic.Pointer[unix.Termios] // nil outside raw mode; the watchdog reads it too
}

// save keeps the settings to go back to. A pipe or a file has none, and is left alone.
func (m *rawMode) save() {
	if settings, err := unix.IoctlGetTermios(stdin, getTermios); err == nil {
		m.saved.Store(settings)
	}
}

// apply sets what play needs, whatever another program has left.
func (m *rawMode) apply() error {
	if m.saved.Load() == nil {
		return nil
	}
	if err := m.makeRaw(); err != nil {
		return errors.New("cannot enter raw mode: " + err.Error())
	}
	if m.fullScreen {
		return output([]byte(enterScreen))
	}
	return nil
}

// makeRaw enters raw mode, but keeps those saved settings that play still needs.
func (m *rawMode) makeRaw() error {
	if _, err := term.MakeRaw(stdin); err != nil {
		return err
	}
	raw, err := unix.IoctlGetTermios(stdin, getTermios)
	if err != nil {
		return err
	}
	saved := m.saved.Load()
	raw.Cflag = saved.Cflag // a serial line's parity and character size
	raw.Iflag |= saved.Iflag & unix.ISTRIP
	if !m.fullScreen {
		raw.Oflag = saved.Oflag // newlines, also for whatever follows us in a pipeline
	}
	if m.flowControl {
		raw.Iflag |= saved.Iflag & unix.IXON
	}
	if m.signalKeys {
		raw.Lflag |= saved.Lflag & unix.ISIG
		raw.Cc[unix.VSUSP] = noCharacter // suspend has to restore the terminal first
	}
	return unix.IoctlSetTermios(stdin, setTermios, raw)
}

// hadSignalKey reports whether the terminal had a key for a signal, given by its
// index such as VSUSP. A kiosk turns those off, to keep its users from the shell.
func (m *rawMode) hadSignalKey(index int) bool {
	saved := m.saved.Load()
	return saved != nil && saved.Lflag&unix.ISIG != 0 && saved.Cc[index] != noCharacter
}

// restartOutput undoes a Ctrl-S, which the kernel forgets when flow control goes off.
func (m *rawMode) restartOutput() {
	if m.flowControl && m.saved.Load() != nil {
		_ = m.makeRaw()
	}
}

// restore ignores errors: they mean that the terminal is gone.
func (m *rawMode) restore(canWrite bool) {
	saved := m.saved.Load()
	if saved == nil {
		return
	}
	if m.fullScreen && canWrite {
		_ = output([]byte(leaveScreen))
	}
	_ = unix.IoctlSetTermios(stdin, setTermios, saved)
	m.saved.Store(nil)
}
