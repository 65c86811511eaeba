//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
		return boardsDetail([]string{"C", "Go"}, theirs, ours)
	}
	before := earlier[len(earlier)-1]
	remark := map[string]string{
		compatWin:  "In Go, that key only answers the win prompt.\n",
		compatOver: "In Go, the game was over and that key starts the next.\n",
	}
	return remark[before.prompt] + boardsDetail([]string{"Before", "C", "Go"}, before.turnState, theirs, ours)
}
