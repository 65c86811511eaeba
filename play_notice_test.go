package main

import "testing"

func TestATroubleThatLastsIsToldOnceAndAgainIfItComesBack(t *testing.T) {
	var n notice
	full := []string{"full"}
	n.post(full)
	for range noticeLife {
		wantEqual(t, "the notice", n.text, "full")
		n.countKey()
		n.post(full)
	}
	wantEqual(t, "the notice after its time", n.text, "")
	n.post(nil)
	n.post(full)
	wantEqual(t, "the notice when the trouble is back", n.text, "full")
}
