//go:build linux

// The measurements behind make bench: what a move costs, and how far the screen
// falls behind on a slow link.

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

var originalSource = flag.String("original", "", "the C source, to measure too")

// A contender is a row of the table in docs/performance.md.
type contender struct {
	name    string
	command []string
	term    string
}

func contenders(b *testing.B) []contender {
	const xterm = "xterm-256color"
	release := makeBuild(b, runtime.GOARCH)
	all := []contender{
		{"2048", []string{release}, xterm},
		{"2048 --diff", []string{release, "--diff"}, xterm},
		{"2048 --diff --color never", []string{release, "--diff", "--color=never"}, xterm},
		{"2048, for GNU screen", []string{release}, "screen-256color"},
	}
	if *originalSource != "" {
		program := filepath.Join(b.TempDir(), "c2048")
		compiler := strings.Fields(cmp.Or(os.Getenv("CC"), "cc"))
		cc := exec.Command(compiler[0], compiler[1:]...)
		cc.Args = append(cc.Args, "-w", "-O2", "-static", "-o", program, *originalSource)
		cc.Dir = Root // where make was given the path
		if out, err := cc.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", cc, err, out)
		}
		all = append(all, contender{"The C program", []string{program}, xterm})
	}
	return all
}

// BenchmarkTable plays each program on an 80x24 pty, with the same random keys.
func BenchmarkTable(b *testing.B) {
	fmt.Println("\n| | Bytes a move | Key to whole frame | Peak memory |\n|---|---|---|---|")
	for _, c := range contenders(b) {
		bytes, median, peakKiB := c.measure(b)
		milliseconds := median.Seconds() * 1000
		fmt.Printf("| %s | %d | %.2f ms | %d KiB |\n", c.name, bytes, milliseconds, peakKiB)
	}
}

func (c contender) measure(b *testing.B) (meanBytes int, median time.Duration, peakKiB int) {
	const (
		moves   = 400
		startUp = 300 * time.Millisecond
		quiet   = 15 * time.Millisecond // after which a frame is taken to be whole
	)
	cmd := newUser(b, "TERM="+c.term).command(c.command[0], c.command[1:]...)
	p, r := openPTY(b, 80, 24).launch(cmd), rand.New(rand.NewSource(1))
	p.exchange("", startUp)
	var times []time.Duration
	total := 0
	for len(times) < moves {
		frame, took := p.exchange(RandomKeys(r, "ijkl", 1), quiet)
		if strings.Contains(p.screen.Text(), "Game over") {
			p.exchange("n", startUp)
		} else if frame != "" {
			times = append(times, took)
			total += len(frame)
		}
	}
	slices.Sort(times)
	return total / moves, times[moves/2], p.procValue("status", "VmHWM")
}

// BenchmarkTableOfTheSolver measures a guest who uses the solver, over a local network.
func BenchmarkTableOfTheSolver(b *testing.B) {
	const playFor = 10 * time.Second
	release := makeBuild(b, runtime.GOARCH)
	fmt.Println("\n| Effort | Memory after a hint | In autoplay | Share of a core |\n|---|---|---|---|")
	for _, effort := range []string{"6", "3"} {
		cmd := newUser(b, overSSH).command(release, "--seed", "42", "--effort", effort)
		p := openPTY(b, 80, 24).launch(cmd).watch(Link{RoundTrip: 5 * time.Millisecond})
		afterHint := p.see("q quit").send("?").see("Hint: ").procValue("status", "VmHWM")
		p.send("p++++").typeEvery(playFor, "p")
		inAutoplay := p.procValue("status", "VmHWM")
		p.send("q").wantExit(0)
		used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		fmt.Printf("| %s | %d KiB | %d KiB | %d%% |\n", effort, afterHint, inAutoplay, 100*used/playFor)
	}
}

// exchange sends keys and reads until the program has been quiet for a while.
// It returns the output, and how long the last byte of it took.
func (p *pty) exchange(keys string, quiet time.Duration) (output string, took time.Duration) {
	buffer := make([]byte, 1<<16)
	p.onMaster(func(fd int) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		start := time.Now()
		unix.Write(fd, []byte(keys))
		for {
			ready, err := unix.Poll(polled, int(quiet.Milliseconds()))
			if err == unix.EINTR {
				continue
			} else if ready == 0 {
				return
			}
			n, err := unix.Read(fd, buffer)
			Check(p.t, err)
			took = time.Since(start)
			output += string(buffer[:n])
		}
	})
	p.screen.Feed([]byte(output))
	return output, took
}

const (
	playBeforeStall = 2 * time.Second
	playAfterStall  = 5 * time.Second

	autoplay = 0 // in place of a number of keys a second; it runs at top speed
)

