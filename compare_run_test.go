//go:build linux

package main

import (
	"bufio"
	"bytes"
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
}

// A turnState is what the rules are judged by.
type turnState struct {
	board board
	score int
}

// A comparedTurn is a program as it asks for a key. Turn n comes after n keys.
type comparedTurn struct {
	turnState
	printed string // since the turn before
	prompt  string // on the Go side, the question that the next key answers
}

// A copyRun is what the C program made of a trial.
type copyRun struct {
	turns     []comparedTurn
	halt      string // why there are too few turns, if there are
	tookKeys  bool
	ownRandom bool
}

func (c *comparison) runCopy(tr trial) (run copyRun) {
	var input, output, theirs *os.File
	if tr.onPTY {
		p := openPTY(c.t, 80, 24)
		input, output, theirs = p.slave, p.master, p.slave
	} else {
		input = c.pipeHolding(tr.keys)
		defer input.Close()
		output, theirs = newPipe(c.t)
	}
	cmd := exec.Command(c.program)
	cmd.Stdin, cmd.Stdout = input, theirs
	cmd.Env = []string{"HARNESS_REPORT=1", "SEED=" + decimal(tr.seed)}
	running := c.startCopy(cmd, output, theirs)

	reports := bufio.NewScanner(running)
	reports.Buffer(make([]byte, copyOutputLimit), copyOutputLimit)
	reports.Split(splitAtHarnessReport)
	for len(run.turns) <= len(tr.keys) && reports.Scan() {
		run.addTurn(reports.Text())
		// Typing each key when it is asked for makes any echo land in one place.
		if next := len(run.turns) - 1; tr.onPTY && next < len(tr.keys) {
			output.Write([]byte{tr.keys[next]})
		}
	}
	halt := running.stop(reports.Err())
	if len(run.turns) <= len(tr.keys) {
		run.halt = halt
	}
	unread, _ := io.ReadAll(input)
	run.tookKeys = len(unread) < len(tr.keys)
	return run
}

// pipeHolding returns a pipe that gives the keys and then ends.
func (c *comparison) pipeHolding(keys string) *os.File {
	reader, writer := newPipe(c.t)
	defer writer.Close()
	_, err := writer.WriteString(keys)
	check(c.t, err)
	return reader
}

func splitAtHarnessReport(data []byte, _ bool) (advance int, token []byte, err error) {
	if before, _, found := bytes.Cut(data, []byte(harnessReportEnd)); found {
		return len(before) + len(harnessReportEnd), before, nil
	}
	return 0, nil, nil
}

func (run *copyRun) addTurn(text string) {
	printed, report, _ := strings.Cut(text, harnessReportStart)
	var numbers [1 + cells + 1]int
	for i, word := range strings.SplitN(report, " ", len(numbers)) {
		numbers[i], _ = strconv.Atoi(word)
	}
	run.ownRandom = numbers[0] == 1
	run.turns = append(run.turns, comparedTurn{turnState: turnState{board(numbers[1:]), numbers[1+cells]}, printed: printed})
}

const (
	copyOutputLimit = 64 << 10 // bytes for one key

	harnessReportStart = "\x1eharness("
	harnessReportEnd   = ")harness\x1e"
	harnessCannotProve = 77 // an exit status
)
