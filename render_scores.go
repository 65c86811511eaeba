package main

import "slices"

// A scoreSheet is one rule set's scores, to be shown in place of the board.
type scoreSheet struct {
	rows    [][]string // of each game, its place and then its figures
	present int        // the row of the game being played
	excuse  string     // why there are no rows, if there are none
}

// sheetRow has a place where the fields have the rules, which are the same for all rows.
func sheetRow(place string, fields []string) []string {
	return append([]string{place}, fields[1:]...)
}

// drawScores fills the rows under the header, and keeps the last for the way back.
func drawScores(c *canvas, sheet *scoreSheet, l layout) {
	blankRows := l.border // a window with room for the one has room for the other
	y := headerRows + blankRows
	if len(sheet.rows) == 0 {
		y = c.paragraph(y, plain, sheet.excuse)
	} else {
		y = drawScoreTable(c, sheet, l, y)
	}
	if y+blankRows < c.height {
		y += blankRows
	}
	c.paragraph(y, plain, c.words.backKeys.form(l.narrow()))
}

// drawScoreTable draws as much as fits from row y down, and returns the row after it.
func drawScoreTable(c *canvas, sheet *scoreSheet, l layout, y int) int {
	room := c.height - y - 2 // between the titles and the way back
	rows := slices.Clone(sheet.rows[:min(len(sheet.rows), room)])
	present := min(sheet.present, len(rows)-1) // if it is further down, it takes the last row
	rows[present] = sheet.rows[sheet.present]
	titles := sheetRow("#", c.words.scoreColumns)
	widths := columnWidths(append(rows, titles), l.columnGap(), c.width)
	y = c.centre(y, plain, tableLine(" ", titles, widths))
	for i, row := range rows {
		if i == present {
			y = c.centre(y, bold, tableLine(">", row, widths))
		} else {
			y = c.centre(y, plain, tableLine(" ", row, widths))
		}
	}
	return y
}

// columnWidths has a width for each column that fits, with the space before it.
func columnWidths(rows [][]string, space, room int) (widths []int) {
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, space+textWidth(row[column]))
		}
		if width > room {
			break
		}
		room -= width
		widths = append(widths, width)
	}
	return widths
}

// tableLine has a pointer in the space before its first column.
func tableLine(pointer string, row []string, widths []int) string {
	line := ""
	for column, width := range widths {
		line += padLeft(row[column], width)
	}
	return pointer + line[1:]
}
