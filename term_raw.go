package main

import (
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

// hadSignalKey reports whether the terminal had a key for a signal, given by its
// index such as VSUSP. A kiosk turns those off, to keep its users from the shell.
func (t *terminal) hadSignalKey(index int) bool {
	saved := t.saved.Load()
	return saved != nil && saved.Lflag&unix.ISIG != 0 && saved.Cc[index] != noCharacter
}

// restartOutput undoes a Ctrl-S, which the kernel forgets when flow control goes off.
func (t *terminal) restartOutput() {
	if t.flowControl && t.saved.Load() != nil {
		_ = t.makeRaw()
	}
}

// restore ignores errors: they mean that the terminal is gone.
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
