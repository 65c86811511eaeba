//go:build linux

package main

import (
	"fmt"
	"strings"

	. "2048/internal/testkit"
)

// overLink starts a game of seed 42 as sshd would.
func (p *pty) overLink(l Link) *pty {
	return p.launch(newUser(p.t, overSSH).command(binary, "--seed", "42")).watch(l)
}

func (p *pty) queries() int { return strings.Count(p.output(), askPosition) }

func (p *pty) fullFrames() int { return strings.Count(p.output(), "\x1b[H") }

// awaitQueries waits until the game has asked so many.
func (p *pty) awaitQueries(n int) *pty {
	p.t.Helper()
	Eventually(p.t, func() bool { return p.queries() >= n }, p.output)
	return p
}

// provoke types keys, and waits for the query that they lead to.
func (p *pty) provoke(keys string) *pty {
	p.t.Helper()
	before := p.queries()
	return p.send(keys).awaitQueries(before + 1)
}

// awaitStart waits for the first frame, and for the query that follows the first
// answer. Those can come in either order.
func (p *pty) awaitStart() *pty {
	p.t.Helper()
	p.awaitQueries(2).awaitOutput("\x1b[H")
	Eventually(p.t, func() bool { return strings.HasSuffix(p.output(), askPosition) }, p.output)
	return p
}

// loseAnswers gives the answers that are due at the start, and no more.
func (p *pty) loseAnswers() *pty {
	p.awaitStart().mute.Store(true)
	return p
}

// answerLastQuery counts on the numbers not having come round again.
func (p *pty) answerLastQuery() { p.send(fmt.Sprintf("\x1b[2;%dR", p.queries())) }
