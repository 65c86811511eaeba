package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"
)

const keptScores = 10 // for each rule set

// An entry is one game in the scores. Its rules and seed say which.
type entry struct {
	rules rules
	result
	date string
	seed uint32
}

func newEntry(g *game, when time.Time) entry {
	date := when.UTC().Format(time.DateOnly)
	return entry{rules: g.rules, result: g.result(), date: date, seed: g.seed}
}

// fields are in the order of the file, and of the columns that the player sees.
func (e entry) fields() []string {
	return []string{
		e.rules.name, decimal(e.score), decimal(e.largest), decimal(e.moves), decimal(e.undos),
		e.date, decimal(e.seed),
	}
}

// A ranking is the best games of one rule set, the highest score first. Of equal
// scores, the earlier stays ahead.
type ranking []entry

// add enters a game, and reports whether that changed the ranking. A game has one
// entry, which never goes down.
func (r *ranking) add(e entry) (changed bool) {
	if !e.counts() {
		return false
	}
	games := *r
	if i := games.find(e.seed); i >= 0 {
		if old := games[i]; old.score > e.score || old.result == e.result {
			return false
		}
		games = slices.Delete(games, i, i+1)
	}
	index := 0
	for index < len(games) && games[index].score >= e.score {
		index++
	}
	games = slices.Insert(games, index, e)
	*r = games[:min(len(games), keptScores)]
	return index < keptScores
}

// find returns the index of the game with this seed, or -1.
func (r ranking) find(seed uint32) int {
	return slices.IndexFunc(r, func(e entry) bool { return e.seed == seed })
}

func (r ranking) best() int {
	if len(r) == 0 {
		return 0
	}
	return r[0].score
}

// bestBesides is the best score of the games other than the one with this seed.
func (r ranking) bestBesides(seed uint32) int {
	if r.find(seed) == 0 {
		return r[1:].best()
	}
	return r.best()
}

// A scoreTable has a ranking for each rule set, in the order of ruleSets.
type scoreTable [len(ruleSets)]ranking

func (t *scoreTable) of(r rules) *ranking { return &t[slices.Index(ruleSets[:], r)] }

func (t *scoreTable) add(e entry) (changed bool) { return t.of(e.rules).add(e) }

func (t *scoreTable) format() []byte {
	out := []byte(signature("scores") + "\n# rules score largest moves undos date seed\n")
	for _, games := range t {
		for _, e := range games {
			out = append(out, strings.Join(e.fields(), " ")+"\n"...)
		}
	}
	return out
}

func parseScores(file, text string) (t scoreTable, err error) {
	r, err := openText(file, text, "scores")
	if r == nil {
		return t, err
	}
	for line := r.next(); line != ""; line = r.next() {
		e, err := parseEntry(strings.Fields(line))
		if err != nil {
			return scoreTable{}, r.fault(err.Error())
		}
		t.add(e)
	}
	return t, nil
}

func parseEntry(words []string) (e entry, err error) {
	const fieldNames = "rules, score, largest tile, moves, undos, date, seed"
	if len(words) != 7 {
		return e, errors.New("an entry has seven fields: " + fieldNames)
	}
	e.date = words[5]
	if !looksLikeDate(e.date) {
		return e, errors.New(quote(e.date) + " is not a date like 2026-01-31")
	}
	if e.rules, err = parseRules(words[0]); err != nil {
		return e, err
	}
	for i, field := range [...]*int{&e.score, &e.largest, &e.moves, &e.undos} {
		number, err := parseNumber(words[1+i], 0, math.MaxInt32)
		if err != nil {
			return e, err
		}
		*field = int(number)
	}
	e.seed, err = parseSeed(words[6])
	return e, err
}

// looksLikeDate goes by the shape alone, as the date is only ever shown.
func looksLikeDate(word string) bool {
	digitToZero := func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}
	return strings.Map(digitToZero, word) == "0000-00-00"
}
