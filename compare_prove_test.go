//go:build linux

package main

import (
	"bufio"
	"bytes"
	byteorder "encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"time"
)

// A proofQuestion asks for a move on a board, or whether the game is over.
type proofQuestion struct {
	letter byte // a move key, or askGameOver
	ranks  [cells]uint8
}

const askGameOver = '?'

func (q proofQuestion) board() (b board) {
	for i, r := range q.ranks {
		b[i] = tileOfRank(int(r))
	}
	return b
}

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

// askCopy hands each answer of the C program's own functions to use. If the
// answers end early, it says why and returns false.
func (c *comparison) askCopy(questions []proofQuestion, use func(before board, answer turnState)) bool {
	// Buffered answers are lost in a crash, so a second run finds its question.
	for _, mode := range []string{"buffered", "unbuffered"} {
		var input []byte
		for _, q := range questions {
			input = append(append(input, q.letter), q.ranks[:]...)
		}
		output, theirs := newPipe(c.t)
		cmd := exec.Command(c.program)
		cmd.Stdin, cmd.ExtraFiles, cmd.WaitDelay = bytes.NewReader(input), []*os.File{theirs}, time.Second
		cmd.Env = []string{"HARNESS_PROOF=" + mode}
		running := c.startCopy(cmd, output, theirs)
		for answers := bufio.NewReaderSize(running, 64<<10); len(questions) > 0; questions = questions[1:] {
			answer, err := readProofAnswer(answers)
			if err != nil {
				break
			}
			use(questions[0].board(), answer)
		}
		halt := running.stop(nil)
		switch {
		case len(questions) == 0:
			return true
		case cmd.ProcessState.ExitCode() == harnessCannotProve:
			c.say("This part of the proof is skipped: the copy's functions also add a tile or read a key.")
			return false
		case mode == "unbuffered":
			asked := "the test for game over"
			if letter := questions[0].letter; letter != askGameOver {
				asked = "the move " + nameOfLetter(letter)
			}
			detail := boardsDetail([]string{"Before"}, turnState{board: questions[0].board()})
			c.note(haltFinding, &finding{text: "The C program " + halt + " in " + asked + ".\n" + detail})
			c.say("This part of the proof ends early: the C program %s.", halt)
		}
	}
	return false
}

func readProofAnswer(answers *bufio.Reader) (answer turnState, err error) {
	const intSize = 4
	raw, err := answers.Peek(intSize * (cells + 1))
	if err != nil {
		return answer, err
	}
	number := func(i int) int { return int(int32(byteorder.NativeEndian.Uint32(raw[intSize*i:]))) }
	for i := range answer.board {
		answer.board[i] = number(i)
	}
	answer.score = number(cells)
	_, err = answers.Discard(len(raw))
	return answer, err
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

func (c *comparison) proveMoves() {
	if !c.has[readsState] || !c.has[callsMoves] {
		c.say("The proof of the moves is skipped: it needs arr, total, move_up_pre and its three siblings.")
		return
	}
	c.say("Proving the moves, on every line of tiles up to %d.", tileOfRank(c.topRank))
	var simplest *finding
	asked, simplestSum := 0, 0
	for place := range int(directions) * side {
		d, position := direction(place/side), place%side
		finished := c.askCopy(everyLine(d, position, c.topRank), func(before board, theirs turnState) {
			ours := turnState{board: before}
			ours.score, _ = ours.board.move(d)
			asked++
			if theirs == ours {
				return
			}
			c.wrongLines[lineMoveOn(&before, d, position)] = true
			if simplest == nil || before.sum() < simplestSum {
				detail := rulesDetail([]comparedTurn{{turnState: turnState{board: before}}}, theirs, ours)
				simplest = &finding{text: "The rules differ in the move " + nameOfLetter(moveLetters[d]) + ", before its new tile.\n" + detail}
				simplestSum = before.sum()
			}
		})
		if !finished {
			break
		}
	}
	c.note(rulesFinding, simplest)
	c.say("  %d of %d moves differ.", len(c.wrongLines), asked)
}

// nearlyDeadBoards is dead boards, each followed by every way to give it one
// gap or one pair of equal neighbours.
func nearlyDeadBoards(topRank int) (questions []proofQuestion) {
	r := rand.New(rand.NewPCG(0, 0))
	for range 2000 {
		dead := proofQuestion{letter: askGameOver}
		for i := range dead.ranks {
			for b := &dead.ranks; b[i] == 0 || i%side > 0 && b[i] == b[i-1] || i >= side && b[i] == b[i-side]; {
				b[i] = uint8(1 + r.IntN(topRank))
			}
		}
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
	if !c.has[readsState] || !c.has[callsIsDead] {
		c.say("The proof of game over is skipped: it needs arr, total and is_dead.")
		return
	}
	c.say("Proving the test for game over, on full and nearly full boards.")
	asked, wrong := 0, 0
	c.askCopy(nearlyDeadBoards(c.topRank), func(b board, answer turnState) {
		asked++
		if (answer.score == 1) == b.dead() {
			return
		}
		wrong++
		if wrong == 1 {
			over := map[bool]string{true: "Go", false: "C"}[b.dead()]
			detail := boardsDetail([]string{"Board"}, turnState{board: b})
			c.note(rulesFinding, &finding{text: "The rules differ: only the " + over + " program takes this for game over.\n" + detail})
		}
	})
	c.say("  %d of %d boards differ.", wrong, asked)
}
