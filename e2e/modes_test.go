//go:build linux

// --trace, --replay without a terminal, and --bench.

package e2e

import (
	"math/rand"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

func TestTraceCanBeDrivenKeyByKey(t *testing.T) {
	cmd := newUser(t).command(Binary(), "--trace", "--seed", "42")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	Check(t, cmd.Start())
	line := make([]byte, 200)
	for _, want := range []string{"- 0 ", "j 4 ", "j 4 "} {
		if n, _ := out.Read(line); !strings.HasPrefix(string(line[:n]), want) {
			t.Fatalf("got %q, want %q", line[:n], want)
		}
		in.Write([]byte("j"))
	}
	in.Close()
	Check(t, cmd.Wait())
}

func TestALongReplayHasTheTraceOfItsKeys(t *testing.T) {
	u, keys := newUser(t), playableKeys(rand.New(rand.NewSource(1)), "ijklu", 5000)
	WriteFile(t, u.home+"/f", header42+keys)
	got, want := u.pipe("", "--replay", "f").stdout, u.pipe(keys, "--trace", "--seed", "42").stdout
	gotLines := strings.Split(got, "\n")
	if len(gotLines) != len(keys)+2 {
		t.Fatalf("got %d lines, want %d", len(gotLines)-1, len(keys)+1)
	}
	for i, line := range strings.Split(want, "\n") {
		if gotLines[i] != line {
			t.Fatalf("line %d is %q, want %q", i+1, gotLines[i], line)
		}
	}
}

func TestInterruptedBenchSummarises(t *testing.T) {
	// Or else Ctrl-C throws away the lines that the terminal has yet to read.
	keepOutput := func(s *unix.Termios) { s.Lflag |= unix.NOFLSH }
	cmd := newUser(t).command(Binary(), "--bench", "100000", "--effort", "1")
	p := openPTY(t, 80, 24).stty(keepOutput).launch(cmd).watch(Link{})
	p.awaitOutput("3 of 100000 games")
	out := p.send("\x03").wantExit(130).output()
	games, _, _ := strings.Cut(out, "Games: ")
	WantText(t, out, "Games: "+strconv.Itoa(strings.Count(games, "\n"))+"\r\nMean score: ")
}
