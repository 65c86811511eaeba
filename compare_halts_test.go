//go:build linux

// Tests of the comparison on copies that hang, crash or exit.

package main

import (
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestCompareACopyThatLoopsForEver(t *testing.T) {
	const timedOut = 124
	r := compareStub(t, stubEdit{"\tchanged = 0;", ""}).wantVerdicts("differ", "differ")
	r.wantOnce("stopped answering (it is busy in a loop) on seed ", "a new tile too many")
	outcomes := r.finding(copyHung).run()
	WantEqual(t, "the C command's status", outcomes[len(outcomes)-1].status, timedOut)
}

func TestCompareACopyThatCrashes(t *testing.T) {
	r := compareStub(t, atStubMerge("if (total > 200) raise(SIGSEGV);"))
	r.wantVerdicts("differ", "differ").wantParts("not compared", winPart, gameOverPart)
	r.wantOnce("crashed with SIGSEGV (segmentation fault) on seed ")
	outcomes := r.finding("crashed").run()
	ours, theirs := outcomes[0], outcomes[1]
	lastFrame := strings.LastIndex(ours.stdout, compatClear)
	WantEqual(t, "the C command's status", theirs.status, 128+int(syscall.SIGSEGV))
	WantEqual(t, "the C command's output", theirs.stdout, ours.stdout[:lastFrame])
}

func TestCompareACopyThatCrashesOnOneKey(t *testing.T) {
	// Play leaves this byte out, as a terminal keeps it for itself.
	edit := append(withStubKey("case 3: abort();"), "rand() % 16", "lrand48() % 16")
	r := compareStub(t, edit, withEveryByte, withEdgeSeeds).wantVerdicts("differ", "differ")
	r.wantParts("not compared", keysPart, newTilesPart)
	WantText(t, r.finding("crashed with SIGABRT").text, `printf '\003' | SEED=1 BOARD=`)
}

func TestCompareACopyThatCrashesOnEveryMove(t *testing.T) {
	r := compareStub(t, stubEdit{"if (changed) drop_tile();", "abort();"})
	r.wantVerdicts("differ", "differ") // but the proof has still judged the moves
	r.wantParts("not compared", keysPart, pointsPart, newTilesPart, winPart, gameOverPart)
}

func TestCompareACopyThatCrashesAtOnce(t *testing.T) {
	r := compareStub(t, stubEdit{"srand(42);", "abort();"}).wantVerdicts("differ", "differ")
	r.wantParts("not compared", ruleParts...).wantOnce("SIGABRT (aborted) on seed 2, before the")
}

func TestCompareACopyThatHaltsInOtherWays(t *testing.T) {
	t.Parallel()
	for statement, want := range map[string]string{
		`for (;;) puts("again");`: "stopped answering (it prints without end)",
		"{ fork(); pause(); }":    "stopped answering (it is silent)",
		"exit(3);":                "exited with status 3",
	} {
		t.Run(want, func(t *testing.T) {
			edit := stubEdit{"changed = 0;", "changed = 0; if (total > 900) " + statement}
			r := compareStub(t, edit, withNoSearch).wantVerdicts("differ", "differ")
			r.wantOnce("The C program " + want + " on seed 2, after key ")
		})
	}
}
