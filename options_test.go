//go:build linux

package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

// optionsIn lists the options that a text names, each once.
func optionsIn(text string) string {
	found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1)
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func TestHelpAndManPageNameTheSameOptions(t *testing.T) {
	u, page := newUser(t), strings.ReplaceAll(ReadFile(t, "2048.6"), `\-`, "-")
	headings := strings.Join(regexp.MustCompile(`(?m)^\.TP\n.*`).FindAllString(page, -1), "\n")
	help := u.pipe("", "--help")
	want := optionsIn(help.stdout)
	WantEqual(t, "how many --help names", len(strings.Fields(want)), len(optionSpecs()))
	WantEqual(t, "those in the man page", optionsIn(page), want)
	WantEqual(t, "those in its headings", optionsIn(headings), want)
	WantEqual(t, "-h", u.pipe("", "-h"), help)
}

func TestTheSeedOfCompatIsTheClock(t *testing.T) {
	before := time.Now().Unix()
	o, err := parseOptions([]string{"--compat"})
	Check(t, err)
	if seed := int64(o.setup.seed); seed < before || seed > time.Now().Unix() {
		t.Errorf("got the seed %d, want the time, %d", seed, before)
	}
}
