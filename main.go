// 2048 is the sliding-tile game for the terminal, a port of chenxin's C program.
//
// Bytes become keys (input.go), keys change a game (session.go, game.go,
// board.go), and the game becomes a frame (render.go, paint.go) that goes out
// in one write (terminal.go). A game is its rules, its seed and its keys, so a
// save, a replay and a trace are all that one thing (gamefile.go).
//
// The man page, 2048.6, is the reference for options, keys and files.
package main

import (
	"io"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const version = "1.0.0"

// Off the main thread, a suspend could return before the process has stopped.
func init() { runtime.LockOSThread() }

func main() { exit(run(os.Args[1:])) }

// An exitError ends the program with a status of its own. Other errors give 1,
// but for io.EOF, which stands for a quit key or the end of input.
type exitError struct {
	status  int
	message string
}

func (e exitError) Error() string { return e.message }

func killedBy(signal unix.Signal) error { return exitError{status: 128 + int(signal)} }

func exit(err error) {
	status := 0
	if err != nil && err != io.EOF {
		status = 1
		if e, ok := err.(exitError); ok {
			status = e.status
		}
		if message := err.Error(); message != "" {
			warn(message)
		}
	}
	os.Exit(status)
}

// warn has no one to tell if standard error fails.
func warn(message string) { _ = writeAll(stderr, []byte("2048: "+printable(message)+"\n")) }

func run(args []string) error {
	o, err := parseOptions(args, os.Getenv)
	if err != nil {
		return exitError{2, err.Error()}
	}
	switch o.mode {
	case modeHelp:
		return output([]byte(helpText()))
	case modeVersion:
		return output([]byte("2048 " + version + "\n"))
	case modeCompat:
		return withTerminal(false, func(t *terminal) error { return compat(t, o.setup.seed) })
	case modeTrace:
		return withTerminal(false, func(t *terminal) error { return trace(t, o) })
	case modeScores:
		return printScores(o)
	case modeBench:
		return bench(o)
	case modeReplay, modeReplayTrace:
		return replay(o)
	}
	s, err := openSession(o, onTerminal())
	if err != nil {
		return err
	}
	if os.Getenv("SSH_CONNECTION") != "" && os.Getenv("SSH_TTY") == "" && !isTerminal(stdin) {
		warn(o.text.useSSHTerminal)
	}
	return play(s, o)
}

// trace answers each batch of keys before it waits for more, so that a program
// can drive it.
func trace(t *terminal, o *options) error {
	g, keys := newGame(o.setup), decoder{vi: o.vi}
	t.queued = appendTrace(t.queued, '-', g)
	for {
		c, err := t.readByte()
		if err != nil {
			return err
		}
		k := keys.feed(c)
		if _, moves := k.direction(); moves || k == keyUndo {
			g.press(k)
			t.queued = appendTrace(t.queued, k, g)
		} else if k == keyQuit || k == ctrlC || k == ctrlD {
			return io.EOF
		} else if err := t.control(k); err != nil {
			return err
		}
	}
}

func appendTrace(out []byte, k key, g *game) []byte {
	out = strconv.AppendInt(append(out, byte(k), ' '), int64(g.score), 10)
	for _, tile := range &g.board {
		out = strconv.AppendInt(append(out, ' '), int64(tile), 10)
	}
	return append(out, '\n')
}

func replay(o *options) error {
	start, keys, err := readReplay(o.file)
	if err != nil {
		return err
	}
	g := newGame(start)
	if o.mode == modeReplay && onTerminal() {
		s := newSession(g, o)
		s.film, s.auto, s.lastMove = &film{keys: keys}, len(keys) > 0, time.Now()
		return play(s, o)
	}
	out := appendTrace(nil, '-', g)
	for _, k := range keys {
		if len(out) > 1<<15 {
			if err := output(out); err != nil {
				return err
			}
			out = out[:0]
		}
		g.press(k)
		out = appendTrace(out, k, g)
	}
	return output(out)
}

// play shows a session until it ends, then leaves one line in the scrollback.
func play(s *session, o *options) error {
	fullScreen := onTerminal() && os.Getenv("TERM") != "dumb"
	err := withTerminal(fullScreen, func(t *terminal) error { return playLoop(t, s, o) })
	s.notice = ""
	if taken := s.change(s.record); taken == nil {
		_ = output([]byte(o.text.farewell(s.game))) // after a hang-up no one is there
	} else if err == io.EOF {
		warn(taken.Error())
	}
	if s.notice != "" {
		warn(s.notice)
	}
	return err
}

func playLoop(t *terminal, s *session, o *options) error {
	keys, screen := decoder{vi: o.vi}, newScreen(o, t.fullScreen)
	screen.resize(t.size())
	draw := func() error {
		if !s.dirty {
			return nil
		}
		defer s.drawn()
		return output(screen.frame(s.view()))
	}
	s.adviser.wake, s.adviser.blocking = t.wake, !t.interactive
	for {
		// A busy terminal skips frames; it does not hold up the keys.
		if s.dirty && (!t.fullScreen || t.writable()) {
			if err := draw(); err != nil {
				return err
			}
		}
		input, err := t.wait(s.sleep(), s.dirty)
		if err != nil {
			return err
		}
		for _, c := range input {
			k := keys.feed(c)
			if err = t.control(k); err == nil {
				err = s.press(k)
			}
			if err == nil && !t.fullScreen {
				err = draw()
			}
			if err == io.EOF {
				_ = draw() // keys that came with the quit key get their frame
			}
			if err != nil {
				return err
			}
		}
		if t.disturbed {
			screen.resize(t.size())
			t.disturbed, s.dirty = false, true
		}
		if err := s.tick(); err != nil {
			return err
		}
	}
}
