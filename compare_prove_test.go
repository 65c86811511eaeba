//go:build linux

// The proof: calling the copy's own functions on boards that play may never reach.

package main

import (
	"math/rand/v2"
)

// A lineMove is a move as one row or column sees it.
type lineMove struct {
	toward   direction
	position uint8
	ranks    [side]uint8
}

func lineMoveOn(b *board, d direction, position int) lineMove {
	m := lineMove{toward: d, position: uint8(position)}
	for i, cell := range lines[d][position] {
		m.ranks[i] = uint8(rank(b[cell]))
	}
	return m
}

func (c *comparison) noteProved(q proofQuestion, kind findingKind, what, detail string) {
	before := turnState{board: q.board()}
	c.found.add(&finding{kind: kind, what: what, when: q.when(), detail: detail, before: before})
}

// everyLine puts each line of tiles up to topRank in one place on an empty board.
func everyLine(d direction, position, topRank int) []proofQuestion {
	questions := []proofQuestion{{letter: moveLetters[d]}}
	for _, cell := range lines[d][position] {
		for _, q := range questions {
			for r := 1; r <= topRank; r++ {
				q.ranks[cell] = uint8(r)
				questions = append(questions, q)
			}
		}
	}
	return questions
}

// A wrongAnswer is a move of the proof that the copy got wrong.
type wrongAnswer struct {
	question             proofQuestion
	before, theirs, ours turnState
}

func (c *comparison) proveMoves() {
	if !c.has(callsMoves) {
		c.say("The proof of the moves is skipped: it needs move_up_pre and its three siblings.")
		return
	}
	c.say("Proving the moves, on every line of tiles up to %d.", tileOfRank(c.topRank))
	asked, finished := 0, false
	wrong := map[findingKind]int{}
	simplest := map[findingKind]wrongAnswer{}
	for line := range int(directions) * side {
		d, position := direction(line/side), line%side
		judgeAnswer := func(q proofQuestion, theirs turnState) {
			asked++
			before := turnState{board: q.board()}
			ours := afterMove(before, keyMeaning(d))
			if theirs == ours {
				return
			}
			kind := wrongMove
			if theirs.board == ours.board {
				kind = wrongPoints
			}
			c.wrongLines[lineMoveOn(&before.board, d, position)] = kind
			wrong[kind]++
			if old, ok := simplest[kind]; !ok || before.board.sum() < old.before.board.sum() {
				simplest[kind] = wrongAnswer{q, before, theirs, ours}
			}
		}
		if finished = c.askCopy(everyLine(d, position, c.topRank), judgeAnswer); !finished {
			break
		}
	}
	if finished {
		c.markCompared(movesPart)
	}
	what := map[findingKind]string{wrongMove: moveDiffers, wrongPoints: pointsDiffer}
	for kind, w := range simplest {
		c.noteProved(w.question, kind, what[kind], turnDetail(w.before, w.theirs, w.ours))
	}
	c.say("  %d of %d moves differ.", wrong[wrongMove], asked)
	if wrong[wrongPoints] > 0 {
		c.say("  %d other moves give other points.", wrong[wrongPoints])
	}
}

// randomDeadBoard returns the ranks of a full board with no equal neighbours.
func randomDeadBoard(random *rand.Rand, topRank int) (ranks [cells]uint8) {
	for i := range ranks {
		for fits := false; !fits; {
			ranks[i] = uint8(1 + random.IntN(topRank))
			sameAsLeft := i%side > 0 && ranks[i] == ranks[i-1]
			sameAsAbove := i >= side && ranks[i] == ranks[i-side]
			fits = !sameAsLeft && !sameAsAbove
		}
	}
	return ranks
}

// nearlyDeadBoards is dead boards, each followed by every way to give it one
// gap or one pair of equal neighbours.
func nearlyDeadBoards(topRank int) (questions []proofQuestion) {
	random := rand.New(rand.NewPCG(0, 0))
	for range 2000 {
		dead := proofQuestion{askGameOver, randomDeadBoard(random, topRank)}
		questions = append(questions, dead)
		addWith := func(cell int, r uint8) {
			q := dead
			q.ranks[cell] = r
			questions = append(questions, q)
		}
		for i := range cells {
			addWith(i, 0)
			if i%side > 0 {
				addWith(i, dead.ranks[i-1])
			}
			if i >= side {
				addWith(i, dead.ranks[i-side])
			}
		}
	}
	return questions
}

func (c *comparison) proveGameOver() {
	if !c.has(callsIsDead) {
		c.say("The proof of game over is skipped: it needs is_dead.")
		return
	}
	c.say("Proving the test for game over, on full and nearly full boards.")
	asked, wrong := 0, 0
	c.askCopy(nearlyDeadBoards(c.topRank), func(q proofQuestion, answer turnState) {
		asked++
		b := q.board()
		overInC := answer.score == 1
		if overInC == b.dead() {
			return
		}
		wrong++
		kind, what := missingGameOver, overOnlyInGo
		if overInC {
			kind, what = earlyGameOver, overOnlyInC
		}
		if c.found[kind] == nil {
			c.noteProved(q, kind, what, boardsDetail([]string{"Board"}, turnState{board: b}))
		}
	})
	c.say("  %d of %d boards differ.", wrong, asked)
}
