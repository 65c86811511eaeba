package main

import "golang.org/x/sys/unix"

const getTermios, setTermios = unix.TCGETS, unix.TCSETS
const drainRequest, drainArgument = unix.TCSBRK, 1 // tcdrain
const noCharacter = 0                              // _POSIX_VDISABLE
