//go:build linux

// The proof: calling the copy's own functions, through the harness, on boards that play
// may never reach.

package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// proveMoves gives the copy's move functions every line alone on the board. That proves
// them if no line affects another, which whole boards then put to the test.
func (c *comparison) proveMoves() {
	if missing := c.lacks(moveNames); len(missing) > 0 {
		c.say("The proof of the moves is skipped: it needs %s.", strings.Join(missing, ", "))
		return
	}
	c.say("Proving the moves, on every line of tiles up to %d and on whole boards.",
		tileOfRank(c.proofRank))
	tally := moveTally{wrong: map[findingKind]int{}, simplest: map[findingKind]wrongAnswer{}}
	c.provedMoves = c.proveLines(&tally) && c.proveWholeBoards(&tally)
	if c.provedMoves {
		c.markCompared(movesPart)
	}
	what := map[findingKind]string{wrongMove: moveDiffers, wrongPoints: pointsDiffer}
	for kind, w := range tally.simplest {
		c.noteProved(w.question, kind, what[kind], turnDetail(w.before, w.theirs, w.ours))
	}
	c.say("  %d of %d moves differ.", tally.wrong[wrongMove], tally.asked)
	if tally.wrong[wrongPoints] > 0 {
		c.say("  %d other moves give other points.", tally.wrong[wrongPoints])
	}
}

// proveLines also keeps each wrong line, for the search for keys to aim at.
func (c *comparison) proveLines(tally *moveTally) (finished bool) {
	for d := range directions {
		for position := range side {
			judgeAnswer := func(q proofQuestion, theirs turnState) {
				if kind, wrong := tally.judge(q, theirs); wrong {
					b := q.board()
					c.wrongLines[lineMoveOn(&b, d, position)] = kind
				}
			}
			if !c.askCopy(everyLine(d, position, c.proofRank), judgeAnswer) {
				return false
			}
		}
	}
	return true
}

func (c *comparison) proveWholeBoards(tally *moveTally) (finished bool) {
	const boardsPerSample = 5
	questions := crowdedBoards(boardsPerSample*c.samples, c.proofRank)
	return c.askCopy(questions, func(q proofQuestion, theirs turnState) { tally.judge(q, theirs) })
}

// A moveTally counts the moves of the proof, and keeps a wrong one of each kind.
type moveTally struct {
	asked    int
	wrong    map[findingKind]int
	simplest map[findingKind]wrongAnswer
}

// A wrongAnswer is a move of the proof that the copy got wrong.
type wrongAnswer struct {
	question             proofQuestion
	before, theirs, ours turnState
}

func (tally *moveTally) judge(q proofQuestion, theirs turnState) (kind findingKind, wrong bool) {
	tally.asked++
	before := turnState{board: q.board()}
	ours := afterMove(before, portKeys[q.letter])
	if theirs == ours {
		return 0, false
	}
	kind = wrongMove
	if theirs.board == ours.board {
		kind = wrongPoints
	}
	tally.wrong[kind]++
	if old, ok := tally.simplest[kind]; !ok || before.board.sum() < old.before.board.sum() {
		tally.simplest[kind] = wrongAnswer{q, before, theirs, ours}
	}
	return kind, true
}

// everyLine puts each line of tiles up to proofRank in one place on an empty board.
func everyLine(d direction, position, proofRank int) []proofQuestion {
	questions := []proofQuestion{{letter: moveLetters[d]}}
	for _, cell := range lines[d][position] {
		for _, q := range questions {
			for r := 1; r <= proofRank; r++ {
				q.ranks[cell] = uint8(r)
				questions = append(questions, q)
			}
		}
	}
	return questions
}

// crowdedBoards moves some seeded boards in each direction.
func crowdedBoards(count, proofRank int) (questions []proofQuestion) {
	random := rand.New(rand.NewPCG(0, 0))
	for range count {
		ranks := randomCrowdedBoard(random, crowdSizes+random.IntN(proofRank-crowdSizes+1))
		for d := range directions {
			questions = append(questions, proofQuestion{moveLetters[d], ranks})
		}
	}
	return questions
}

const crowdSizes = 3

