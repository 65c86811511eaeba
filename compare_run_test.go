//go:build linux

// Running the C program on some keys, to get its turns from the harness.

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A trial is the input of one run.
type trial struct {
	seed  uint32
	keys  string
	onPTY bool
	plant turnState // if it has tiles, it replaces the C program's first game
}

func (tr trial) isPlanted() bool { return tr.plant.board != board{} }

// start names the game that the trial's keys are typed in.
func (tr trial) start() string {
	if tr.isPlanted() {
		return "a planted board"
	}
	return "seed " + decimal(tr.seed)
}

// plantText is the value of $BOARD.
func (tr trial) plantText() string {
	return strings.Trim(fmt.Sprint(tr.plant.board), "[]") + "  " + decimal(tr.plant.score)
}

// A turnState is what the rules are judged by.
type turnState struct {
	board board
	score int
}

// A readPlace tells one call of getchar in the copy from another.
type readPlace struct{ caller, stackDepth int }

// A copyTurn is the C program as it asks for a key, or as it exits. Turn n comes after n keys.
type copyTurn struct {
	turnState
	printed     string // since the turn before
	exits       bool
	place       readPlace
	draws       int   // random numbers taken since the program began
	drew        bool  // whether it took one in this turn
	boardAtDraw board // as it took the first of those
}

// A copyRun is what the C program made of a trial.
type copyRun struct {
	trial
	turns     []copyTurn
	halt      string // why it did not take all the keys, if it did not
	readInput bool   // by any means
	arrCells  int    // how many cells arr has, or 0 if there is no reading it
	notGlibc  bool   // so the harness brings glibc's random numbers
}

// usedGetchar reports whether the program got as far as asking the harness for a key.
func (run *copyRun) usedGetchar() bool { return len(run.turns) > 0 && !run.turns[0].exits }

// tookAllKeys reports whether the program is asking for a key after the trial's last.
func (run *copyRun) tookAllKeys() bool {
	return len(run.turns) > len(run.keys) && !run.turns[len(run.keys)].exits
}

// A pilot may choose a key for the copy's board, in place of the trial's next key.
type pilot func(b board) (letter byte, chosen bool)

const (
	copyOutputLimit = 64 << 10 // bytes for one key

	harnessReportStart = "\x1eharness("
	harnessReportEnd   = ")harness\x1e"
)

// runCopy runs a trial. If there is a pilot, the run's keys include those that it chose.
func (c *comparison) runCopy(tr trial, steer pilot) copyRun {
	cmd := exec.Command(c.program)
	cmd.Env = []string{"HARNESS_REPORT=1", "SEED=" + decimal(tr.seed)}
	if tr.isPlanted() {
		cmd.Env = append(cmd.Env, "BOARD="+tr.plantText())
	}
	var keyboard, input, output, theirEnd *os.File
	if tr.onPTY {
		p := openPTY(c.t, 80, 24)
		keyboard, input = p.master, p.slave
		output, theirEnd = p.master, p.slave
	} else {
		input, keyboard = newPipe(c.t)
		output, theirEnd = newPipe(c.t)
	}
	defer input.Close()
	cmd.Stdin, cmd.Stdout = input, theirEnd

	// On a pty, typing each key when it is asked for makes any echo land in one place.
	keyByKey := tr.onPTY || steer != nil
	if !keyByKey {
		keyboard.WriteString(tr.keys)
		keyboard.Close()
	}
	process := c.startCopy(cmd, output, theirEnd)
	reports := bufio.NewScanner(process)
	reports.Buffer(nil, copyOutputLimit)
	reports.Split(splitAtHarnessReport)

	run := copyRun{trial: tr}
	for !run.tookAllKeys() && reports.Scan() {
		run.addTurn(reports.Text())
		if keyByKey {
			keyboard.WriteString(run.nextKey(steer))
		}
	}
	if halt := process.stop(reports.Err()); !run.tookAllKeys() {
		run.halt = halt
	}
	keyboard.Close()
	unread, _ := io.ReadAll(input)
	run.readInput = len(unread) < len(tr.keys)
	return run
}

// nextKey returns the key that answers the latest turn, or "" after the last key.
func (run *copyRun) nextKey(steer pilot) string {
	n := len(run.turns) - 1
	if n >= len(run.keys) {
		return ""
	}
	if steer != nil {
		if letter, chosen := steer(run.turns[n].board); chosen {
			run.keys = run.keys[:n] + string([]byte{letter}) + run.keys[n+1:]
		}
	}
	return run.keys[n : n+1]
}

func splitAtHarnessReport(data []byte, _ bool) (advance int, token []byte, err error) {
	if before, _, found := bytes.Cut(data, []byte(harnessReportEnd)); found {
		return len(before) + len(harnessReportEnd), before, nil
	}
	return 0, nil, nil
}

// addTurn reads what the copy printed, and then the numbers that harness_report wrote.
func (run *copyRun) addTurn(text string) {
	printed, report, _ := strings.Cut(text, harnessReportStart)
	next := func() int {
		var word string
		word, report, _ = strings.Cut(report, " ")
		number, _ := strconv.Atoi(word)
		return number
	}
	nextBoard := func() (b board) {
		for i := range b {
			b[i] = next()
		}
		return b
	}
	turn := copyTurn{printed: printed}
	run.notGlibc = next() == 1
	run.arrCells = next()
	turn.exits = next() == 1
	turn.place = readPlace{caller: next(), stackDepth: next()}
	turn.draws = next()
	turn.drew = next() == 1
	turn.turnState = turnState{board: nextBoard(), score: next()}
	turn.boardAtDraw = nextBoard()
	run.turns = append(run.turns, turn)
}
