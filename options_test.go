// Tests of what the command line and the environment choose.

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

func environmentOf(settings string) environment {
	return func(name string) string {
		for _, setting := range strings.Fields(settings) {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestDisplayFromTheEnvironment(t *testing.T) {
	for settings, want := range map[string]display{
		"auto TERM=xterm-256color":                 {256, true, false},
		"auto TERM=xterm COLORTERM=truecolor":      {256, true, false},
		"auto TERM=linux NO_COLOR=":                {8, true, false},
		"auto TERM=screen-256color":                {256, false, true},
		"auto TERM=screen TMUX=/s":                 {256, true, true},
		"auto TERM=screen TMUX=/s STY=1.a":         {8, false, true},
		"auto TERM=xterm-256color STY=1.a":         {256, false, true},
		"auto TERM=tmux-256color":                  {256, true, true},
		"auto TERM=xterm-256color TMUX=/s":         {256, true, true},
		"auto TERM=xterm":                          {256, true, false},
		"auto TERM=tmux":                           {256, true, true},
		"auto TERM=putty":                          {256, true, false},
		"auto TERM=xterm-color":                    {8, true, false},
		"auto TERM=screen.linux":                   {8, false, true},
		"auto TERM=screen":                         {256, false, true},
		"auto TERM=screen STY=1.a":                 {8, false, true},
		"auto TERM=screen.xterm-256color STY=1.a":  {256, false, true},
		"auto TERM=xterm COLORS=0":                 {},
		"auto TERM=xterm COLORS=8":                 {8, true, false},
		"auto TERM=xterm COLORS=16":                {8, true, false},
		"auto TERM=xterm COLORS=88":                {8, true, false},
		"auto TERM=xterm COLORS=256":               {256, true, false},
		"auto TERM=xterm COLORS=/etc/DIR_COLORS":   {256, true, false},
		"auto TERM=xterm COLORS=8 COLORTERM=24bit": {8, true, false},
		"auto TERM=linux-m":                        {},
		"auto TERM=xterm-mono":                     {},
		"auto TERM=ansi":                           {8, false, false},
		"auto TERM=vt100":                          {},
		"auto":                                     {},
		"auto TERM=xterm-256color NO_COLOR=1":      {},
		"never TERM=xterm-256color":                {},
		"never TERM=screen":                        {0, false, true},
		"always TERM=xterm-256color NO_COLOR=1":    {256, true, false},
		"always TERM=vt100":                        {8, false, false},
	} {
		if got := chooseDisplay(strings.Fields(settings)[0], environmentOf(settings)); got != want {
			t.Errorf("%s: got %+v, want %+v", settings, got, want)
		}
	}
}

func TestColorsInVimsTerminal(t *testing.T) {
	for settings, want := range map[string]int{
		"TERM=xterm":                                 8,
		"TERM=xterm COLORTERM=truecolor":             8,
		"TERM=xterm COLORS=/etc/DIR_COLORS":          8,
		"TERM=xterm COLORS=/etc/DIR_COLORS.256color": 8,
		"TERM=xterm COLORS=0":                        0,
		"TERM=xterm COLORS=256":                      256,
		"TERM=xterm COLORS=16777216":                 256,
		"TERM=xterm-256color":                        256,
		"TERM=xterm-256color COLORS=/etc/DIR_COLORS": 256,
		"TERM=xterm-256color COLORS=16":              8,
		"TERM=xterm-kitty":                           256,
	} {
		got := chooseDisplay("auto", environmentOf("VIM_TERMINAL=900 "+settings))
		WantEqual(t, settings, got.colors, want)
	}
}

func TestLanguageFromTheLocale(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                       "en",
		"LANG=zh_CN.UTF-8":                       "zh",
		"LANG=zh_TW.utf8":                        "zh",
		"LANG=zh_CN.GBK":                         "en",
		"LANG=zh_CN":                             "en",
		"LANG=zh_CN.GBK LC_MESSAGES=zh_CN.UTF-8": "en",
		"LANG=zh_CN.UTF-8 LC_ALL=C":              "en",
		"LANG=zh_CN.UTF-8 LC_CTYPE=C":            "en",
		"LANG=en_US.UTF-8 LC_MESSAGES=zh_CN.UTF-8":    "zh",
		"LANG=zh_CN.UTF-8 LC_MESSAGES=en_US.UTF-8":    "en",
		"LANG=zh_CN.UTF-8 LANGUAGE=en_US:en":          "en",
		"LANG=zh_CN.UTF-8 LANGUAGE=fr":                "en",
		"LANG=en_US.UTF-8 LANGUAGE=fr:zh_CN:en":       "zh",
		"LANG=en_US.UTF-8 LC_MESSAGES=C LANGUAGE=zh":  "en",
		"LANG=zh_CN.UTF-8 TERM=screen.linux":          "en",
		"LANG=zh_CN.UTF-8 TERM=screen-bce.linux":      "en",
		"LANG=zh_CN.UTF-8 TERM=screen.xterm-256color": "zh",
		"LANG=zh_CN.UTF-8 TERM=linux":                 "en",
	} {
		WantEqual(t, settings, localeLanguage(environmentOf(settings)).code, want)
	}
}
