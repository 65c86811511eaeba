//go:build linux

// Starting and stopping the C program, under limits on its time.

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

const (
	copySilenceLimit = 2 * time.Second
	copyHung         = "stopped answering"
)

// A copyProcess is the running C program. Reading it gives its output.
type copyProcess struct {
	cmd      *exec.Cmd
	output   *os.File
	deadline time.Time
}

// startCopy starts cmd, which writes to theirEnd. The other end of that is output.
func (c *comparison) startCopy(cmd *exec.Cmd, output, theirEnd *os.File) *copyProcess {
	cmd.Dir = c.user.home
	cmd.Env = slices.Concat(c.user.env, cmd.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:    true,                  // so that stop reaches the copy's children
		Setctty:   cmd.Stdin == theirEnd, // only a pty is both input and output
		Pdeathsig: syscall.SIGKILL,       // in case the comparison is interrupted
	}
	Check(c.t, cmd.Start())
	theirEnd.Close()
	return &copyProcess{cmd, output, time.Now().Add(Patience)}
}

func (p *copyProcess) Read(buffer []byte) (int, error) {
	wait := min(copySilenceLimit, time.Until(p.deadline))
	p.output.SetReadDeadline(time.Now().Add(wait))
	return p.output.Read(buffer)
}

// stop ends the program. Given the error of the last read, it says what became
// of a program that had more to answer.
func (p *copyProcess) stop(readError error) (halt string) {
	syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	p.cmd.Wait()
	p.output.Close()
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch signal := status.Signal(); {
	case errors.Is(readError, bufio.ErrTooLong):
		return copyHung + " (it prints without end)"
	case status.Exited():
		return "exited with status " + decimal(status.ExitStatus())
	case signal == syscall.SIGPROF:
		return copyHung + " (it is busy in a loop)"
	case signal != syscall.SIGKILL:
		return fmt.Sprintf("crashed with %s (%v)", unix.SignalName(signal), signal)
	case time.Now().After(p.deadline):
		return copyHung + " (one run took over " + Patience.String() + ")"
	}
	return copyHung + " (it is silent)"
}

func newPipe(t testing.TB) (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	Check(t, err)
	return reader, writer
}
