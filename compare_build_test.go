//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A copyPart is something that the harness needs by name. Its value is the
// compiler flag that makes the harness use it.
type copyPart string

const (
	copyState copyPart = "-DHAS_STATE"
	copyMoves copyPart = "-DHAS_MOVES"
	copyDead  copyPart = "-DHAS_DEAD"
)

func cCompiler() []string { return strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc")) }

// runCompiler returns an error that holds the compiler's first complaints.
func runCompiler(program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	words := slices.Concat(cCompiler(), []string{"-w", "-o", program}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	complaints := ""
	for _, line := range firstLines(string(out), 12) {
		complaints += "\n  " + cutToWidth(printable(strings.ReplaceAll(line, "\t", " ")), 200)
	}
	return fmt.Errorf("%w%s", err, complaints)
}

func compileC(t testing.TB, args ...string) string {
	program := filepath.Join(t.TempDir(), "original")
	check(t, runCompiler(program, append([]string{"-O2"}, args...)...))
	return program
}

// buildCopy builds the copy with as many parts of the harness as it can take.
// It does not optimize, as that can remove the very fault that is being hunted.
func (c *comparison) buildCopy(source string) error {
	pasted, err := os.ReadFile(source)
	if err != nil {
		return errors.New(printable(err.Error()))
	}
	text := strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\ufeff", "").Replace(string(pasted))
	cleaned := writeFile(c.t, c.user.home+"/copy.c", "#line 1 "+strconv.Quote(source)+"\n"+text)
	args := []string{"-g", "-DSOURCE=" + strconv.Quote(cleaned), "-iquote", filepath.Dir(source), "testdata/original/harness.c"}

	// The checksum keeps one report's commands working after the next report.
	c.program = fmt.Sprintf("%s/c-%08x", c.user.home, crc32.ChecksumIEEE(pasted))
	if err := runCompiler(c.program, args...); err != nil {
		return err
	}
	for _, part := range []copyPart{copyState, copyMoves, copyDead} {
		more := append(args, string(part))
		if err := runCompiler(c.program+".next", more...); err == nil {
			check(c.t, os.Rename(c.program+".next", c.program))
			args, c.has[part] = more, true
		}
	}
	return nil
}
