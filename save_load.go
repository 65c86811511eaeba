package main

import (
	"errors"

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
		return nil, "", dir.blame(name, damage("it has the rules "+g.rules.name))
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