// A linkRow is one way to play on one link.
type linkRow struct {
	name        string
	link        Link
	keysASecond int
	playFor     time.Duration
	stallFor    time.Duration
	mute        bool
}

func linkRows() []linkRow {
	const seconds = time.Second
	const farAway = 300 * time.Millisecond
	var (
		slow        = Link{BitsPerSecond: 9600}
		slower      = Link{BitsPerSecond: 4800}
		modem       = Link{BitsPerSecond: 56000}
		far         = Link{RoundTrip: farAway}
		thenSlow    = Link{BitsPerSecond: 9600, QuickUntilStall: true}
		farThenSlow = Link{BitsPerSecond: 9600, QuickUntilStall: true, RoundTrip: farAway}
	)
	rows := []linkRow{
		{name: "9,600 bit/s", link: slow, keysASecond: 5, playFor: 4 * seconds},
		{name: "56 kbit/s", link: modem, playFor: 4 * seconds},
		{name: "56 kbit/s, no answers", link: modem, playFor: 4 * seconds, mute: true},
		{name: "Quick, 300 ms round trip", link: far, keysASecond: 10, playFor: 2 * seconds},
	}
	for _, row := range []linkRow{
		{name: "9,600 bit/s", link: slow},
		{name: "4,800 bit/s", link: slower},
		{name: "Quick, then 9,600 bit/s", link: thenSlow},
		{name: "Quick, then 9,600 bit/s, 300 ms round trip", link: farThenSlow},
	} {
		for _, stall := range []time.Duration{10 * seconds, 40 * seconds} {
			for _, keysASecond := range []int{autoplay, 8} {
				row.keysASecond = keysASecond
				row.stallFor = stall
				row.playFor = playBeforeStall + stall + playAfterStall
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (r linkRow) String() string {
	stall, keys := "None", "Autoplay"
	if r.stallFor > 0 {
		stall = fmt.Sprintf("%.0f s", r.stallFor.Seconds())
	}
	if r.keysASecond != autoplay {
		keys = fmt.Sprint(r.keysASecond, " a second")
	}
	return strings.Join([]string{r.name, stall, keys}, " | ")
}

// lag plays the row, and returns the time from the last key to the last byte.
func (r linkRow) lag(p *pty, moves string) time.Duration {
	moves = moves[:r.keysASecond*int(r.playFor.Seconds())]
	if r.stallFor > 0 {
		start := time.Now().Add(playBeforeStall)
		r.link.Stall.Store(&StallPeriod{Start: start, End: start.Add(r.stallFor)})
	}
	if r.keysASecond != autoplay {
		p.typeEvery(time.Second/time.Duration(r.keysASecond), moves)
	} else {
		p.send("p++++").typeEvery(r.playFor, "p")
	}
	lastKey := time.Now()
	lag := p.awaitSilence().Sub(lastKey)
	if r.keysASecond != autoplay {
		WantEqual(p.t, r.String(), BoardIn(p.text()), played(seed42, moves).board)
	}
	return lag
}

// awaitSilence returns when the last byte came.
func (p *pty) awaitSilence() time.Time {
	const silence = 4 * time.Second // longer than any frame takes
	for before := "none"; before != p.output(); time.Sleep(silence) {
		before = p.output()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastByte
}

// printLinkTable plays the rows side by side, as they mostly wait. They take
// turns to start, because autoplay on a quick link keeps a core busy.
func printLinkTable(b *testing.B, connect func(*pty, Link)) {
	rows, moves := linkRows(), solverMoves(b)
	lines := make([]string, len(rows))
	var running sync.WaitGroup
	for i, row := range rows {
		p := openPTY(b, 80, 24)
		p.mute.Store(row.mute)
		row.link.Stall = new(atomic.Pointer[StallPeriod])
		connect(p, row.link)
		running.Add(1)
		go func() {
			defer running.Done()
			p.see("q quit").awaitSilence()
			time.Sleep(time.Duration(i) * time.Second)
			lines[i] = fmt.Sprintf("| %v | %.2f s |\n", row, row.lag(p, moves).Seconds())
		}()
	}
	running.Wait()
	fmt.Printf("\n| Link | Stall | Keys | %s |\n|---|---|---|---|\n", b.Name())
	fmt.Print(strings.Join(lines, ""))
}

// BenchmarkLink measures how far the screen falls behind: on a simulated link,
// and through OpenSSH and a relay with the same limits.
func BenchmarkLink(b *testing.B) {
	b.Run("simulated", func(b *testing.B) {
		printLinkTable(b, func(p *pty, l Link) { p.overLink(l) })
	})
	b.Run("OpenSSH", func(b *testing.B) {
		s := startSSH(b, noKeyOptions)
		printLinkTable(b, func(p *pty, l Link) {
			p.launch(s.through(l).login("guest1", "-t", Binary(), "--seed", "42")).watch(Link{})
		})
	})
}
