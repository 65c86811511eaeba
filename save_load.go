package main

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// The names of the files. A rule set's name goes before a suffix.
const (
	gameSuffix = ".game"
	oldSuffix  = ".old"
	bestSuffix = ".best"
	scoresName = "scores"
)

// loadAnyGame returns no game for a file that is missing or blank.
func loadAnyGame(dir *folder, name string) (g *game, text string, err error) {
	text, err = dir.read(name)
	if err == nil {
		g, err = parseGame(dir.prefix+name, text)
	}
	return g, text, err
}

// loadGame is loadAnyGame for a file of the state folder, whose name promises some rules.
func loadGame(dir *folder, name string, promised rules) (g *game, text string, err error) {
	g, text, err = loadAnyGame(dir, name)
	if g != nil && g.rules != promised {
		const rulesLine = ":2"
		return nil, "", dir.blame(name+rulesLine, damage("it has the rules "+g.rules.name))
	}
	return g, text, err
}

// loadReplay returns the moves and undos of a file, which here may also be a
// link or a pipe.
func loadReplay(path string) (start setup, keys []key, err error) {
	text, err := readText(unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY, 0))
	if err != nil {
		return start, nil, fileError{path, err}
	}
	g, err := parseGame(path, text)
	if err != nil {
		return start, nil, err
	}
	if g == nil {
		return start, nil, errors.New(path + ":1: the file is empty, so there is no game to replay")
	}
	for _, letter := range g.keys {
		if letter != helpMark {
			keys = append(keys, key(letter))
		}
	}
	return g.setup, keys, nil
}

func loadScores(dir *folder) (scoreTable, error) {
	text, err := dir.read(scoresName)
	if err != nil {
		return scoreTable{}, err
	}
	return parseScores(dir.prefix+scoresName, text)
}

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
