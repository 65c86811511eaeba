//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// Each step is a time in milliseconds and an event: the caller asks, or wants to
// ask but gets no query; an answer comes; a frame is free to go, or is held.
func TestPacingRule(t *testing.T) {
	const start = "-300 ask, 0 answer, 0 ask, 300 answer, "
	for _, c := range []struct {
		name, steps string
		blind, slow bool
	}{
		{"frames do not wait for the first answer", "0 ask, 0 free, 0 quiet, 9000 free, 9000 quiet", true, false},
		{"a first answer counts however late", "0 ask, 9000 free, 9000 answer, 9000 ask", false, false},
		{"four frames may be unanswered", start + "300 ask, 310 ask, 320 ask, 330 free, 330 ask, 340 held, 600 answer, 600 free", false, false},
		{"50 ms over is not late", start + "300 ask, 650 free, 650 answer", false, false},
		{"an overdue answer holds frames", start + "300 ask, 651 held", false, false},
		{"one frame at a time while late", start + "300 ask, 651 answer, 651 free, 651 ask, 652 held", false, true},
		{"four again when prompt", start + "300 ask, 700 answer, 700 ask, 1000 answer, 1000 ask, 1001 free", false, true},
		{"the quickest answer is the measure", start + "300 ask, 400 answer, 400 ask, 700 answer", false, true},
		{"a first answer can turn out to have been late", "0 ask, 300 answer, 300 ask, 301 held, 549 answer", false, true},
		{"given up after 3 s", start + "300 ask, 3299 held, 3300 free, 3300 ask, 3400 free, 3400 quiet, 6300 free, 6300 ask", true, false},
		{"back after a stall", start + "300 ask, 3300 free, 3300 ask, 3301 answer, 3302 answer, 3302 ask, 3600 answer, 3600 ask, 3601 free", false, true},
		{"back after lost answers", start + "300 ask, 3300 free, 3300 ask, 3600 answer, 3600 ask, 3601 free", false, false},
		{"a stray answer is ignored", "0 answer, 0 ask, 0 quiet", true, false},
	} {
		p := pacer{on: true}
		for step := range strings.SplitSeq(c.steps, ", ") {
			var milliseconds int64
			var event string
			fmt.Sscan(step, &milliseconds, &event)
			switch now := time.UnixMilli(milliseconds); event {
			case "ask", "quiet":
				wantEqual(t, c.name+": a query at "+step, p.query(now) == statusQuery, event == "ask")
			case "free", "held":
				wantEqual(t, c.name+": a hold at "+step, p.hold(now) > 0, event == "held")
			default:
				p.answered(now)
			}
		}
		wantEqual(t, c.name+": blind and slow", [2]bool{p.blind(), p.slow}, [2]bool{c.blind, c.slow})
	}
}
