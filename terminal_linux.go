package main

import "golang.org/x/sys/unix"

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

// drain is tcdrain.
func drain(fd int) error { return unix.IoctlSetInt(fd, unix.TCSBRK, 1) }
