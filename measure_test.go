//go:build linux

package main

import (
	"debug/elf"
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// exchange sends keys and reads until the program has been quiet for a while.
// It returns the output, and how long the last byte of it took.
func (p *pty) exchange(keys string, quiet time.Duration) (output string, took time.Duration) {
	buffer := make([]byte, 1<<16)
	p.onMaster(func(fd int) {
		start := time.Now()
		unix.Write(fd, []byte(keys))
		for {
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(quiet.Milliseconds()))
			if err == unix.EINTR {
				continue
			} else if ready == 0 {
				return
			}
			n, err := unix.Read(fd, buffer)
			check(p.t, err)
			took, output = time.Since(start), output+string(buffer[:n])
		}
	})
	return output, took
}

func fileSize(b *testing.B, program string) string {
	file, err := elf.Open(program)
	check(b, err)
	defer file.Close()
	size := decimal(len(readFile(b, program)))
	if file.Section(".interp") != nil {
		size += " (dynamic)"
	}
	return size
}

// BenchmarkTable plays each program on an 80x24 pty, with the same random keys.
func BenchmarkTable(b *testing.B) {
	type contender struct {
		name    string
		command []string
		keys    string
		moves   int
		quiet   time.Duration
	}
	release := makeBuild(b, runtime.GOARCH)
	const quick = 15 * time.Millisecond
	all := []contender{
		{"2048, saving", []string{release}, "ijkl", 400, quick},
		{"2048 --no-save", []string{release, "--no-save"}, "ijkl", 400, quick},
		{"2048 --diff, saving", []string{release, "--diff"}, "ijkl", 400, quick},
		{"2048 --diff --color never, saving", []string{release, "--diff", "--color=never"}, "ijkl", 400, quick},
	}
	if *originalSource != "" {
		all = append(all, contender{"The C original", []string{compileC(b, "-static", "-s", *originalSource)}, "ijkl", 400, quick})
	}
	if _, err := os.Stat("/usr/games/2048"); err == nil {
		all = append(all, contender{"Debian's 2048", []string{"/usr/games/2048"}, "wasd", 40, 250 * time.Millisecond})
	}
	fmt.Println("\n| | File bytes | Bytes a move | Writes a move | Key to whole frame | Peak memory | Idle wake-ups |\n|---|---|---|---|---|---|---|")
	for _, c := range all {
		p, r := openPTY(b, 80, 24).launch(newUser(b).command(c.command[0], c.command[1:]...)), rand.New(rand.NewSource(1))
		p.exchange("", 300*time.Millisecond)
		var times []time.Duration
		bytes, writes := 0, 0
		for len(times) < c.moves {
			before := p.procValue("io", "syscw")
			frame, took := p.exchange(randomKeys(r, c.keys, 1), c.quiet)
			p.screen.feed([]byte(frame))
			if strings.Contains(p.screen.text(), "Game over") {
				frame, _ = p.exchange("n", 10*quick)
				p.screen.feed([]byte(frame))
			} else if frame != "" {
				times, bytes, writes = append(times, took), bytes+len(frame), writes+p.procValue("io", "syscw")-before
			}
		}
		slices.Sort(times)
		fmt.Printf("| %s | %s | %d | %.1f | %.3f ms | %d KiB | %d |\n", c.name, fileSize(b, c.command[0]), bytes/c.moves,
			float64(writes)/float64(c.moves), times[c.moves/2].Seconds()*1000, p.procValue("status", "VmHWM"), p.idleWakeUps())
	}
}

// idleWakeUps counts the times that any thread runs in two idle seconds.
func (p *pty) idleWakeUps() int {
	count := func() (n int) {
		tasks, _ := os.ReadDir("/proc/" + strconv.Itoa(p.cmd.Process.Pid) + "/task")
		for _, task := range tasks {
			n += p.procValue("task/"+task.Name()+"/status", "\nvoluntary_ctxt_switches") + p.procValue("task/"+task.Name()+"/status", "nonvoluntary_ctxt_switches")
		}
		return n
	}
	time.Sleep(300 * time.Millisecond)
	before := count()
	time.Sleep(2 * time.Second)
	return count() - before
}

