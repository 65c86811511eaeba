// --compat: the C program's main loop and its screen, byte for byte.

package main

import (
	"unicode"
)

// The C program's screen text, by chenxin.
const (
	compatClear = "\x1b[H\x1b[2J\x1b[3J" // what `clear` prints on xterm
	compatWin   = "恭喜过关，请按任意键继续！"
	compatMoves = "按【I】向上移动\n按【K】向下移动\n按【J】向左移动\n按【L】向右移动\n"
	compatKeys  = compatMoves + "按【Ctrl + Z】退出游戏\n"
	compatEdge  = "+-----------------------------------+\n"
	compatTop   = "+-------------  2048  --------------+\n" + compatEdge
	compatGap   = "|        |        |        |        |\n"
	compatRule  = "|--------+--------+--------+--------|\n"
	compatFoot  = compatEdge + "+------------ by chenxin -----------+\n\n\n\n"
	compatEmpty = "        \x00" // it prints an empty cell's zero as a character
	compatOver  = "game over!\n请按任意键重新开始！\n"
)

// A console is all that the C program asks of a terminal.
type console interface {
	write(data []byte)
	getchar() byte
	isOpen() bool // the program may go on
}

// compat is the C program's loop. As there, the score, the largest tile and
// the random stream carry over from one game to the next.
// In C: main, with the win prompt of max_num and the game over of print_game.
func compat(c console, seed uint32) {
	g := newGame(setup{rules: ruleSets[0], seed: seed})
	largest := 0
	for c.isOpen() {
		frame := []byte(compatClear)
		if largest < winningTile && g.board.largest() == winningTile {
			c.write(append(frame, compatWin...))
			c.getchar()
			if !c.isOpen() {
				return
			}
			frame = nil // the board follows the prompt, with no second clear
		}
		largest = max(largest, g.board.largest())
		c.write(appendCompatFrame(frame, g, largest))
		if g.board.dead() {
			c.write([]byte(compatOver))
			c.getchar()
			g.deal()
		} else if d, ok := readDirection(c); ok {
			g.move(d)
		}
	}
}

// readDirection skips all but i, j, k and l, in either case. It fails when the console closes.
func readDirection(c console) (d direction, ok bool) {
	for !ok && c.isOpen() {
		letter := unicode.ToLower(rune(c.getchar()))
		d, ok = key(letter).direction()
	}
	return d, ok
}

// appendCompatFrame appends the keys, the scores and the board.
// In C: print_game.
func appendCompatFrame(out []byte, g *game, largest int) []byte {
	const tileWidth = 8
	out = append(out, compatKeys...)
	out = append(out, "最大的数是："+decimal(largest)+"\n"...)
	out = append(out, "总分是："+decimal(g.score)+"\n\n"...)
	out = append(out, compatTop...)
	for row := range side {
		if row > 0 {
			out = append(out, compatRule...)
		}
		out = append(out, compatGap+"|"...)
		for _, tile := range g.board[row*side:][:side] {
			if tile == 0 {
				out = append(out, compatEmpty+"|"...)
			} else {
				out = append(out, padLeft(decimal(tile), tileWidth)+"|"...)
			}
		}
		out = append(out, '\n')
	}
	return append(out, compatFoot...)
}
