package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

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

func TestBadOptionsGetOneLineThatNamesThem(t *testing.T) {
	const rest = ",0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"
	u := newUser(t)
	for args, named := range map[string]string{
		"--nope": "--nope", "stray": "stray", "-x": "-x", "--\x1b[2J\n": `--\x1b[2J\x0a`,
		"--seed": "--seed", "--seed=": "--seed", "--seed -1": "--seed", "--seed 4294967296": "--seed", "--seed 0x10": "--seed",
		"--seed 1 --seed 2": "--seed", "--save --trace": "--save", "--trace=yes": "--trace",
		"--rules chess": "chess", "--effort 0": "--effort", "--effort 10": "--effort", "--bench 0": "--bench",
		"--lang fr": "--lang", "--color blue": "--color", "--bench 2 --seed 4294967295": "--bench",
		"--board 2,2": "16 cells", "--board 2,2" + rest: "16 cells", "--board 0" + rest: "one tile",
		"--board 3" + rest: `"3"`, "--board 1" + rest: `"1"`, "--board 262144" + rest: "262144",
		"--compat --trace": "--trace", "--compat --rules sum": "--rules", "--scores --bench 1": "--bench",
		"--trace --save f": "--save", "--trace --color never": "--color", "--trace --effort 1": "--effort",
		"--replay f --seed 1": "--seed", "--replay f --trace --vi": "--vi", "--replay f --trace --scores": "--scores",
		"--save f --no-save": "--no-save", "--scores --seed 1": "--seed", "--bench 1 --diff": "--diff",
	} {
		got := u.pipe("", strings.Split(args, " ")...)
		if got.status != 2 || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, named) {
			t.Errorf("%q: %+v", args, got)
		}
	}
}

func TestOptionForms(t *testing.T) {
	o, err := parseOptions([]string{"--replay=a=b", "--trace", "--trace"}, environmentOf(""))
	if check(t, err); o.mode != modeReplayTrace || o.file != "a=b" {
		t.Errorf("got %+v", o)
	}
	o, err = parseOptions([]string{"--seed=4294967295", "--rules", "sum", "--board", "2, . 0 4 / ././././\t0 0 0 0\n0,0,0,131072"}, environmentOf(""))
	if check(t, err); o.setup != (setup{ruleSets[3], 1<<32 - 1, board{2, 0, 0, 4, 15: 131072}}) {
		t.Errorf("got %+v", o.setup)
	}
}

func TestDisplayFromTheEnvironment(t *testing.T) {
	for settings, want := range map[string]display{
		"auto TERM=xterm-256color":              {256, true},
		"auto TERM=xterm COLORTERM=truecolor":   {256, true},
		"auto TERM=linux NO_COLOR=":             {8, true},
		"auto TERM=screen-256color":             {256, false},
		"auto TERM=screen TMUX=/s":              {8, true},
		"auto TERM=vt100":                       {},
		"auto":                                  {},
		"auto TERM=xterm-256color NO_COLOR=1":   {},
		"never TERM=xterm-256color":             {},
		"always TERM=xterm-256color NO_COLOR=1": {256, true},
		"always TERM=vt100":                     {8, false},
	} {
		if got := detectDisplay(strings.Fields(settings)[0], environmentOf(settings)); got != want {
			t.Errorf("%s: %+v", settings, got)
		}
	}
}

func TestLanguageFromTheLocale(t *testing.T) {
	for settings, want := range map[string]*language{
		"": &english, "LANG=zh_CN.UTF-8": &chinese, "LANG=zh_TW.utf8": &chinese, "LANG=zh_CN.GBK": &english, "LANG=zh_CN": &english,
		"LANG=zh_CN.GBK LC_MESSAGES=zh_CN.UTF-8": &english, "LANG=zh_CN.UTF-8 LC_ALL=C": &english, "LANG=zh_CN.UTF-8 LC_CTYPE=C": &english,
		"LANG=en_US.UTF-8 LC_MESSAGES=zh_CN.UTF-8": &chinese, "LANG=zh_CN.UTF-8 LC_MESSAGES=en_US.UTF-8": &english,
	} {
		if localeLanguage(environmentOf(settings)) != want {
			t.Errorf("%q gives the wrong language", settings)
		}
	}
}

func TestHelpAndManPageNameTheSameOptions(t *testing.T) {
	names := func(text string) []string {
		found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1)
		slices.Sort(found)
		return slices.Compact(found)
	}
	u, page := newUser(t), strings.ReplaceAll(readFile(t, "2048.6"), `\-`, "-")
	headings := strings.Join(regexp.MustCompile(`(?m)^\.TP\n.*`).FindAllString(page, -1), "\n")
	help := u.pipe("", "--help")
	if want := names(help.stdout); len(want) != len(optionSpecs) || !slices.Equal(want, names(page)) || !slices.Equal(want, names(headings)) {
		t.Errorf("--help has %v, the man page %v", want, names(headings))
	}
	if help.status != 0 || u.pipe("", "-h") != help || u.pipe("", "--version") != (outcome{stdout: "2048 " + version + "\n"}) {
		t.Error("-h or --version is wrong")
	}
}
