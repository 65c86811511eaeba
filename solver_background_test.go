package main

import (
	"fmt"
	"testing"

	. "2048/internal/testkit"
)

func TestForgetCutsASearchShort(t *testing.T) {
	// At this effort the search would otherwise outlast the test.
	a := adviser{effort: maxEffort + 4, wake: func() {}}
	a.consider(newGame(setup{rules: standard, start: board{2, 0, 0, 0, 4}}))
	WantEqual(t, "advice during the search", a.advice(), keyNone)
	a.forget()
	WantEqual(t, "advice after forget", a.advice(), keyNone)
	WantEqual(t, "the search was cut off", a.solver.limit < 0, true)
}

func TestAdviceHeedsTheOddsOfAFour(t *testing.T) {
	const effort = 1
	s, g := newSolver(testTables(), effort), newGame(setup{rules: ruleSets[2], seed: 1})
	a := adviser{effort: effort, blocking: true, wake: func() {}}
	mattered := false
	for range 100 {
		want, _ := s.bestMove(g.board, 50)
		withoutFours, _ := s.bestMove(g.board, 0)
		mattered = mattered || want != withoutFours
		a.consider(g)
		WantEqual(t, fmt.Sprint("the advice on ", g.board), a.advice(), want.key())
		a.forget()
		g.move(want)
	}
	WantEqual(t, "the odds changed some move", mattered, true)
}
