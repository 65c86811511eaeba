//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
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

const (
	copySilenceLimit = 2 * time.Second
	copyOutputLimit  = 64 << 10 // bytes for one key
	copyHung         = "stopped answering"

	harnessReportStart = "\x1eharness("
	harnessReportEnd   = ")harness\x1e"
	harnessCannotProve = 77 // an exit status
)

// A runningCopy is the C program under its limits on time.
type runningCopy struct {
	cmd    *exec.Cmd
	output *os.File
	end    time.Time
}

// startCopy starts cmd, which writes to theirs, with output as the other end.
func (c *comparison) startCopy(cmd *exec.Cmd, output, theirs *os.File, env ...string) *runningCopy {
	cmd.Dir, cmd.Env = c.user.home, slices.Concat(c.user.env, env)
	// A session lets stop reach the copy's children. Pdeathsig covers a Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: cmd.Stdin == theirs, Pdeathsig: syscall.SIGKILL}
	check(c.t, cmd.Start())
	theirs.Close()
	return &runningCopy{cmd, output, time.Now().Add(patience)}
}

func (r *runningCopy) Read(buffer []byte) (int, error) {
	r.output.SetReadDeadline(time.Now().Add(min(copySilenceLimit, time.Until(r.end))))
	return r.output.Read(buffer)
}

// stop ends the program. Given the error of the last read, it says what became
// of a program that had more to answer.
func (r *runningCopy) stop(err error) string {
	syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL)
	r.cmd.Wait()
	r.output.Close()
	status := r.cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return copyHung + " (it prints without end)"
	case status.Exited():
		return "exited with status " + decimal(status.ExitStatus())
	case status.Signal() == syscall.SIGPROF:
		return copyHung + " (it is busy in a loop)"
	case status.Signal() != syscall.SIGKILL:
		return fmt.Sprintf("crashed with %s (%v)", unix.SignalName(status.Signal()), status.Signal())
	case time.Now().After(r.end):
		return copyHung + " (one run took over " + patience.String() + ")"
	}
	return copyHung + " (it is silent)"
}

func (c *comparison) newPipe() (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	check(c.t, err)
	return reader, writer
}

func (c *comparison) runCopy(tr trial) (run copyRun) {
	var input, output, theirs *os.File
	if tr.onPTY {
		p := openPTY(c.t, 80, 24)
		input, output, theirs = p.slave, p.master, p.slave
	} else {
		input = c.pipeHolding(tr.keys)
		defer input.Close()
		output, theirs = c.newPipe()
	}
	cmd := exec.Command(c.program)
	cmd.Stdin, cmd.Stdout = input, theirs
	running := c.startCopy(cmd, output, theirs, "HARNESS_REPORT=1", "SEED="+decimal(tr.seed))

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
	reader, writer := c.newPipe()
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
