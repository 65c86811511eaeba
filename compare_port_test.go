//go:build linux

package main

import (
	"fmt"
	"strings"
)

// runCompat returns what a Go build prints under --compat.
func runCompat(u *user, program string, tr trial) string {
	args := []string{"--compat", "--seed", decimal(tr.seed)}
	got := pipeThrough(u.t, u.command(program, args...), tr.keys)
	if got.status != 0 || got.stderr != "" {
		u.t.Fatalf("--compat on seed %d: status %d and %q, want 0 and no complaint", tr.seed, got.status, got.stderr)
	}
	if !tr.onPTY {
		return got.stdout
	}
	// Ctrl-C discards the keys that are still unread, so it has to wait for the output.
	length := len(got.stdout) + strings.Count(got.stdout, "\n")
	p := onPTY(u.t, u.command(program, args...)).awaitRawMode().send(tr.keys)
	eventually(u.t, func() bool { return len(p.output()) >= length }, func() string {
		return fmt.Sprintf("--compat on seed %d on a pty: %d bytes, want %d", tr.seed, len(p.output()), length)
	})
	p.send("\x03").wantExit(130)
	return p.output()
}

func directionOfLetter(letter byte) (d direction, ok bool) {
	i := strings.IndexByte(moveLetters+strings.ToUpper(moveLetters), letter)
	return direction(i) % directions, i >= 0
}

// compatTurns plays a trial on game.go, as --compat does. It shares out the
// output of --compat, if it is given that, among the keys that draw.
func compatTurns(tr trial, output string) []comparedTurn {
	g, won := newGame(setup{rules: original, seed: tr.seed}), false
	turns := make([]comparedTurn, len(tr.keys)+1)
	for n := range turns {
		draws := true
		switch {
		case n == 0 || turns[n-1].prompt == compatWin:
		case turns[n-1].prompt == compatOver:
			g.deal()
		default:
			d, isMove := directionOfLetter(tr.keys[n-1])
			if isMove {
				g.move(d)
			}
			draws = isMove
		}
		turn := &turns[n]
		turn.turnState = turnState{g.board, g.score}
		if !won && g.board.largest() == winningTile {
			turn.prompt, won = compatWin, true
		} else if g.board.dead() {
			turn.prompt = compatOver
		}
		if draws {
			turn.printed, output = cutCompatFrame(output)
		}
	}
	turns[len(tr.keys)].printed += output
	return turns
}

// cutCompatFrame cuts after the win prompt, or else before the next clear.
func cutCompatFrame(output string) (frame, rest string) {
	end := len(output)
	if strings.HasPrefix(output, compatClear+compatWin) {
		end = len(compatClear + compatWin)
	} else if next := strings.Index(output[min(1, end):], compatClear); next >= 0 {
		end = 1 + next
	}
	return output[:end], output[end:]
}