// BenchmarkMemory gives the peak over 20,000 moves: in one game, which undos
// keep going, and in random games, with n after each game over.
func BenchmarkMemory(b *testing.B) {
	release, u, r := makeBuild(b, runtime.GOARCH), newUser(b), rand.New(rand.NewSource(1))
	typeSlowly := func(p *pty, keys string) *pty {
		for _, k := range keys {
			p.send(string(k))
			time.Sleep(200 * time.Microsecond) // so that most moves get a frame
		}
		return p
	}
	long := newGame(seed42)
	newSolver(testTables(), 3).playOut(long)
	keys := string(long.keys[:1000]) + strings.Repeat(strings.Repeat("u", 500)+string(long.keys[500:1000]), 38)
	u.plant("")
	p := onPTY(b, u.command(release)).see("q quit")
	fmt.Printf("1,000 moves in one game: %d KiB\n", typeSlowly(p, keys[:1000]).procValue("status", "VmHWM"))
	fmt.Printf("20,000 moves in one game: %d KiB\n", typeSlowly(p, keys[1000:]).procValue("status", "VmHWM"))

	u = newUser(b)
	p = onPTY(b, u.command(release)).see("q quit")
	for moves, games := 0, 0; moves < 20000; games++ {
		g, err := parseGame("", readFile(b, u.state("original.game")))
		check(b, err)
		keys := playableKeys(g.setup, r, "ijkl", 1e6)
		typeSlowly(p, keys).see("Game over").send("n").see("Score 0")
		moves += len(keys)
		if games%30 == 0 || moves >= 20000 {
			fmt.Printf("%d moves in %d games: %d KiB\n", moves, games+1, p.procValue("status", "VmHWM"))
		}
	}
}

// BenchmarkLoad starts the program on a large save, up to its first frame.
func BenchmarkLoad(b *testing.B) {
	long := newGame(setup{rules: original, seed: 42})
	newSolver(testTables(), 3).playOut(long)
	moves := strings.TrimPrefix(string(formatGame(long)), header42)
	for _, c := range []struct {
		name, repeated string
		size           int
	}{
		{"undos/1MiB", "ju", 1 << 20}, {"undos/2MiB", "ju", 2 << 20}, {"undos/4MiB", "ju", 4 << 20},
		{"whole-games-undone/4MiB", moves + strings.Repeat("u", len(moves)), 4 << 20},
		{"blank-lines/4MiB", "\n", 4 << 20}, {"refused/64MiB", "ju", 64 << 20},
	} {
		b.Run(c.name, func(b *testing.B) {
			u, peak := newUser(b), 0
			writeFile(b, u.home+"/f", (header42 + strings.Repeat(c.repeated, c.size/len(c.repeated)+1))[:c.size])
			for b.Loop() {
				if c.size > maxFileSize {
					wantText(b, u.pipe("", "--save", "f").stderr, "4 MiB")
					continue
				}
				p := u.play("--save", "f")
				peak = max(peak, p.procValue("status", "VmHWM"))
				p.send("q").wantExit(0)
			}
			b.ReportMetric(float64(peak), "peak-KiB")
		})
	}
}

// BenchmarkHint asks a fresh process for its first hint, on boards from all
// through a game. It gives the time from the key to the hint's frame.
func BenchmarkHint(b *testing.B) {
	g := newGame(setup{rules: standard, seed: 1})
	newSolver(testTables(), 3).playOut(g)
	moves := string(formatGame(g))
	for effort, boards := range map[int]int{defaultEffort: 200, maxEffort: 10} {
		b.Run("effort="+decimal(effort), func(b *testing.B) {
			var times []time.Duration
			u, peak := newUser(b), 0
			for i := range boards {
				writeFile(b, u.home+"/f", moves[:len(moves)-1-i*len(g.history)/boards])
				p := u.play("--save", "f", "--effort", decimal(effort))
				start := time.Now()
				p.send("?").see("Hint: ")
				times, peak = append(times, time.Since(start)), max(peak, p.procValue("status", "VmHWM"))
				p.send("q").wantExit(0)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[boards/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[boards-1].Seconds()*1000, "worst-ms")
			b.ReportMetric(float64(peak), "peak-KiB")
		})
	}
}

// BenchmarkFrame gives the time and bytes of a frame of random play, at 80x24.
func BenchmarkFrame(b *testing.B) {
	views := randomViews(1, 10000, false)
	for _, diff := range []bool{false, true} {
		for _, d := range displays {
			b.Run("diff="+strconv.FormatBool(diff)+"/colors="+decimal(d.colors)+"/bce="+strconv.FormatBool(d.erasesInColor), func(b *testing.B) {
				s, total := testScreen(d, &english, 80, 24), 0
				for i := range b.N {
					total += len(s.frame(views[i%len(views)], diff))
				}
				b.ReportMetric(float64(total)/float64(b.N), "bytes/frame")
			})
		}
	}
}
