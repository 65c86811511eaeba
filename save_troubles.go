package main

import "errors"

// A trouble is something for the player to hear of.
type trouble struct {
	kind    troubleKind
	cause   error
	movedTo string // the new name of a damaged file
}

type troubleKind uint8

const (
	scoresNotSaved troubleKind = iota
	bestNotSaved
	movedAside
)

// A troubleList holds the troubles that the player has yet to hear of.
type troubleList []trouble

// note adds err to the list, if it is an error.
func (l *troubleList) note(kind troubleKind, err error) {
	if err != nil {
		*l = append(*l, trouble{kind: kind, cause: err})
	}
}

// take empties the list, and returns what it held.
func (l *troubleList) take() []trouble {
	taken := *l
	*l = nil
	return taken
}

// setAsideIfDamaged moves a state file out of the way if err, from reading it,
// means that it is damaged. Any other err it returns.
func (l *troubleList) setAsideIfDamaged(dir *folder, name string, err error) error {
	if _, damaged := errors.Unwrap(err).(damage); !damaged {
		return err
	}
	aside, moveErr := dir.moveAside(name)
	if moveErr != nil {
		return err
	}
	*l = append(*l, trouble{movedAside, err, aside})
	return nil
}
