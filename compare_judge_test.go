//go:build linux

package main

import (
	"fmt"
	"math"
)

type findingKind int

const (
	screenFinding findingKind = iota
	rulesFinding
	haltFinding  // a hang, a crash or an early exit
	findingKinds // how many there are
)

type finding struct {
	text  string
	trial *trial // nil if only the proof has reached it
}

// note keeps, of each kind, the finding that the fewest keys reach.
func (c *comparison) note(kind findingKind, found *finding) {
	old := c.findings[kind]
	if found != nil && (old == nil || found.trial != nil && len(found.trial.keys) < old.keyCount()) {
		c.findings[kind] = found
	}
}

// keyCount is the number of keys to beat.
func (f *finding) keyCount() int {
	if f.trial == nil {
		return math.MaxInt
	}
	return len(f.trial.keys)
}

// findingAfter is a finding that the first n keys of the trial reach.
func (tr trial) findingAfter(n int, what, detail string) *finding {
	tr.keys = tr.keys[:n]
	when := "before the first key"
	if n > 0 {
		when = "after key " + decimal(n) + ", " + nameOfLetter(tr.keys[n-1])
	}
	if tr.onPTY {
		when += ", on a pty"
	}
	return &finding{fmt.Sprintf("%s on seed %d, %s.\n%s", what, tr.seed, when, detail), &tr}
}

// judge returns a trial's first finding of each kind. It stops where the rules
// part, as from there on the two programs are playing different games.
func (c *comparison) judge(tr trial, run copyRun, ours []comparedTurn) (found [findingKinds]*finding) {
	if n := len(run.turns); run.halt != "" {
		detail := ""
		if n > 0 && c.has[readsState] {
			detail = boardsDetail([]string{"Before"}, run.turns[n-1].turnState)
		}
		found[haltFinding] = tr.findingAfter(n, "The C program "+run.halt, detail)
	}
	for n, theirs := range run.turns {
		if c.has[readsState] && theirs.turnState != ours[n].turnState {
			found[rulesFinding] = tr.findingAfter(n, "The rules differ", rulesDetail(ours[:n], theirs.turnState, ours[n].turnState))
			break
		}
		if found[screenFinding] == nil && theirs.printed != ours[n].printed {
			found[screenFinding] = tr.findingAfter(n, "The screen differs", screenDetail(theirs.printed, ours[n].printed))
		}
	}
	return found
}
