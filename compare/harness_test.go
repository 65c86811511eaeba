//go:build linux

// Tests of the harness's stand-ins, which have to take every call that the real functions
// take, and hide nothing that a player would see.

package main

import (
	"strings"
	"testing"

	. "2048/internal/testkit"
)

// atStubTop is an edit that puts lines before the stub's headers.
func atStubTop(lines string) stubEdit {
	return stubEdit{"#include <ctype.h>", lines + "\n#include <ctype.h>"}
}

func TestAStandInTakesWhatTheRealFunctionDoes(t *testing.T) {
	t.Parallel()
	for name, statements := range map[string]string{
		"a comma in an argument": "nanosleep(&(struct timespec){9, 1000000}, NULL);",
		"an argument that has an effect": `struct timespec waits[2] = {{9}}, *next = waits;
			nanosleep(next++, NULL); if (next == waits) abort();`,
		"a pointer to nanosleep": `int (*rest)(const struct timespec *, struct timespec *);
			rest = nanosleep; rest(&(struct timespec){9}, NULL);`,
		"asking for a shell":      "if (!system(NULL)) abort();",
		"declaring random":        "extern long random(void);",
		"random's long result":    "if (sizeof random() != sizeof(long)) abort();",
		"isatty of no descriptor": "if (isatty(-1)) abort();",
		"reading the settings": `mode.c_cc[VEOF] = 0;
			if (tcgetattr(1, &mode) || mode.c_cc[VEOF] != 4) abort();`,
		"checking that they were set": `mode.c_lflag = ECHO;
			if (tcgetattr(0, &mode) || mode.c_lflag & ECHO) abort();`,
	} {
		t.Run(name, func(t *testing.T) {
			edit := append(atStubStart(statements), atStubTop("#include <time.h>")...)
			compareStub(t, edit, withPTY).wantVerdicts("agree", "agree")
		})
	}
}

func TestClearTakesItsArguments(t *testing.T) {
	t.Parallel()
	Need(t, "clear")
	for command, screen := range map[string]string{"clear -x": "differ", "clear -T xterm": "agree"} {
		t.Run(command, func(t *testing.T) {
			edit := stubEdit{`system("clear")`, `system("` + command + `")`}
			r := compareStub(t, edit, withPTY, withFewMoves)
			r.wantVerdict("Screen", screen)
			keepsScrollback := strings.Contains(r.text, `  C:  \x1b[H\x1b[2J按`)
			WantEqual(t, "shows that the scrollback is kept", keepsScrollback, screen == "differ")
		})
	}
}

func TestACopyGetsTheDeclarationsThatItAsksFor(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ top, statements string }{
		"GNU's": {
			"#define _GNU_SOURCE\n#include <errno.h>",
			"if (!*program_invocation_short_name) abort();",
		},
		"X/Open's": {
			"#define _XOPEN_SOURCE 700\n#include <wchar.h>",
			"if (!&wcwidth) abort();",
		},
		"and no others": {"#include <fcntl.h>\nstatic int splice;", "splice++;"},
	} {
		t.Run(name, func(t *testing.T) {
			edit := append(atStubTop(c.top), atStubStart(c.statements)...)
			compareStub(t, edit).wantVerdicts("agree", "agree")
		})
	}
}
