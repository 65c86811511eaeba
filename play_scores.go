package main

import (
	"slices"
	"time"
)

// newScoreSheet reads the scores afresh, and sets the store's game among them as
// it stands now. A game that has no place there comes last.
func newScoreSheet(st *store, words *language) *scoreSheet {
	if st.scoring == ignoresScores {
		return &scoreSheet{excuse: words.scoresNotRead}
	}
	if err := st.lookAtScores(); err != nil {
		return &scoreSheet{excuse: printable(err.Error())}
	}
	games, present := slices.Clone(st.ranking()), newEntry(st.game, time.Now())
	sheet := &scoreSheet{present: -1}
	if st.scoring == entersScores {
		games.add(present)
		sheet.present = games.find(present.seed)
	}
	if len(games) == 0 {
		return &scoreSheet{excuse: words.noScores}
	}
	for i, e := range games {
		sheet.rows = append(sheet.rows, sheetRow(decimal(i+1), e.fields()))
	}
	if sheet.present < 0 {
		sheet.present = len(sheet.rows)
		sheet.rows = append(sheet.rows, sheetRow("-", present.fields()))
	}
	return sheet
}

// holdsRecord reports whether the scores have other games, and the store's beats them all.
func holdsRecord(st *store) bool {
	games := st.ranking()
	others := games.bestBesides(st.game.seed)
	// The game's own entry may be above its result, as an entry never goes down.
	top := max(games.best(), st.game.result().score)
	return st.scoring == entersScores && others > 0 && top > others
}

// placingOf is where the store's game stands in the scores, once they are on the disk.
func placingOf(st *store) placing {
	games := st.ranking()
	i := games.find(st.game.seed)
	if st.scoring != entersScores || i < 0 || !st.scoresWritten() {
		return placing{}
	}
	return placing{place: i + 1, score: games[i].score}
}
