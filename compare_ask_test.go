//go:build linux

// Putting the proof's questions to the copy's own functions, through the harness.

package main

import (
	"bufio"
	"bytes"
	byteorder "encoding/binary"
	"os"
	"os/exec"
	"time"
)

const (
	askGameOver        = '?' // a question's letter, as the move keys are
	harnessCannotProve = 77  // an exit status
)

// A proofQuestion asks for a move on a board, or whether the game is over.
type proofQuestion struct {
	letter byte
	ranks  [cells]uint8
}

func (q proofQuestion) board() (b board) {
	for i, r := range q.ranks {
		b[i] = tileOfRank(int(r))
	}
	return b
}

// when ends the sentence of a finding that the question has led to.
func (q proofQuestion) when() string {
	if q.letter == askGameOver {
		return "in is_dead"
	}
	return "in move_" + portKeys[q.letter].String() + "_pre"
}

// An answerUser is given each question of the proof with the copy's answer.
type answerUser func(q proofQuestion, answer turnState)

// askCopy puts questions to the copy's own functions. If the answers end early,
// it says why and returns false.
func (c *comparison) askCopy(questions []proofQuestion, use answerUser) bool {
	unanswered, halt := c.askInOneRun("buffered", questions, use)
	if len(unanswered) > 0 {
		// Buffered answers are lost in a crash, so a second run finds its question.
		unanswered, halt = c.askInOneRun("unbuffered", unanswered, use)
	}
	switch {
	case len(unanswered) == 0:
		return true
	case halt == "exited with status "+decimal(harnessCannotProve):
		c.say("  The rest is skipped: the copy's functions also add a tile or read a key.")
	default:
		c.say("  The rest is skipped: the C program %s.", halt)
		q := unanswered[0]
		detail := boardsDetail([]string{"Before"}, turnState{board: q.board()})
		c.noteProved(q, copyHalts, "The C program "+halt, detail)
	}
	return false
}

func (c *comparison) askInOneRun(mode string, questions []proofQuestion, use answerUser) (
	unanswered []proofQuestion, halt string,
) {
	var input []byte
	for _, q := range questions {
		input = append(input, q.letter)
		input = append(input, q.ranks[:]...)
	}
	output, theirEnd := newPipe(c.t)
	cmd := exec.Command(c.program)
	cmd.Env = []string{"HARNESS_PROOF=" + mode}
	cmd.Stdin = bytes.NewReader(input)
	cmd.ExtraFiles = []*os.File{theirEnd}
	cmd.WaitDelay = time.Second
	process := c.startCopy(cmd, output, theirEnd)
	answers := bufio.NewReaderSize(process, 64<<10)
	for i, q := range questions {
		answer, err := readProofAnswer(answers)
		if err != nil {
			return questions[i:], process.stop(err)
		}
		use(q, answer)
	}
	process.stop(nil)
	return nil, ""
}

// readProofAnswer reads a harness_state, as the C program holds it in memory.
func readProofAnswer(answers *bufio.Reader) (answer turnState, err error) {
	const intSize = 4
	raw, err := answers.Peek(intSize * (cells + 1))
	if err != nil {
		return answer, err
	}
	number := func(i int) int {
		return int(int32(byteorder.NativeEndian.Uint32(raw[intSize*i:])))
	}
	for i := range answer.board {
		answer.board[i] = number(i)
	}
	answer.score = number(cells)
	_, err = answers.Discard(len(raw))
	return answer, err
}
