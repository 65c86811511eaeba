package main

import (
	"slices"
	"time"
)

// newScoreSheet reads the scores afresh, and sets the store's game among them as
// it stands now. A game that has no place there comes last.
func newScoreSheet(st *store) *scoreSheet {
	if err := st.readScores(); err != nil {
		return &scoreSheet{problem: err}
	}
	games, present := slices.Clone(st.ranking()), newEntry(st.game, time.Now())
	sheet := &scoreSheet{present: -1}
	if st.scored {
		games.add(present)
		sheet.present = games.find(present.seed)
	}
	for i, e := range games {
		sheet.rows = append(sheet.rows, sheetRow(decimal(i+1), e.fields()))
	}
	if sheet.present < 0 && len(games) > 0 {
		sheet.present = len(sheet.rows)
		sheet.rows = append(sheet.rows, sheetRow("-", present.fields()))
	}
	return sheet
}
