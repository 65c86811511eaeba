package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

// printedBy runs the program in this process, and wants it to succeed.
func printedBy(t *testing.T, args ...string) (out, aside string) {
	dir := t.TempDir()
	for fd, name := range map[int]string{stdout: "/out", stderr: "/aside"} {
		file, err := os.Create(dir + name)
		Check(t, err)
		defer file.Close()
		defer redirect(t, fd, file)()
	}
	err := run(args, environmentOf(""))
	t.Cleanup(func() { Check(t, err) }) // by when the test has its own output back
	return ReadFile(t, dir+"/out"), ReadFile(t, dir+"/aside")
}

// optionsIn lists the options that a text names, each once.
func optionsIn(text string) string {
	found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1)
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func TestHelpAndManPageNameTheSameOptions(t *testing.T) {
	page := strings.ReplaceAll(ReadFile(t, "2048.6"), `\-`, "-")
	headings := strings.Join(regexp.MustCompile(`(?m)^\.TP\n.*`).FindAllString(page, -1), "\n")
	help, aside := printedBy(t, "--help")
	want := optionsIn(help)
	WantEqual(t, "how many --help names", len(strings.Fields(want)), len(optionSpecs()))
	WantEqual(t, "those in the man page", optionsIn(page), want)
	WantEqual(t, "those in its headings", optionsIn(headings), want)
	short, shortAside := printedBy(t, "-h")
	WantEqual(t, "-h", short, help)
	WantEqual(t, "standard error", aside+shortAside, "")
}

func TestTheSeedOfCompatIsTheClock(t *testing.T) {
	before := time.Now().Unix()
	o, err := parseOptions([]string{"--compat"})
	Check(t, err)
	if seed := int64(o.setup.seed); seed < before || seed > time.Now().Unix() {
		t.Errorf("got the seed %d, want the time, %d", seed, before)
	}
}
