package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

// runPacer takes steps, each a time in milliseconds and an event:
//
//	ask N       a frame goes out, and gets query N, or none if N is 0
//	answer N    the answer to query N comes
//	free, held  a frame could go, or would have to wait
//	full, diff  the kind that it would be
//	leave N     a game that left would wait until the time N
//	suspend     the shell has had the terminal
func runPacer(t *testing.T, p pacer, steps string) {
	for step := range strings.SplitSeq(steps, ", ") {
		var milliseconds int64
		var event string
		var n int
		fmt.Sscan(step, &milliseconds, &event, &n)
		now := time.UnixMilli(milliseconds)
		switch event {
		case "ask":
			want := ""
			if n > 0 {
				want = fmt.Sprintf("\x1b[2;%dH\x1b[6n", n)
			}
			WantEqual(t, step, string(p.appendQuery(nil, now)), want)
		case "answer":
			p.answered(n, now)
		case "free", "held":
			WantEqual(t, step, p.hold(now) > 0, event == "held")
		case "full", "diff":
			WantEqual(t, step, p.wantsDiff(now), event == "diff")
		case "leave":
			WantEqual(t, step, p.deadline().UnixMilli(), int64(n))
		case "suspend":
			p.forget()
		default:
			t.Fatalf("no such event: %s", step)
		}
	}
}

func TestPacingRule(t *testing.T) {
	const start = "-300 ask 1, 0 answer 1, 0 ask 2, 300 answer 2, " // a round trip of 300 ms
	for _, c := range []struct{ name, steps string }{
		{"frames do not wait for the first answer", "0 ask 1, 0 free, 0 diff, 0 ask 0, 1999 free, 1999 ask 0"},
		{"a first answer counts however late", "0 ask 1, 9000 answer 1, 9000 ask 2, 9001 held"},
		{"a first answer may be lost", "0 ask 1, 2000 ask 2, 5999 ask 0, 6000 ask 3, 6300 answer 3, 6300 full"},
		{"a first answer can turn out to have been late", "0 ask 1, 300 answer 1, 300 ask 2, 301 held, 549 answer 2, 549 diff"},
		{"a stray answer is ignored", "0 answer 1, 0 ask 1, 1 answer 2, 1 ask 0"},
		{"four frames may be unanswered", start + "300 ask 3, 310 ask 4, 320 ask 5, 330 free, 330 full, 330 ask 6, 340 held, 600 answer 3, 600 free"},
		{"two, on a short round trip", "0 ask 1, 9 answer 1, 9 ask 2, 18 answer 2, 18 ask 3, 18 free, 18 ask 4, 18 held"},
		{"50 ms over is not late", start + "300 ask 3, 650 free, 650 answer 3, 650 full"},
		{"an overdue answer holds frames", start + "300 ask 3, 651 held"},
		{"one diff at a time while late", start + "300 ask 3, 651 answer 3, 651 free, 651 diff, 651 ask 4, 652 held"},
		{"four diffs when prompt again", start + "300 ask 3, 700 answer 3, 700 ask 4, 1000 answer 4, 1000 ask 5, 1001 free, 1001 diff"},
		{"the quickest answer is the measure", start + "300 ask 3, 400 answer 3, 400 ask 4, 700 answer 4, 700 ask 5, 701 held"},
		{"probes are diffs, ever further apart", start + "300 ask 3, 2299 held, 2300 free, 2300 diff, 2300 ask 4, 6299 held, 6300 free, 6300 ask 5, 14299 held, 14300 free"},
		{"a stalled link drains before more is sent", start + "300 ask 3, 2300 ask 4, 6000 answer 3, 9999 held, 9999 answer 4, 9999 free"},
		{"an answer settles the earlier ones", start + "300 ask 3, 2300 ask 4, 2600 answer 4, 2600 free, 2600 full"},
		{"probes start again at 2 s", start + "300 ask 3, 2300 ask 4, 2600 answer 4, 2600 ask 5, 4599 held, 4600 free"},
		{"leaving waits 1 s from the first query", "0 ask 1, 0 leave 1000, 2000 ask 2, 2000 suspend, 2000 ask 0, 2000 leave 1000"},
		{"leaving waits 3 s for each later answer", start + "300 ask 3, 310 ask 4, 310 leave 3310, 3000 answer 3, 3000 leave 6000"},
		{"answers that the shell got hold nothing up", start + "300 ask 3, 700 held, 700 suspend, 700 free, 700 ask 4, 701 answer 3, 1100 held"},
	} {
		t.Run(c.name, func(t *testing.T) { runPacer(t, pacer{blind: true, columns: 80}, c.steps) })
	}
}

// The numbers come round again within a stall of some hours.
func TestAStallThatUsesUpTheNumbersStillDrains(t *testing.T) {
	p := pacer{blind: true, columns: 80}
	now := time.UnixMilli(0)
	p.appendQuery(nil, now)
	p.answered(1, now)
	var numbers []int
	for range queryNumbers + 4 {
		now = now.Add(p.hold(now))
		p.appendQuery(nil, now)
		numbers = append(numbers, p.lastNumber)
	}
	for i, number := range numbers {
		WantEqual(t, fmt.Sprint("held after ", i, " answers"), p.hold(now) > 0, true)
		p.answered(number, now)
	}
	WantEqual(t, "held after the last answer", p.hold(now), 0)
}

func TestQueryNumbersStayWithinTheWindow(t *testing.T) {
	for columns, highest := range map[int]int{80: 16, 16: 16, 15: 15, 1: 1} {
		var steps []string
		for i := range 40 {
			number := i%highest + 1
			steps = append(steps, fmt.Sprintf("0 ask %d, 0 answer %d, 0 free", number, number))
		}
		runPacer(t, pacer{blind: true, columns: columns}, strings.Join(steps, ", "))
	}
}
