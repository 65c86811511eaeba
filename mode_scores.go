package main

import "cmp"

// printScores prints what it can, even if a file is bad.
func printScores(of []rules, words *language) error {
	standings, loadErr := loadStandings(of)
	table := ""
	for _, s := range standings {
		table += scoreRow(s.fields())
		if s.underWay {
			table += "  " + words.underWay
		}
		table += "\n"
	}
	if table != "" {
		table = scoreRow(words.scoreColumns) + "\n" + table
	} else if loadErr == nil {
		table = words.noScores + "\n"
	}
	outputErr := output([]byte(table))
	return cmp.Or(outputErr, loadErr)
}

// scoreRow gives the columns fixed widths, as scripts may count on them.
func scoreRow(fields []string) string {
	rulesName, rest := fields[0], fields[1:]
	row := padRight(rulesName, 8)
	for i, width := range [...]int{7, 8, 6, 6, 11, 11} {
		row += " " + padLeft(rest[i], width)
	}
	return row
}
