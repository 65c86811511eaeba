package main

import "strings"

// noticeLife is how many keys a notice stays on the screen for.
const noticeLife = 20

// A notice tells the player of the store's troubles for a while.
type notice struct {
	text     string
	keysLeft int
}

// post replaces the notice, if there is anything new to say.
func (n *notice) post(messages []string) {
	if len(messages) > 0 {
		n.text = strings.Join(messages, "\n")
		n.keysLeft = noticeLife
	}
}

func (n *notice) countKey() {
	n.keysLeft--
	if n.keysLeft == 0 {
		n.text = ""
	}
}

// takeTroubles puts the store's troubles into words, each of them only once.
func takeTroubles(st *store, words *language) (messages []string) {
	for _, t := range st.troubles {
		message := words.scoresNotSaved + t.cause.Error()
		if t.movedTo != "" {
			message = words.movedAside + t.movedTo + " (" + t.cause.Error() + ")"
		}
		messages = append(messages, printable(message))
	}
	st.troubles = nil
	return messages
}
