//go:build darwin || freebsd

package main

import "golang.org/x/sys/unix"

const (
	getTermios, setTermios      = unix.TIOCGETA, unix.TIOCSETA
	drainRequest, drainArgument = unix.TIOCDRAIN, 0 // tcdrain
	noCharacter                 = 0xff              // _POSIX_VDISABLE
)
