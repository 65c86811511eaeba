//go:build linux

package main

import (
	"fmt"
	"math/rand"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestOnlyTheFullScreenOverSSHAsks(t *testing.T) {
	for _, c := range []struct {
		env, option string
		asks        bool
	}{
		{overSSH, "--vi", true}, {"SSH_TTY=/dev/pts/1", "--vi", true},
		{"SSH_TTY=", "--vi", false}, {overSSH, "--compat", false}, {overSSH, "--trace", false},
	} {
		p := onPTY(t, newUser(t, c.env).command(binary, c.option)).awaitRawMode()
		eventually(t, func() bool { return strings.Contains(p.output(), " 2") }, p.output)
		p.send("\x03").wait()
		wantEqual(t, fmt.Sprintf("%+v", c), strings.Contains(p.output(), statusQuery), c.asks)
	}
}

func TestASlowLinkSkipsFramesAndEndsOnTheTrueBoard(t *testing.T) {
	keys := playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 40)
	p := openPTY(t, 80, 24).launch(newUser(t, overSSH).command(binary, "--seed", "42")).watch(link{bitsPerSecond: 19200}).see("q quit")
	for _, k := range keys {
		p.send(string(k))
		time.Sleep(10 * time.Millisecond)
	}
	p.seeBoard(played(seed42, keys))
	if frames := strings.Count(p.output(), statusQuery); frames > len(keys)/2 {
		t.Errorf("%d frames for %d keys, want most of them skipped", frames, len(keys))
	}
	output := p.send("uuq").wantExit(0).output()
	last := newEmulator(80, 24)
	last.feed([]byte(output[:strings.Index(output, leaveScreen)]))
	wantEqual(t, "the last frame", boardIn(last.text()), played(seed42, keys+"uu").board)
}

func TestTheFirstFrameShowsThatALinkIsSlow(t *testing.T) {
	t.Parallel()
	start := setup{original, 1, board{2, 4, 8, 16, 32, 64, 128, 256, 512, 4, 8, 0, 2, 0, 16, 0}}
	u := newUser(t, overSSH)
	writeFile(t, u.state("original.game"), string(formatGame(newGame(start))))
	p := openPTY(t, 80, 24).launch(u.command(binary)).watch(link{9600, 300 * time.Millisecond}).see("q quit")
	for _, k := range "jklijk" {
		p.send(string(k))
		time.Sleep(100 * time.Millisecond)
	}
	p.seeBoard(played(start, "jklijk"))
	wantEqual(t, "full frames", strings.Count(p.output(), "\x1b[H"), 1)
}

func TestNoAnswerReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a", "SIGTERM"} {
		for _, when := range []string{"at once", "in play"} {
			t.Run(fmt.Sprintf("%q %s", way, when), func(t *testing.T) {
				t.Parallel()
				u := newUser(t, overSSH)
				shell := u.command("sh", "-mc", `sh -c 'echo $$ >pid; exec "$0" --seed 42' "$0"; echo ba''ck; cat >typed`, binary)
				p := openPTY(t, 80, 24).launch(shell).watch(link{56000, 400 * time.Millisecond}).awaitRawMode()
				if when == "in play" {
					p.see("q quit").send("p++++").see("speed 8")
				}
				if way == "SIGTERM" {
					pid, _ := strconv.Atoi(strings.TrimSpace(readFile(t, u.home+"/pid")))
					check(t, unix.Kill(pid, unix.SIGTERM))
				} else {
					p.master.WriteString(way) // round the link, so ahead of the answers
				}
				eventually(t, func() bool { return strings.Contains(p.output(), "back") }, p.output)
				p.send("end\n\x04").cmd.Wait()
				wantFile(t, u.home+"/typed", "end\n")
			})
		}
	}
}

func TestATerminalThatDoesNotAnswerStillPlaysAndQuits(t *testing.T) {
	for _, silentFromTheStart := range []bool{true, false} {
		t.Run(fmt.Sprint("from the start: ", silentFromTheStart), func(t *testing.T) {
			t.Parallel()
			p := openPTY(t, 80, 24)
			p.mute.Store(silentFromTheStart)
			p.launch(newUser(t, overSSH).command(binary, "--seed", "42")).watch(link{}).see("q quit")
			p.mute.Store(true)
			for n, keys := 1, "jklijk"; n <= len(keys); n++ {
				p.send(keys[n-1 : n]).seeBoard(played(seed42, keys[:n]))
			}
			if frames := strings.Count(p.output(), "\x1b[H"); frames > 1+maxUnanswered {
				t.Errorf("%d full frames, want diffs once it is blind", frames)
			}
			p.send("q").wantExit(0)
		})
	}
}
