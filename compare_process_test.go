//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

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
