package main

import (
	"testing"
	"time"

	. "2048/internal/testkit"
)

func TestBenchSummary(t *testing.T) {
	results := []result{{score: 100, largest: 16, moves: 10}, {score: 300, largest: 64, moves: 30}}
	const want = "Games: 2\n" +
		"Mean score: 200 (standard error 100)\n" +
		"CPU a move: 10 us\n" +
		"Reached 16: 100%\n" +
		"Reached 64: 50%\n"
	WantEqual(t, "summary", benchSummary(results, 400*time.Microsecond), want)
}
