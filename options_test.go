//go:build linux

package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHelpAndManPageNameTheSameOptions(t *testing.T) {
	names := func(text string) []string {
		found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1)
		slices.Sort(found)
		return slices.Compact(found)
	}
	u, page := newUser(t), strings.ReplaceAll(readFile(t, "2048.6"), `\-`, "-")
	headings := strings.Join(regexp.MustCompile(`(?m)^\.TP\n.*`).FindAllString(page, -1), "\n")
	help := u.pipe("", "--help")
	if want := names(help.stdout); len(want) != len(optionSpecs()) || !slices.Equal(want, names(page)) || !slices.Equal(want, names(headings)) {
		t.Errorf("--help has %v, the man page %v", want, names(headings))
	}
	wantEqual(t, "-h", u.pipe("", "-h"), help)
}
