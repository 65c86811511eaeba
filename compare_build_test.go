//go:build linux

// Building a copy of the C program inside the harness.

package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

const harnessPath = "testdata/original/harness.c"

// A harnessFeature uses some of the copy's names, which a copy may have changed.
// Its value is the compiler flag that turns it on.
type harnessFeature string

const (
	readsState  harnessFeature = "-DHAS_STATE" // arr and total
	callsMoves  harnessFeature = "-DHAS_MOVES" // move_up_pre and its three siblings
	callsIsDead harnessFeature = "-DHAS_DEAD"  // is_dead
)

var harnessFeatures = []harnessFeature{readsState, callsMoves, callsIsDead}

func (c *comparison) has(feature harnessFeature) bool {
	return slices.Contains(c.features, feature)
}

func cCompiler() []string {
	if words := strings.Fields(os.Getenv("CC")); len(words) > 0 {
		return words
	}
	return []string{"cc"}
}

// runCompiler returns an error that holds the compiler's first complaints.
func runCompiler(program string, args ...string) error {
	const mostLines, mostColumns = 12, 200
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	words := slices.Concat(cCompiler(), []string{"-w", "-o", program}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	complaints := ""
	for _, line := range firstLines(string(out), mostLines) {
		line = printable(strings.ReplaceAll(line, "\t", " "))
		complaints += "\n  " + cutToWidth(line, mostColumns)
	}
	return fmt.Errorf("%w%s", err, complaints)
}

// compileC builds an optimized C program without the harness, and returns its path.
func compileC(t testing.TB, args ...string) string {
	program := filepath.Join(t.TempDir(), "original")
	Check(t, runCompiler(program, append([]string{"-O2"}, args...)...))
	return program
}

// pasteDamage undoes what pasting from a web page does to source code.
var pasteDamage = strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\ufeff", "")

// compileCopy builds the copy with each feature of the harness that compiles with it.
// It does not optimize, as that can remove the very fault that is being hunted.
func (c *comparison) compileCopy(source string, text []byte) error {
	nameInErrors := "#line 1 " + strconv.Quote(source) + "\n"
	cleaned := c.user.home + "/copy.c"
	WriteFile(c.t, cleaned, nameInErrors+pasteDamage.Replace(string(text)))
	includeCopy := "-DSOURCE=" + strconv.Quote(cleaned)
	args := []string{"-g", includeCopy, "-iquote", filepath.Dir(source), harnessPath}

	// The checksum keeps one report's commands working after the next report.
	c.program = fmt.Sprintf("%s/c-%08x", c.user.home, crc32.ChecksumIEEE(text))

	// Most copies take every feature, and then one run of the compiler is enough.
	withAll := slices.Clone(args)
	for _, feature := range harnessFeatures {
		withAll = append(withAll, string(feature))
	}
	if runCompiler(c.program, withAll...) == nil {
		c.features = harnessFeatures
		return nil
	}
	if err := runCompiler(c.program, args...); err != nil {
		return err
	}
	for _, feature := range harnessFeatures {
		withFeature := append(args, string(feature))
		attempt := c.program + ".next"
		if runCompiler(attempt, withFeature...) == nil {
			Check(c.t, os.Rename(attempt, c.program))
			args = withFeature
			c.features = append(c.features, feature)
		}
	}
	return nil
}

// build reads and builds the copy. If it cannot, it says why and returns false.
func (c *comparison) build(source string) bool {
	text, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		c.say("The source is missing: there is no file %s.", printable(source))
		return false
	}
	if err != nil {
		c.say("The source cannot be read: %s.", printable(err.Error()))
		return false
	}
	c.say("Building %s with %s.", printable(source), printable(strings.Join(cCompiler(), " ")))
	if err := c.compileCopy(source, text); err != nil {
		c.say("The copy does not compile: %v", err)
		return false
	}
	return true
}
