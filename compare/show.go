//go:build linux

// The commands of a report, and -show, through which each of them leads its program's
// output. Both programs clear the screen and the scrollback for every frame, which would
// erase the report, and one frame is taller than many a window.

package main

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The ways to show a program's output. Neither lets a control code through.
const (
	showBoard = "board" // the last frame, without the lines that every frame has
	showAll   = "all"   // every byte, as it comes
)

// sayCommands prints the commands that show a finding, the Go program's first.
func (c *comparison) sayCommands(f *finding) {
	if f.inGo != nil {
		port := asShellWord(c.game) + " --compat --seed " + decimal(f.inGo.seed)
		c.sayCommand(*f.inGo, port+" | "+c.showCommand(f))
	}
	if strings.Contains(f.what, copyCrashed) && !f.inC.onPTY {
		// A shell tells of a crash only if it is at the end of a pipeline.
		file := asShellWord(c.program + ".out")
		c.sayCommand(*f.inC, c.copyCommand(f)+" >"+file+" 2>&1; <"+file+" "+c.showCommand(f))
	} else {
		c.sayCommand(*f.inC, c.copyCommand(f)+" 2>&1 | "+c.showCommand(f))
	}
}

func (c *comparison) copyCommand(f *finding) string {
	command := asShellWord(c.program)
	switch hangs := strings.Contains(f.what, copyHung); {
	case hangs && f.inC.onPTY:
		command = "timeout --foreground 2 " + command // or it could not read the terminal
	case hangs:
		command = "timeout 2 " + command // which also ends its children, as they hold the pipe
	}
	if f.inC.isPlanted() {
		command = "BOARD='" + f.inC.plantText() + "' " + command
	}
	command = "SEED=" + decimal(f.inC.seed) + " " + command
	if c.writesFiles {
		command = `(cd "$(mktemp -d)" && HOME=$PWD ` + command + ")"
	}
	return command
}

func (c *comparison) showCommand(f *finding) string {
	command := asShellWord(c.self) + " -show "
	switch {
	case f.inC.onPTY:
		return command + showAll // so that the echo of a key stands where it came
	case f.offBoard:
		return command + showAll + " | tail -n " + decimal(tallestFrame)
	}
	return command + showBoard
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

// asShellWord quotes a path for a shell, with no control code left in it.
func asShellWord(path string) string {
	if regexp.MustCompile(`^[\w/.-]+$`).MatchString(path) {
		return path
	}
	if printable(path) != path {
		return `"$(printf '` + printfEscaped(path) + `')"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Showing a program's output

func show(way string, in io.Reader, out io.Writer) error {
	const mostBytes = 16 << 20 // of a copy that prints without end
	switch way {
	case showAll:
		return spellOut(in, out)
	case showBoard:
		output, err := io.ReadAll(io.LimitReader(in, mostBytes))
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, lastBoard(string(output)))
		return err
	}
	return notOneOf(way, []string{showBoard, showAll})
}

// spellOut does not wait for the end of a line, as a prompt may have none.
func spellOut(in io.Reader, out io.Writer) error {
	pieces := bufio.NewScanner(in)
	pieces.Split(splitAtWholeCharacter)
	for pieces.Scan() {
		var spelled strings.Builder
		for line := range strings.Lines(pieces.Text()) {
			if whole, ends := strings.CutSuffix(line, "\n"); ends {
				spelled.WriteString(spelledOut(whole) + "\n")
			} else {
				spelled.WriteString(printable(line))
			}
		}
		if _, err := io.WriteString(out, spelled.String()); err != nil {
			return err
		}
	}
	return pieces.Err()
}

// splitAtWholeCharacter takes all that has come, but for the start of a character.
func splitAtWholeCharacter(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := len(data)
	if end > 0 && !atEOF {
		if last := startOfRune(string(data), end-1); !utf8.FullRune(data[last:]) {
			end = last
		}
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// lastBoard gives the lines in which the last frame departs from the port's pattern. Those
// are the tiles, the score, any prompt, and whatever the copy draws in its own way.
func lastBoard(output string) string {
	if output == "" {
		return "Nothing is printed.\n"
	}
	heading, frame := lastFrame(output)
	var shown strings.Builder
	lacking := 0
	for _, pair := range lineUp(frame, framePattern) {
		if pair.theirs == noLine {
			lacking++
		} else if pair.differs() {
			shown.WriteString(asOnBoard(pair.theirs))
		}
	}
	if lacking > 0 && !strings.HasSuffix(output, compatWin) {
		heading += ", without " + decimal(lacking) + " of the port's lines"
	}
	return heading + ":\n" + shown.String()
}

// asOnBoard is a line as lastBoard gives it.
func asOnBoard(line string) string {
	return cutToWidth(spelledOut(takesNoRoom.Replace(line)), widestLine) + "\n"
}

// hiddenOnBoard reports whether lastBoard would hide how a line of a frame differs.
func hiddenOnBoard(frame string, pair linePair) bool {
	leftOut := pair.theirs != noLine && !strings.Contains(lastBoard(frame), asOnBoard(pair.theirs))
	return leftOut || pair.needsSpelling()
}

// framePattern is the lines of a frame, with numbers that no game has.
var framePattern = func() []string {
	impossible := turnView{largest: -1}
	impossible.score = -1
	impossible.board = board(slices.Repeat([]int{-1}, cells))
	return frameLines(impossible.frame(false))
}()

// lastFrame returns the lines of the last frame, and words that say which it is.
func lastFrame(output string) (heading string, frame []string) {
	clears := clearing.FindAllStringIndex(output, -1)
	if len(clears) == 0 {
		height := len(framePattern) - 1 // without the clear
		if strings.HasSuffix(output, compatOver) {
			height += strings.Count(compatOver, "\n")
		}
		return "The last lines", lastOf(frameLines(output), height)
	}
	frame = frameLines(output[clears[len(clears)-1][0]:])
	return "Frame " + decimal(len(clears)), lastOf(frame, tallestFrame)
}

func lastOf(all []string, most int) []string { return all[max(0, len(all)-most):] }
