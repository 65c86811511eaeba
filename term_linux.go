package main

import "golang.org/x/sys/unix"

const (
	getTermios, setTermios      = unix.TCGETS, unix.TCSETS
	drainRequest, drainArgument = unix.TCSBRK, 1 // tcdrain
	noCharacter                 = 0              // _POSIX_VDISABLE
)
