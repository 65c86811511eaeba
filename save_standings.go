package main

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// A standing is an entry as --scores lists it.
type standing struct {
	entry
	underWay bool // its game can be resumed
}

// loadStandings returns the scores of some rule sets, and changes nothing. It
// counts the games in the state folder too, whose processes may have been
// killed. If a file is bad, it returns the rest with the first error.
func loadStandings(of []rules) (standings []standing, firstErr error) {
	dir, err := openState()
	if errors.Is(err, unix.ENOENT) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.close()
	state, _ := statePath()
	dir.prefix = state + "/"
	dir.lock()
	defer dir.unlock()
	table, firstErr := loadScores(dir)
	for _, r := range of {
		name := r.name + gameSuffix
		g, _, err := loadGame(dir, name, r)
		firstErr = cmp.Or(firstErr, err)
		if info, err := dir.stat(name); err == nil && g != nil {
			lastPlayed := time.Unix(info.Mtim.Unix())
			table.add(newEntry(g, lastPlayed))
		}
		for _, e := range *table.of(r) {
			underWay := g != nil && g.seed == e.seed && !g.board.dead()
			standings = append(standings, standing{e, underWay})
		}
	}
	return standings, firstErr
}