// randomCrowdedBoard has few gaps and only a few sizes of tile, up to the rank top. So equal
// tiles often meet, also where one line ends and the next begins.
func randomCrowdedBoard(random *rand.Rand, top int) (ranks [cells]uint8) {
	for i := range ranks {
		if size := random.IntN(crowdSizes + 1); size > 0 {
			ranks[i] = uint8(top - crowdSizes + size)
		}
	}
	return ranks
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

func (c *comparison) proveGameOver() {
	if len(c.lacks(deadNames)) > 0 {
		c.say("The proof of game over is skipped: it needs is_dead.")
		return
	}
	c.say("Proving the test for game over, on full and nearly full boards.")
	asked, wrong := 0, 0
	questions := nearlyDeadBoards(c.samples, c.proofRank)
	c.provedGameOver = c.askCopy(questions, func(q proofQuestion, answer turnState) {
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
		if c.found.of(kind) == nil {
			c.noteProved(q, kind, what, boardsDetail([]string{"Board"}, turnState{board: b}))
		}
	})
	c.say("  %d of %d boards differ.", wrong, asked)
}

// nearlyDeadBoards is dead boards, each followed by every way to give it one
// gap or one pair of equal neighbours.
func nearlyDeadBoards(count, proofRank int) (questions []proofQuestion) {
	random := rand.New(rand.NewPCG(0, 0))
	for range count {
		dead := proofQuestion{askGameOver, randomDeadBoard(random, proofRank)}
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

// randomDeadBoard returns the ranks of a full board with no equal neighbours.
func randomDeadBoard(random *rand.Rand, proofRank int) (ranks [cells]uint8) {
	for i := range ranks {
		for fits := false; !fits; {
			ranks[i] = uint8(1 + random.IntN(proofRank))
			sameAsLeft := i%side > 0 && ranks[i] == ranks[i-1]
			sameAsAbove := i >= side && ranks[i] == ranks[i-side]
			fits = !sameAsLeft && !sameAsAbove
		}
	}
	return ranks
}

func (c *comparison) noteProved(q proofQuestion, kind findingKind, what, detail string) {
	before := turnState{board: q.board()}
	c.found.add(&finding{kind: kind, what: what, when: q.when(), detail: detail, before: before})
}

// Asking the copy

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

// outgrowsAGame reports whether the move makes a tile at which a correct copy may halt.
func (q proofQuestion) outgrowsAGame() bool {
	after := afterMove(turnState{board: q.board()}, portKeys[q.letter])
	return after.board.largest() > largestInAGame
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
	case unanswered[0].outgrowsAGame():
		return c.askCopy(slices.DeleteFunc(unanswered, proofQuestion.outgrowsAGame), use)
	case halt == copyExited+decimal(harnessCannotProve):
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
	var process *copyProcess
	if c.err == nil {
		process, c.err = c.startProof(mode, questions)
	}
	if c.err != nil {
		return questions, ""
	}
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

func (c *comparison) startProof(mode string, questions []proofQuestion) (*copyProcess, error) {
	input := make([]byte, 0, len(questions)*(1+cells))
	for _, q := range questions {
		input = append(input, q.letter)
		input = append(input, q.ranks[:]...)
	}
	output, theirEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(c.program)
	cmd.Env = []string{"HARNESS_PROOF=" + mode}
	cmd.Stdin = bytes.NewReader(input)
	cmd.ExtraFiles = []*os.File{theirEnd}
	cmd.WaitDelay = time.Second
	return c.startProcess(cmd, output, theirEnd)
}

// readProofAnswer reads a harness_state, as the C program holds it in memory.
func readProofAnswer(answers *bufio.Reader) (answer turnState, err error) {
	const intSize = 4
	raw, err := answers.Peek(intSize * (cells + 1))
	if err != nil {
		return answer, err
	}
	number := func(i int) int {
		return int(int32(binary.NativeEndian.Uint32(raw[intSize*i:])))
	}
	for i := range answer.board {
		answer.board[i] = number(i)
	}
	answer.score = number(cells)
	_, err = answers.Discard(len(raw))
	return answer, err
}
