//go:build linux

package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

// A job is a game over SSH, under a shell that then takes down what is typed.
type job struct {
	*pty
	home string
}

func (p *pty) launchJob() job {
	const script = `sh -c 'echo $$ >pid; exec "$0" --seed 42' "$0"; echo ba''ck; cat >typed`
	u := newUser(p.t, overSSH)
	return job{p.launch(u.command("sh", "-mc", script, binary)), u.home}
}

func (j job) terminate() {
	pid, err := strconv.Atoi(strings.TrimSpace(ReadFile(j.t, j.home+"/pid")))
	Check(j.t, err)
	Check(j.t, unix.Kill(pid, unix.SIGTERM))
}

// leftForTheShell waits for the game to leave, and returns the input that it has not read.
func (j job) leftForTheShell() string {
	j.awaitOutput("back").send("\n\x04").cmd.Wait()
	return strings.TrimSuffix(ReadFile(j.t, j.home+"/typed"), "\n")
}

func TestNoAnswerReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a", "SIGTERM"} {
		for _, when := range []string{"at once", "in play"} {
			t.Run(fmt.Sprintf("%q %s", way, when), func(t *testing.T) {
				t.Parallel()
				j := openPTY(t, 80, 24).launchJob()
				j.watch(Link{BitsPerSecond: 56000, RoundTrip: 400 * time.Millisecond})
				j.awaitRawMode()
				if when == "in play" {
					j.see("q quit").send("p++++").see("speed 8")
				}
				if way == "SIGTERM" {
					j.terminate()
				} else {
					j.master.WriteString(way) // round the link, so ahead of the answers
				}
				WantEqual(t, "left for the shell", j.leftForTheShell(), "")
			})
		}
	}
}

func TestTheWatchdogWaitsForAnswers(t *testing.T) {
	t.Parallel()
	j := openPTY(t, 80, 24).launchJob()
	j.watch(Link{}).loseAnswers().provoke("j")
	j.terminate()
	time.Sleep(exitPatience + 300*time.Millisecond)
	j.answerLastQuery()
	WantEqual(t, "left for the shell", j.leftForTheShell(), "")
}

// A game that has stopped waiting leaves the next key to the shell.
func TestLeavingDoesNotWaitInVain(t *testing.T) {
	for name, leave := range map[string]func(*pty){
		"for a lost answer": func(p *pty) {
			p.mute.Store(false)
			p.provoke("q")
		},
		"after a second Ctrl-C": func(p *pty) { p.provoke("\x03").send("\x03") },
		"after Ctrl-Z, Ctrl-C":  func(p *pty) { p.provoke("\x1a").send("\x03") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			leave(j.watch(Link{}).loseAnswers().provoke("j"))
			time.Sleep(answerPatience / 2)
			j.send("ls")
			WantEqual(t, "left for the shell", j.leftForTheShell(), "ls")
		})
	}
}

func TestWhatIsTypedAfterLeavingReachesTheShell(t *testing.T) {
	for _, way := range []string{"q", "\x03", "\x1a"} {
		t.Run(strconv.Quote(way), func(t *testing.T) {
			t.Parallel()
			j := openPTY(t, 80, 24).launchJob()
			j.mute.Store(true)
			j.watch(Link{}).see("q quit")
			time.Sleep(firstAnswerPatience)
			j.send(way + "ls")
			WantEqual(t, "left for the shell", j.leftForTheShell(), "ls")
		})
	}
}

// With no shell, the game comes straight back from the suspend, once it has
// waited in vain for its answers. The third probe would then be 5 s away.
func TestAnswersLostInASuspendHoldUpNoFrame(t *testing.T) {
	t.Parallel()
	p := openPTY(t, 80, 24).overLink(Link{}).loseAnswers().provoke("j")
	time.Sleep(2 * lateness)
	p.provoke("k").provoke("\x1a") // the first two probes
	asked := p.queries()
	p.awaitOutput(leaveScreen + enterScreen)
	resumed := time.Now()
	p.awaitQueries(asked + 1)
	if held := time.Since(resumed); held > 2*firstProbeDelay {
		t.Errorf("the first frame after the suspend was held for %v", held)
	}
}
