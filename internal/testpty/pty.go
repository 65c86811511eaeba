// Package testpty has what the tests and the comparison both need to run a program on
// a pseudo-terminal. It is no part of the game.
package testpty

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Open returns the two ends of a new pseudo-terminal. A program runs on the slave.
func Open() (master, slave *os.File, err error) {
	if runtime.GOOS != "linux" {
		return nil, nil, errors.ErrUnsupported
	}
	master, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	// These are TIOCSPTLCK and TIOCGPTN, which other systems do not name.
	const setLock, getNumber = 0x40045431, 0x80045430
	err = Control(master, func(fd int) error {
		if err := unix.IoctlSetPointerInt(fd, setLock, 0); err != nil {
			return err
		}
		number, err := unix.IoctlGetInt(fd, getNumber)
		if err != nil {
			return err
		}
		slave, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
		return err
	})
	if err != nil {
		master.Close()
		return nil, nil, err
	}
	return master, slave, nil
}

// SetSize tells the kernel, and so the program, the size of the window.
func SetSize(master *os.File, columns, rows int) error {
	size := unix.Winsize{Col: uint16(columns), Row: uint16(rows)}
	return Control(master, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &size)
	})
}

// Control lends a file's descriptor. It avoids File.Fd, after which Close would no
// longer end a Read.
func Control(file *os.File, use func(fd int) error) error {
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = conn.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return cmp.Or(err, useErr)
}

// LetSignalsReachChildren keeps them from inheriting a signal that nohup or a shell has
// left ignored. This process still takes no notice of it.
func LetSignalsReachChildren() {
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// Status gives the status of a program that has ended, as a shell would.
func Status(cmd *exec.Cmd) int {
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
