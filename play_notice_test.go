package main

import (
	"testing"

	. "2048/internal/testkit"
)

func TestATroubleThatLastsIsToldOnceAndAgainIfItComesBack(t *testing.T) {
	var n notice
	full := []string{"full"}
	n.post(full)
	for range noticeLife {
		WantEqual(t, "the notice", n.text, "full")
		n.countKey()
		n.post(full)
	}
	WantEqual(t, "the notice after its time", n.text, "")
	n.post(nil)
	n.post(full)
	WantEqual(t, "the notice when the trouble is back", n.text, "full")
}
