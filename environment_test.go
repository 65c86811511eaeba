package main

import (
	"strings"
	"testing"

	. "2048/internal/testkit"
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

func TestDisplayFromTheEnvironment(t *testing.T) {
	for settings, want := range map[string]display{
		"auto TERM=xterm-256color":                {256, true},
		"auto TERM=xterm COLORTERM=truecolor":     {256, true},
		"auto TERM=linux NO_COLOR=":               {8, true},
		"auto TERM=screen-256color":               {256, false},
		"auto TERM=screen TMUX=/s":                {256, true},
		"auto TERM=screen TMUX=/s STY=1.a":        {8, false},
		"auto TERM=xterm-256color STY=1.a":        {256, false},
		"auto TERM=tmux-256color":                 {256, true},
		"auto TERM=xterm":                         {256, true},
		"auto TERM=tmux":                          {256, true},
		"auto TERM=putty":                         {256, true},
		"auto TERM=xterm-color":                   {8, true},
		"auto TERM=screen.linux":                  {8, false},
		"auto TERM=screen":                        {256, false},
		"auto TERM=screen STY=1.a":                {8, false},
		"auto TERM=screen.xterm-256color STY=1.a": {256, false},
		"auto TERM=linux-m":                       {},
		"auto TERM=xterm-mono":                    {},
		"auto TERM=ansi":                          {8, false},
		"auto TERM=vt100":                         {},
		"auto":                                    {},
		"auto TERM=xterm-256color NO_COLOR=1":     {},
		"never TERM=xterm-256color":               {},
		"always TERM=xterm-256color NO_COLOR=1":   {256, true},
		"always TERM=vt100":                       {8, false},
	} {
		if got := chooseDisplay(strings.Fields(settings)[0], environmentOf(settings)); got != want {
			t.Errorf("%s: got %+v, want %+v", settings, got, want)
		}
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
