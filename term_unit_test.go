// x

package main

import (
	"errors"
	"io"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
	"2048/internal/testpty"
)

// redirect points one of the standard descriptors at a file, until undo is called.
func redirect(t *testing.T, fd int, to *os.File) (undo func()) {
	saved, err := unix.Dup(fd)
	Check(t, err)
	Check(t, unix.Dup2(int(to.Fd()), fd))
	return func() {
		unix.Dup2(saved, fd)
		unix.Close(saved)
	}
}

func TestPanicRestoresTheTerminal(t *testing.T) {
	for where, panics := range map[string]func(*terminal){
		"in the loop": func(*terminal) { panic("on purpose") },
		"in the solver": func(t *terminal) {
			noTables := &solver{}
			a := adviser{solver: noTables, ended: make(chan any, 1), blocking: true, wake: t.wake}
			a.consider(newGame(seed42))
		},
	} {
		master, slave, err := testpty.Open()
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip("the tests open terminals in Linux's way")
		}
		Check(t, err)
		settings := func() unix.Termios {
			got, err := unix.IoctlGetTermios(int(slave.Fd()), getTermios)
			Check(t, err)
			return *got
		}
		before := settings()
		var panicked any
		func() {
			defer redirect(t, stdin, slave)()
			defer redirect(t, stdout, slave)()
			defer func() { panicked = recover() }()
			withTerminal(terminalUse{fullScreen: true}, panics)
		}()
		WantEqual(t, "the panic "+where+" goes on", panicked != nil, true)
		WantEqual(t, "the settings after a panic "+where, settings(), before)
		slave.Close()
		sent, _ := io.ReadAll(master) // it ends in an error, as the slave is closed
		master.Close()
		WantEqual(t, "sent before a panic "+where+" goes on", string(sent), enterScreen+leaveScreen)
	}
}

func TestTheFirstFailureIsTheOneReported(t *testing.T) {
	var term terminal
	first, second := killedBy(unix.SIGHUP), killedBy(unix.SIGPIPE)
	for _, err := range []error{nil, errQuit, first, second, errQuit} {
		term.end(err)
	}
	WantEqual(t, "why it ended", term.ended, first)
}

func TestANonBlockingOutputGetsEverything(t *testing.T) {
	reader, writer, err := os.Pipe()
	Check(t, err)
	defer reader.Close()
	fd := int(writer.Fd())
	Check(t, unix.SetNonblock(fd, true))
	data := make([]byte, 1<<20) // more than a pipe holds
	written := make(chan error, 1)
	go func() {
		written <- writeAll(fd, data)
		writer.Close()
	}()
	time.Sleep(20 * time.Millisecond) // for the pipe to fill
	got, _ := io.ReadAll(reader)
	Check(t, <-written)
	WantEqual(t, "bytes", len(got), len(data))
}
