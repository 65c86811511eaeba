package main

import (
	"strings"

	"golang.org/x/sys/unix"
)

// The C program's screen text, by chenxin.
const (
	compatClear = "\x1b[H\x1b[2J\x1b[3J" // what `clear` prints on xterm
	compatWin   = "恭喜过关，请按任意键继续！"
	compatKeys  = "按【I】向上移动\n按【K】向下移动\n按【J】向左移动\n按【L】向右移动\n按【Ctrl + Z】退出游戏\n"
	compatEdge  = "+-----------------------------------+\n"
	compatTop   = "+-------------  2048  --------------+\n" + compatEdge
	compatGap   = "|        |        |        |        |\n"
	compatRule  = "|--------+--------+--------+--------|\n"
	compatFoot  = compatEdge + "+------------ by chenxin -----------+\n\n\n\n"
	compatEmpty = "        \x00" // it prints an empty cell's zero as a character
	compatOver  = "game over!\n请按任意键重新开始！\n"
)

// compat is the C program's loop. As there, the score, the largest tile and
// the random stream carry over from one game to the next.
func compat(t *terminal, seed uint32) error {
	g := newGame(setup{rules: ruleSets[0], seed: seed})
	largest := 0
	for {
		t.queued = append(t.queued, compatClear...)
		if largest < winningTile && g.board.largest() == winningTile {
			if _, err := compatPrompt(t, compatWin); err != nil {
				return err
			}
		}
		largest = max(largest, g.board.largest())
		t.queued = appendCompatFrame(t.queued, g, largest)
		if g.board.dead() {
			if _, err := compatPrompt(t, compatOver); err != nil {
				return err
			}
			g.deal()
			continue
		}
		d := -1
		for d < 0 {
			c, err := compatPrompt(t, "")
			if err != nil {
				return err
			}
			d = strings.IndexByte(moveLetters, lower(c))
		}
		g.move(direction(d))
	}
}

// compatPrompt prints text and reads a byte. The C program never sees the bytes
// that its terminal takes for signals and flow control, so neither does the caller.
func compatPrompt(t *terminal, text string) (byte, error) {
	const terminalsOwn = "\x03\x11\x13\x1a\x1c" // Ctrl-C, Q, S, Z and \
	t.queued = append(t.queued, text...)
	for {
		c, err := t.readByte()
		if err != nil || !t.interactive || strings.IndexByte(terminalsOwn, c) < 0 {
			return c, err
		} else if key(c) == ctrlC {
			return c, killedBy(unix.SIGINT)
		} else if err := t.control(key(c)); err != nil {
			return c, err
		}
	}
}

func appendCompatFrame(out []byte, g *game, largest int) []byte {
	out = append(out, compatKeys+"最大的数是："+decimal(largest)+"\n总分是："+decimal(g.score)+"\n\n"+compatTop...)
	for row := range side {
		if row > 0 {
			out = append(out, compatRule...)
		}
		out = append(out, compatGap+"|"...)
		for _, tile := range g.board[row*side:][:side] {
			if tile == 0 {
				out = append(out, compatEmpty+"|"...)
			} else {
				out = append(out, padLeft(decimal(tile), 8)+"|"...)
			}
		}
		out = append(out, '\n')
	}
	return append(out, compatFoot...)
}
