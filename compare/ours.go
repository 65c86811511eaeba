//go:build linux

// The Go side of the comparison: what the port prints and deals, and the recordings
// that hold it to the C program where there is no C source.

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"

	"2048/internal/testpty"
)

// original is the rules of the C program.
var original = ruleSets[0]

// runPort returns what the built game prints under --compat. The comparison fails
// unless the game also ends as it should.
func (c *comparison) runPort(tr trial) (printed string) {
	if c.err != nil {
		return ""
	}
	printed, err := c.runPortOnPipes(tr)
	if err == nil && tr.onPTY {
		printed, err = c.runPortOnPTY(tr, len(asOnPTY(printed)))
	}
	if err != nil {
		c.err = fmt.Errorf("the Go program, on seed %d: %w", tr.seed, err)
	}
	return printed
}

func (c *comparison) portCommand(ctx context.Context, seed uint32) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.game, "--compat", "--seed", decimal(seed))
	cmd.Dir, cmd.Env = c.home, environmentAt(c.home)
	return cmd
}

func (c *comparison) runPortOnPipes(tr trial) (printed string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := c.portCommand(ctx, tr.seed)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(tr.keys), &stdout, &stderr
	err = cmd.Run()
	if stderr.Len() > 0 {
		return "", fmt.Errorf("it complains: %s", strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), err
}

// runPortOnPTY types the keys, waits for so many bytes, and ends the game with Ctrl-C.
// The game has to leave the terminal as it found it.
func (c *comparison) runPortOnPTY(tr trial, length int) (printed string, err error) {
	const interrupted = 128 + int(syscall.SIGINT)
	ends, err := connectByPTY()
	if err != nil {
		return "", err
	}
	defer ends.close()
	before, err := settingsOf(ends.screen)
	if err != nil {
		return "", err
	}

	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	cmd := c.portCommand(ctx, tr.seed)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = ends.stdin, ends.stdout, ends.stdout
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	ends.stdout.Close() // so that the output ends when the game does
	printed, err = typeAndInterrupt(ends, tr.keys, length)
	_ = cmd.Wait() // its status is looked at below
	if err != nil {
		return "", err
	}

	after, err := settingsOf(ends.screen)
	switch {
	case err != nil:
		return "", err
	case testpty.Status(cmd) != interrupted:
		return "", fmt.Errorf("Ctrl-C ends it with %v, not with %d", cmd.ProcessState, interrupted)
	case *after != *before:
		return "", errors.New("it leaves the terminal's settings changed")
	case strings.Contains(strings.ReplaceAll(printed, compatClear, ""), "\x1b"):
		return "", errors.New("it sends the terminal other commands than to clear")
	}
	return printed, nil
}

// typeAndInterrupt returns all that the game prints. Ctrl-C discards the keys that are
// still unread, so it has to wait for the given length of output.
func typeAndInterrupt(ends connection, keys string, length int) (string, error) {
	var printed strings.Builder
	_, err := io.CopyN(&printed, ends.screen, 1) // the game turns echo off before it draws
	if err == nil {
		go ends.keyboard.WriteString(keys) // a pty may not hold them all
		_, err = io.CopyN(&printed, ends.screen, int64(length-1))
	}
	if err != nil {
		return "", fmt.Errorf("it prints %d bytes on a pty, not %d", printed.Len(), length)
	}
	if _, err := ends.keyboard.Write([]byte{byte(ctrlC)}); err != nil {
		return "", err
	}
	_, _ = io.Copy(&printed, ends.screen) // a pty's output always ends in an error
	return printed.String(), nil
}

func settingsOf(terminal *os.File) (settings *term.State, err error) {
	err = testpty.Control(terminal, func(fd int) error {
		settings, err = term.GetState(fd)
		return err
	})
	return settings, err
}

// asOnPTY returns printed text as it comes out of a pty.
func asOnPTY(printed string) string { return strings.ReplaceAll(printed, "\n", "\r\n") }

// cutCompatFrame cuts after the win prompt, or else before the next clear.
func cutCompatFrame(output string) (frame, rest string) {
	const winFrame = compatClear + compatWin
	if rest, won := strings.CutPrefix(output, winFrame); won {
		return winFrame, rest
	}
	afterOwnClear := strings.TrimPrefix(output, compatClear)
	if next := strings.Index(afterOwnClear, compatClear); next >= 0 {
		rest = afterOwnClear[next:]
	}
	return output[:len(output)-len(rest)], rest
}

// afterMove returns what Go makes of a key, before any new tile.
func afterMove(state turnState, meaning keyMeaning) turnState {
	if d, ok := meaning.direction(); ok {
		points, _ := state.board.move(d)
		state.score += points
	}
	return state
}

// withNewTiles returns a board with tiles added as the port adds them.
func withNewTiles(b board, count int, random *stream) board {
	g := game{setup: setup{rules: original}, board: b, random: *random}
	for range count {
		g.addTile()
	}
	*random = g.random
	return g.board
}

// drawsInSeeding is how many numbers newStream takes for itself.
var drawsInSeeding = newStream(0).draws

// streamAfter winds a stream to where a program has taken so many numbers from it.
func streamAfter(random stream, draws int) stream {
	random.rewind(drawsInSeeding + draws)
	for random.draws < drawsInSeeding+draws {
		random.next()
	}
	return random
}

func countTiles(b board) (count int) {
	for _, tile := range b {
		if tile != 0 {
			count++
		}
	}
	return count
}

// holdsTilesOf reports whether b has each tile of another board, in the same cell.
func holdsTilesOf(b, other board) bool {
	for i, tile := range other {
		if tile != 0 && b[i] != tile {
			return false
		}
	}
	return true
}

// edgeSeeds are those at which seeding is likeliest to go wrong. Each has a
// recording of the C program's output.
var edgeSeeds = []uint32{0, 1 << 31, 1<<32 - 1}

// recordingPath lacks the ending, which is .keys for the input and .out.gz for the output.
func (c *comparison) recordingPath(seed uint32) string {
	return filepath.Join(c.data, decimal(seed))
}

func (c *comparison) recordedKeys(seed uint32) string {
	keys, err := os.ReadFile(c.recordingPath(seed) + ".keys")
	c.err = cmp.Or(c.err, err)
	return string(keys)
}

// recordAnew replaces the recordings with games of the copy's.
func (c *comparison) recordAnew() error {
	for _, seed := range edgeSeeds {
		run := c.playSeed(seed, true)
		if c.err != nil {
			return c.err
		}
		if err := writeRecording(c.recordingPath(seed), run); err != nil {
			return err
		}
	}
	return nil
}

func writeRecording(path string, run copyRun) error {
	var zipped bytes.Buffer
	w, err := gzip.NewWriterLevel(&zipped, gzip.BestCompression)
	if err != nil {
		return err
	}
	io.WriteString(w, run.printed()) // Close returns any error of this too
	if err := w.Close(); err != nil {
		return err
	}
	if err := os.WriteFile(path+".keys", []byte(run.keys), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path+".out.gz", zipped.Bytes(), 0o644)
}
