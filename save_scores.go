// The scores and the best game: the table and its file, the records that keep both
// up to date, and the standings that --scores lists.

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

const keptScores = 10 // for each rule set

// An entry is one game in the scores. Its rules and seed say which.
type entry struct {
	rules rules
	result
	date       string
	seed       uint32
	autoplayed bool // which the scores file does not record
}

func newEntry(g *game, when time.Time) entry {
	date := when.Format(time.DateOnly)
	return entry{g.rules, g.result(), date, g.seed, g.autoplayed}
}

// beats reports whether e's game should replace the best one. A game's last moves may score
// nothing, so it also beats its earlier self, unless that would bring in autoplay's moves.
func (e entry) beats(best entry) bool {
	playedOn := e.seed == best.seed && e.moves > best.moves && !e.autoplayed
	return e.score > best.score || e.score == best.score && playedOn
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

func loadScores(dir *folder, name string) (scoreTable, error) {
	text, err := dir.read(name)
	if err != nil {
		return scoreTable{}, err
	}
	return parseScores(dir.prefix+name, text)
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

// The records are the scores, and the best game of one rule set. A game that is
// entered stays due until the files have been seen to hold it, or a better one.
type records struct {
	scores    scoreTable // as last read, with the entries that are due
	scoresDue []entry

	// A game that may beat the one in the best file. Its score is zero if there is none.
	bestDue     entry
	bestDueText []byte

	// The best file as last seen, which saves replaying it at each entry.
	bestFile unix.Stat_t
	best     entry

	// What the player has yet to hear of any of the state folder's files, on the screen
	// or else on leaving.
	troubles []string
	words    *language
}

// enter takes a game's entry, and the text of its file.
func (r *records) enter(e entry, text []byte) {
	if !e.counts() {
		return
	}
	r.scores.add(e)
	r.scoresDue = append(r.scoresDue, e)
	if e.beats(r.bestDue) {
		r.bestDue, r.bestDueText = e, text
	}
}

// setScores takes the scores as they have just been read, and reports whether
// they lack any entry that is due.
func (r *records) setScores(table scoreTable) (lacking bool) {
	for _, e := range r.scoresDue {
		if table.add(e) {
			lacking = true
		}
	}
	r.scores = table
	return lacking
}

func (r *records) anyDue() bool { return len(r.scoresDue) > 0 || r.bestDue.counts() }

// write saves what is due in dir, the state folder. Callers hold its lock, unless it is jammed.
func (r *records) write(dir *folder) {
	scoresErr := r.writeScores(dir)
	// Without the lock, a start may have cleared this write unread, and no key may follow.
	if scoresErr != nil && dir.jammed {
		scoresErr = r.writeScores(dir)
	}
	var bestErr error
	if r.bestDue.counts() {
		bestErr = r.offerBest(dir)
	}
	if scoresErr != nil { // a full disk fails both, and one message will do
		r.tell(r.words.scoresNotSaved + scoresErr.Error())
	} else if bestErr != nil {
		r.tell(r.words.bestNotSaved + bestErr.Error())
	}
}

// writeScores reads the scores first, as others may have added to them.
func (r *records) writeScores(dir *folder) error {
	// Clearing a temporary file may spoil a stalled process's last try at a write, so its
	// entries become due here. If the file stays, they do not, or each key would add them again.
	unfinished, _ := loadScores(dir, temporaryName(scoresName))
	if dir.clearTemporary(scoresName) {
		r.scoresDue = append(slices.Concat(unfinished[:]...), r.scoresDue...)
	}

	table, err := loadScores(dir, scoresName)
	lacking := r.setScores(table)
	err = r.setAsideIfDamaged(dir, scoresName, err)
	if err == nil && lacking {
		err = dir.replace(scoresName, r.scores.format(), scoresName)
	}
	if err == nil {
		r.scoresDue = nil
	}
	return err
}

// offerBest goes by the game in the best file, not by the scores, which may have been lost.
// So an entry whose game file is gone cannot become the best game.
func (r *records) offerBest(dir *folder) error {
	name := r.bestDue.rules.name + bestSuffix
	if now, err := dir.stat(name); err != nil || !unchanged(&now, &r.bestFile) {
		kept, _, err := loadGame(dir, name, r.bestDue.rules)
		if err := r.setAsideIfDamaged(dir, name, err); err != nil {
			return err
		}
		r.best = entry{}
		if kept != nil {
			r.best = newEntry(kept, time.Time{})
		}
	}
	if r.bestDue.beats(r.best) {
		if err := dir.replace(name, r.bestDueText, name); err != nil {
			return err
		}
		r.best = r.bestDue
	}
	r.bestFile, _ = dir.stat(name) // if this fails, the file is read again next time
	r.bestDue, r.bestDueText = entry{}, nil
	return nil
}

// setAsideIfDamaged moves a state file out of the way if err, from reading it,
// means that it is damaged. Any other err it returns.
func (r *records) setAsideIfDamaged(dir *folder, name string, err error) error {
	if _, damaged := errors.Unwrap(err).(damage); !damaged {
		return err
	}
	aside, moveErr := dir.moveAside(name)
	if moveErr != nil {
		return err
	}
	r.tell(r.words.movedAside + aside + " (" + err.Error() + ")")
	return nil
}

func (r *records) tell(trouble string) { r.troubles = append(r.troubles, printable(trouble)) }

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
	table, firstErr := loadScores(dir, scoresName)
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
