//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (c *comparison) report(found *finding) {
	c.say("\n%s", strings.TrimSuffix(found.text, "\n"))
	if found.trial == nil {
		c.say("The proof set this board up directly. The search found no keys that reach it.")
		return
	}
	// Renaming leaves a program that an earlier report's command is running intact.
	kept := filepath.Join(c.keepIn, filepath.Base(c.program))
	check(c.t, os.Chmod(writeFile(c.t, kept+".new", readFile(c.t, c.program)), 0o755))
	check(c.t, os.Rename(kept+".new", kept))
	if found.trial.onPTY {
		c.say("A pipe does not show this. Leave out the printf, and type its keys:")
	} else {
		c.say("To see it in each program:")
	}
	keys, command := printfEscaped(found.trial.keys), asShellWord(kept)
	if strings.Contains(found.text, copyHung) {
		command = "timeout --foreground 2 " + command
	}
	c.say("  printf '%s' | 2048 --compat --seed %d", keys, found.trial.seed)
	c.say("  printf '%s' | SEED=%d %s", keys, found.trial.seed, command)
}

// giveVerdicts returns whether both verdicts are "agree".
func (c *comparison) giveVerdicts() bool {
	halted := c.findings[haltFinding] != nil
	rulesDiffer := halted || c.findings[rulesFinding] != nil
	screenDiffers := halted || c.screensDiffer
	verdict := map[bool]string{false: "agree", true: "differ"}
	c.say("")
	if screenDiffers && !halted && c.findings[screenFinding] == nil {
		c.say("The screens are the same until the boards or the scores differ.")
	}
	if c.has[readsState] || halted {
		c.say("Rules: %s", verdict[rulesDiffer])
	}
	if !c.has[readsState] {
		c.say("The rules cannot be compared: that needs the globals int arr[16] and int total.")
	}
	c.say("Screen: %s", verdict[screenDiffers])
	return c.has[readsState] && !rulesDiffer && !screenDiffers
}

func printfEscaped(keys string) (escaped string) {
	for _, letter := range []byte(keys) {
		if 'a' <= letter && letter <= 'z' || 'A' <= letter && letter <= 'Z' {
			escaped += string(letter)
		} else {
			escaped += fmt.Sprintf(`\%03o`, letter)
		}
	}
	return escaped
}

func asShellWord(path string) string {
	if regexp.MustCompile(`^[\w/.-]+$`).MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func nameOfLetter(letter byte) string {
	meaning := "no move"
	if d, ok := directionOfLetter(letter); ok {
		meaning = english.directions[d]
	}
	return "'" + printable(string([]byte{letter})) + "' (" + meaning + ")"
}

// rulesDetail shows the last of the earlier turns, if any, and what each program made of it.
func rulesDetail(earlier []comparedTurn, theirs, ours turnState) string {
	if len(earlier) == 0 {
		return inColumns(stateColumns([]string{"C", "Go"}, theirs, ours)...)
	}
	before := earlier[len(earlier)-1]
	remark := map[string]string{
		compatWin:  "In Go, that key only answers the win prompt.\n",
		compatOver: "In Go, the game was over and that key starts the next.\n",
	}
	return remark[before.prompt] + inColumns(stateColumns([]string{"Before", "C", "Go"}, before.turnState, theirs, ours)...)
}

// stateColumns gives a title, a board and a score for each state.
func stateColumns(titles []string, states ...turnState) (columns [][]string) {
	width := 3
	for _, state := range states {
		width = max(width, len(decimal(state.board.largest())))
	}
	for i, state := range states {
		column := []string{titles[i]}
		for row := range slices.Chunk(state.board[:], side) {
			text := ""
			for _, tile := range row {
				text += padLeft(decimal(tile), width) + " "
			}
			column = append(column, text)
		}
		columns = append(columns, append(column, "score "+decimal(state.score)))
	}
	return columns
}

// screenDetail shows two frames, and then their first differing line byte for byte.
func screenDetail(theirs, ours string) string {
	const frameLines = 29 // with the two lines of game over
	same := 0
	for same < min(len(theirs), len(ours)) && theirs[same] == ours[same] {
		same++
	}
	lineStart := strings.LastIndexByte(ours[:same], '\n') + 1
	excerpt := func(frame string) string {
		line := strings.SplitAfterN(frame[lineStart:], "\n", 2)[0]
		return cmp.Or(cutToWidth(printable(line), 72), "(nothing)")
	}
	return inColumns(append([]string{"C"}, firstLines(theirs, frameLines)...), append([]string{"Go"}, firstLines(ours, frameLines)...)) +
		fmt.Sprintf("The first difference is in line %d:\n  C:  %s\n  Go: %s\n", 1+strings.Count(ours[:same], "\n"), excerpt(theirs), excerpt(ours))
}

// inColumns sets titled columns side by side, and stars each row in which the
// last two differ. It leaves out NULs and returns, which take no room on a screen.
func inColumns(columns ...[]string) string {
	const widest = 37 // a frame's width
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	rows, previous := make([]string, height), []string(nil)
	marks := slices.Repeat([]string{"  "}, height)
	invisible := strings.NewReplacer("\x00", "", "\r", "")
	for i, column := range columns {
		column = slices.Concat(column, make([]string, height-len(column)))
		indent := 0
		for _, row := range rows {
			indent = max(indent, textWidth(row)+3*min(i, 1))
		}
		for y, text := range column {
			rows[y] = padRight(rows[y], indent) + cutToWidth(printable(invisible.Replace(text)), widest)
			if i > 0 && i == len(columns)-1 && y > 0 && text != previous[y] {
				marks[y] = "* "
			}
		}
		previous = column
	}
	text := "\n"
	for y, row := range rows {
		text += strings.TrimRight(marks[y]+row, " ") + "\n"
	}
	return text + "\n"
}

func firstLines(text string, most int) []string {
	all := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", most+1)
	return all[:min(most, len(all))]
}

func cutToWidth(text string, width int) string {
	for i, r := range text {
		width -= runeWidth(r)
		if width < 0 {
			return text[:i]
		}
	}
	return text
}
