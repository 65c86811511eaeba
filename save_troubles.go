package main

import "errors"

// A trouble is something for the player to hear of: a damaged file that was
// moved aside, or else why the scores or the best game are not saved.
type trouble struct {
	cause   error
	movedTo string
}

// A troubleList holds the troubles that the player has yet to hear of.
type troubleList []trouble

// note adds err to the list, if it is an error.
func (l *troubleList) note(err error) {
	if err != nil {
		*l = append(*l, trouble{cause: err})
	}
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
	*l = append(*l, trouble{cause: err, movedTo: aside})
	return nil
}
