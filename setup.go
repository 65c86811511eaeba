package main

import (
	"errors"
	"math"
	"strings"
	"unicode"
)

// The rules say how a game starts, which tiles come, and what scores.
type rules struct {
	name        string
	startTiles  int
	fourPercent int  // the odds that a new tile is a 4
	scoresSum   bool // the score is the sum of the board, not of the merges
}

// ruleSets starts with the default.
var ruleSets = [...]rules{
	{name: "original", startTiles: 2},
	{name: "standard", startTiles: 2, fourPercent: 10},
	{name: "even", startTiles: 2, fourPercent: 50},
	{name: "sum", startTiles: 1, fourPercent: 50, scoresSum: true},
}

func ruleNames() (names []string) {
	for _, r := range ruleSets {
		names = append(names, r.name)
	}
	return names
}

// A setup is all that a game is before its first key.
type setup struct {
	rules rules
	seed  uint32
	start board // all empty when the seed deals the first tiles
}

// dealt reports whether the first tiles come from the seed.
func (s setup) dealt() bool { return s.start == board{} }

func parseRules(word string) (rules, error) {
	for _, r := range ruleSets {
		if strings.EqualFold(word, r.name) {
			return r, nil
		}
	}
	return rules{}, notOneOf(word, ruleNames())
}

// parseBoard takes the cells as people copy them from programs and tables.
func parseBoard(text string) (board, error) {
	var tiles []int
	for _, word := range strings.FieldsFunc(text, separatesCells) {
		tile, err := parseCell(word)
		if err != nil {
			return board{}, err
		}
		tiles = append(tiles, tile)
	}
	switch {
	case len(tiles) != cells:
		return board{}, errors.New("needs 16 cells, not " + decimal(len(tiles)))
	case board(tiles) == board{}:
		return board{}, errors.New("needs at least one tile")
	}
	return board(tiles), nil
}

func separatesCells(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;/|[]{}()，；、｜", r)
}

func parseCell(word string) (tile int, err error) {
	const largestTile = 131072
	if word == "." || word == "_" {
		return 0, nil
	}
	number, err := parseNumber(word, 0, largestTile)
	tile = int(number)
	if err != nil || tile != tileOfRank(rank(tile)) {
		allowed := "0, . or a power of two from 2 to " + decimal(largestTile)
		return 0, errors.New(quote(word) + " is not " + allowed)
	}
	return tile, nil
}

func parseSeed(word string) (uint32, error) { return parseNumber(word, 0, math.MaxUint32) }
