package main

import (
	"cmp"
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
	date     string
	seed     uint32
	underWay bool // its game can be resumed; this is not stored
}

func newEntry(g *game, when time.Time) entry {
	return entry{rules: g.rules, result: g.result(), date: when.UTC().Format(time.DateOnly), seed: g.seed}
}

func (e entry) fields() []string {
	return []string{e.rules.name, decimal(e.score), decimal(e.largest), decimal(e.moves), decimal(e.undos), e.date, decimal(e.seed)}
}

// A scoreTable holds every rule set's entries, the highest score first. Of
// equal scores, the earlier stays ahead.
type scoreTable []entry

// add enters a game, and reports whether that changed the table. A game has one
// entry, which never goes down.
func (t *scoreTable) add(e entry) (changed bool) {
	sameGame := func(other entry) bool { return other.rules == e.rules && other.seed == e.seed }
	noGain := func(other entry) bool { return sameGame(other) && (other.score > e.score || other.result == e.result) }
	if e.moves == 0 || e.score == 0 || slices.ContainsFunc(*t, noGain) {
		return false
	}
	*t = slices.DeleteFunc(*t, sameGame)
	place, rivals := 0, 0
	for place < len(*t) && (*t)[place].score >= e.score {
		place++
	}
	*t = slices.DeleteFunc(slices.Insert(*t, place, e), func(other entry) bool {
		if other.rules == e.rules {
			rivals++
		}
		return other.rules == e.rules && rivals > keptScores
	})
	return slices.ContainsFunc(*t, sameGame)
}

func (t scoreTable) best(r rules) int {
	if i := slices.IndexFunc(t, func(e entry) bool { return e.rules == r }); i >= 0 {
		return t[i].score
	}
	return 0
}

func (t scoreTable) format() []byte {
	out := append(make([]byte, 0, 64+48*len(t)), signature("scores")+"\n# rules score largest moves undos date seed\n"...)
	for _, e := range t {
		out = append(append(out, strings.Join(e.fields(), " ")...), '\n')
	}
	return out
}

func parseScores(file, text string) (scoreTable, error) {
	r, err := openText(file, text, "scores")
	if r == nil {
		return nil, err
	}
	t := make(scoreTable, 0, keptScores+1)
	for line := r.next(); line != ""; line = r.next() {
		e, err := parseEntry(strings.Fields(line))
		if err != nil {
			return nil, r.fault(err.Error())
		}
		t.add(e)
	}
	return t, nil
}

func parseEntry(words []string) (e entry, err error) {
	if len(words) != 7 {
		return e, errors.New("an entry has seven fields: rules, score, largest tile, moves, undos, date, seed")
	}
	e.date = words[5]
	// The date is only ever shown, so its shape is enough.
	if d := e.date; len(d) != 10 || d[4] != '-' || d[7] != '-' || strings.Trim(d[:4]+d[5:7]+d[8:], "0123456789") != "" {
		return e, errors.New(quote(d) + " is not a date like 2026-01-31")
	}
	number := func(word string, most uint32) uint32 {
		n, numberErr := parseNumber(word, 0, most)
		err = cmp.Or(err, numberErr)
		return n
	}
	e.rules, err = parseRules(words[0])
	for i, field := range [...]*int{&e.score, &e.largest, &e.moves, &e.undos} {
		*field = int(number(words[1+i], math.MaxInt32))
	}
	e.seed = number(words[6], math.MaxUint32)
	return e, err
}
