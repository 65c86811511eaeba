package main

import (
	"math"
	"time"
)

func benchSummary(results []result, cpu time.Duration) string {
	if len(results) == 0 {
		return "No game finished.\n"
	}
	var moves float64
	for _, r := range results {
		moves += float64(r.moves)
	}
	microsecondsAMove := float64(cpu.Microseconds()) / max(moves, 1)
	return "Games: " + decimal(len(results)) + "\n" +
		"Mean score: " + meanScore(results) + "\n" +
		"CPU a move: " + rounded(microsecondsAMove) + " us\n" +
		tilesReached(results)
}

func rounded(x float64) string { return decimal(int(math.Round(x))) }

// meanScore comes with its standard error, if there are games enough to have one.
func meanScore(results []result) string {
	var sum, sumOfSquares float64
	for _, r := range results {
		score := float64(r.score)
		sum += score
		sumOfSquares += score * score
	}
	games := float64(len(results))
	mean := sum / games
	if games == 1 {
		return rounded(mean)
	}
	variance := max(0, sumOfSquares/games-mean*mean)
	standardError := math.Sqrt(variance / (games - 1))
	return rounded(mean) + " (standard error " + rounded(standardError) + ")"
}

// tilesReached has a line for each tile that was some game's largest. It gives
// the share of the games that got at least so far.
func tilesReached(results []result) string {
	var gamesByRank [32]int // of their largest tile
	for _, r := range results {
		gamesByRank[rank(r.largest)]++
	}
	text := ""
	atLeast := len(results)
	for tileRank, games := range gamesByRank {
		if games > 0 {
			percent := 100 * float64(atLeast) / float64(len(results))
			text += "Reached " + decimal(1<<tileRank) + ": " + rounded(percent) + "%\n"
		}
		atLeast -= games
	}
	return text
}
