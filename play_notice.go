package main

import (
	"strings"
)

// noticeLife is how many keys a notice stays on the screen for.
const noticeLife = 20

// A notice tells the player of the store's troubles for a while.
type notice struct {
	text     string
	keysLeft int
	latest   string // what the last save had to say
}

// post takes what a save had to say. A trouble that lasts comes up at each save,
// but is told only once.
func (n *notice) post(messages []string) {
	text := strings.Join(messages, "\n")
	if text != "" && text != n.latest {
		n.text = text
		n.keysLeft = noticeLife
	}
	n.latest = text
}

func (n *notice) countKey() {
	n.keysLeft--
	if n.keysLeft == 0 {
		n.text = ""
	}
}
