//go:build linux

package main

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
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

var originalSource = flag.String("original", "", "path of the C program's source, to measure too")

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
		program := filepath.Join(b.TempDir(), "original")
		cc := strings.Fields(cmp.Or(os.Getenv("CC"), "cc"))
		args := append(cc[1:], "-w", "-O2", "-static", "-o", program, *originalSource)
		if out, err := exec.Command(cc[0], args...).CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%q", cc[0], err, out)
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
		frame, took := p.exchange(RandomKeys(r, moveLetters, 1), quiet)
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
