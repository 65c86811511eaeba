package main

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// forever is the timeout of a wait that has none.
const forever time.Duration = math.MaxInt64

// hasInput reports whether a read of fd would return at once.
func hasInput(fd int) bool { return isReady(fd, unix.POLLIN, 0) }

// hasRoom reports whether fd will take a write within the time.
func hasRoom(fd int, timeout time.Duration) bool { return isReady(fd, unix.POLLOUT, timeout) }

func isReady(fd int, events int16, timeout time.Duration) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, pollMilliseconds(timeout))
	return n > 0
}

// pollMilliseconds rounds up, so that a wait never ends just short of its time.
func pollMilliseconds(timeout time.Duration) int {
	if timeout == forever {
		return -1
	}
	roundedUp := max(timeout, 0) + time.Millisecond - 1
	return int(roundedUp.Milliseconds())
}
