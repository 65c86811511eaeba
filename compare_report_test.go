//go:build linux

// What the report says: the findings, their commands and the verdicts.

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "2048/internal/testkit"
)

const (
	verdictAgree       = "agree"
	verdictDiffer      = "differ"
	verdictNotCompared = "not compared"
)

func (c *comparison) reportFindings() {
	if c.found.countIn(newTilesPart) > 1 {
		c.found[shiftedTile] = nil // it follows from the other finding
	}
	for _, f := range c.found {
		if f != nil {
			c.report(c.shorten(f))
		}
	}
}

func (c *comparison) report(f *finding) {
	text := strings.TrimSpace(f.what+" "+f.when) + ".\n" + f.detail
	c.say("\n%s", strings.TrimSuffix(text, "\n"))
	switch {
	case f.inC == nil:
		c.say("The search found no keys that show this.")
		return
	case f.inC.isPlanted():
		c.say("No game was found that repeats this, so BOARD plants the tiles and the score.")
	case f.inGo == nil:
		c.say("The two games have parted, so this is judged from the copy's own board.")
	}
	if c.unseedable {
		c.say("New tiles come by chance, so the command may put them elsewhere.")
	}
	where := "each program"
	if f.inGo == nil {
		where = "the C program"
	}
	if f.inC.onPTY {
		c.say("A pipe does not show this. To see it in %s, use a terminal:", where)
	} else {
		c.say("To see it in %s:", where)
	}
	if f.inGo != nil {
		c.sayCommand(*f.inGo, c.keep(binary)+" --compat --seed "+decimal(f.inGo.seed))
	}
	command := c.keep(c.program)
	if strings.Contains(f.what, copyHung) {
		command = "timeout --foreground 2 " + command
	}
	if f.inC.isPlanted() {
		command = "BOARD='" + f.inC.plantText() + "' " + command
	}
	c.sayCommand(*f.inC, "SEED="+decimal(f.inC.seed)+" "+command)
}

// sayCommand prints a command together with the keys for it.
func (c *comparison) sayCommand(tr trial, command string) {
	if tr.onPTY {
		c.say("  %s", command)
		c.say("    and type '%s'", printfEscaped(tr.keys))
	} else {
		c.say("  printf '%s' | %s", printfEscaped(tr.keys), command)
	}
}

// keep copies a program to where it outlasts the comparison, and returns a shell word for it.
func (c *comparison) keep(program string) string {
	kept := filepath.Join(c.keepIn, filepath.Base(program))
	// Renaming leaves a program that an earlier report's command is running intact.
	fresh := WriteFile(c.t, kept+".new", ReadFile(c.t, program))
	Check(c.t, os.Chmod(fresh, 0o755))
	Check(c.t, os.Rename(fresh, kept))
	return asShellWord(kept)
}

// giveVerdicts ends the report, and returns whether everything agrees.
func (c *comparison) giveVerdicts() bool {
	c.say("")
	anyDiffers, anyUncompared := false, false
	for _, part := range ruleParts {
		switch reason := c.whyUncompared[part]; {
		case c.found.countIn(part) > 0:
			c.say("%s: %s", part, verdictDiffer)
			anyDiffers = true
		case reason != "":
			c.say("%s: %s (%s)", part, verdictNotCompared, reason)
			anyUncompared = true
		default:
			c.say("%s: %s", part, verdictAgree)
		}
	}
	halts := c.found[copyHalts] != nil
	rules := summedVerdict(anyDiffers || halts, anyUncompared)
	screen := summedVerdict(c.found[wrongScreen] != nil || halts, !c.canPlay)
	c.say("\nRules: %s\nScreen: %s", rules, screen)
	return rules == verdictAgree && screen == verdictAgree
}

func summedVerdict(differs, uncompared bool) string {
	switch {
	case differs:
		return verdictDiffer
	case uncompared:
		return verdictNotCompared
	}
	return verdictAgree
}

// printfEscaped spells keys so that any shell's printf gives them back.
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
