package main

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	scoresName = "scores"
	keptScores = 10 // for each rule set
)

// An entry is one game in the scores. Its rules and seed say which.
type entry struct {
	rules rules
	result
	date   string
	seed   uint32
	helped bool // not stored
}

func newEntry(g *game, unixTime int64) entry {
	return entry{g.rules, g.result(), utcDate(unixTime), g.seed, g.helped}
}

// utcDate does without package time's calendar, which brings in 40 kB of time zone code.
func utcDate(unixTime int64) string {
	year, month, day := 1970, 1, int(min(max(unixTime, 0), 1<<37)/(24*60*60))
	for {
		length := [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
		if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
			length++
		}
		if day < length {
			return decimal(year) + "-" + decimal(100 + month)[1:] + "-" + decimal(101 + day)[1:]
		}
		year, month, day = year+month/12, month%12+1, day-length
	}
}

func (e entry) fields() [7]string {
	return [...]string{e.rules.name, decimal(e.score), decimal(e.largest), decimal(e.moves), decimal(e.undos), e.date, decimal(e.seed)}
}

// A scoreTable holds every rule set's entries, the highest score first.
type scoreTable []entry

// add enters a game in place of any earlier entry for it, and reports whether
// that changed the table. A helped game's entry is final.
func (t *scoreTable) add(e entry) (changed bool) {
	if i := slices.IndexFunc(*t, func(old entry) bool { return old.rules == e.rules && old.seed == e.seed }); i >= 0 {
		if e.helped || (*t)[i].result == e.result {
			return false
		}
		*t, changed = slices.Delete(*t, i, i+1), true
	}
	if e.moves == 0 || e.score == 0 {
		return changed
	}
	place := 0
	for place < len(*t) && (*t)[place].score >= e.score {
		place++
	}
	*t = append(*t, e) // slices.Insert would add kilobytes to the binary
	copy((*t)[place+1:], (*t)[place:])
	(*t)[place] = e
	count := 0
	for i, other := range *t {
		if other.rules != e.rules {
			continue
		}
		if count++; count > keptScores {
			*t = slices.Delete(*t, i, i+1)
			return i != place
		}
	}
	return true
}

func (t scoreTable) best(r rules) int {
	for _, e := range t {
		if e.rules == r {
			return e.score
		}
	}
	return 0
}

func (t scoreTable) format() []byte {
	out := append(make([]byte, 0, 64+56*len(t)), signature("scores")+"\n# rules score largest moves undos date seed\n"...)
	for _, e := range t {
		for _, field := range e.fields() {
			out = append(append(out, field...), ' ')
		}
		out[len(out)-1] = '\n'
	}
	return out
}

func parseScores(file, text string) (t scoreTable, _ error) {
	r, err := openText(file, text, "scores")
	if r == nil {
		return nil, err
	}
	for line := r.next(); line != ""; line = r.next() {
		e, err := parseEntry(line)
		if err != nil {
			return nil, r.fault(err.Error())
		}
		t.add(e)
	}
	return t, nil
}

func parseEntry(line string) (e entry, err error) {
	var words [7]string
	for i := range words {
		words[i], line = cutWord(line)
	}
	if words[6] == "" || line != "" {
		return e, errors.New("an entry has seven fields: rules, score, largest tile, moves, undos, date, seed")
	}
	number := func(word string, most uint32) uint32 {
		n, bad := parseNumber(word, 0, most)
		err = cmp.Or(err, bad)
		return n
	}
	e.rules, err = parseRules(words[0])
	for i, field := range [...]*int{&e.score, &e.largest, &e.moves, &e.undos} {
		*field = int(number(words[1+i], math.MaxInt32))
	}
	e.date, e.seed = words[5], number(words[6], math.MaxUint32)
	if d := e.date; len(d) != 10 || d[4] != '-' || d[7] != '-' || strings.Trim(d[:4]+d[5:7]+d[8:], "0123456789") != "" {
		return e, errors.New(quote(d) + " is not a date like 2026-01-31")
	}
	return e, err
}

func (f *folder) loadScores() (scoreTable, error) {
	text, err := f.read(scoresName)
	if err != nil {
		return nil, err
	}
	return parseScores(f.prefix+scoresName, text)
}

// loadScores sets a damaged file aside. It returns false if the file has to be
// left alone, and then the screen says why.
func (s *session) loadScores(dir *folder) bool {
	var err error
	s.scores, err = dir.loadScores()
	if err = s.setAside(dir, scoresName, err); err != nil {
		s.notify(s.text.scoresNotSaved + err.Error())
	}
	s.best = max(s.best, s.scores.best(s.game.rules))
	return err == nil
}

// record enters the game in the scores. The caller holds the folder's lock.
func (s *session) record() {
	e := newEntry(s.game, time.Now().Unix())
	if s.best = max(s.best, e.score); s.ranked && s.scores.add(e) {
		s.unsaved = append(s.unsaved, e)
	}
	if len(s.unsaved) == 0 || !s.loadScores(s.save.dir) { // others may have added to it
		return
	}
	for _, e := range s.unsaved {
		s.scores.add(e)
	}
	if err := s.save.dir.replace(scoresName, s.scores.format(), ""); err != nil {
		s.notify(s.text.scoresNotSaved + err.Error())
		return
	}
	s.unsaved = s.unsaved[:0]
}

// printScores changes nothing. If a file is bad, it still prints the rest.
func printScores(o *options) error {
	dir, err := openState(false)
	if failedWith(err, unix.ENOENT, errNoHome) {
		return output([]byte(o.text.noScores + "\n"))
	} else if err != nil {
		return err
	}
	path, _ := statePath()
	dir.prefix = path + "/"
	dir.lock()
	table, firstErr := dir.loadScores()
	text := ""
	for _, r := range ruleSets {
		if o.hasRules && r != o.setup.rules {
			continue
		}
		g, _, err := dir.loadStateGame(r)
		firstErr = cmp.Or(firstErr, err)
		if info, err := dir.stat(stateFileName(r)); g != nil && err == nil {
			table.add(newEntry(g, int64(info.Mtim.Sec)))
		}
		for _, e := range table {
			if e.rules != r {
				continue
			}
			if text += scoreRow(e.fields()); g != nil && g.seed == e.seed && !g.board.dead() {
				text += "  " + o.text.underWay
			}
			text += "\n"
		}
	}
	dir.unlock()
	if text != "" {
		text = scoreRow(o.text.scoreColumns) + "\n" + text
	} else if firstErr == nil {
		text = o.text.noScores + "\n"
	}
	return cmp.Or(output([]byte(text)), firstErr)
}

func scoreRow(fields [7]string) string {
	row := padRight(fields[0], 8)
	for i, width := range [...]int{7, 8, 6, 6, 11, 11} {
		row += " " + padLeft(fields[1+i], width)
	}
	return row
}
