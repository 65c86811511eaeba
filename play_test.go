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

func testSession(start setup) *session {
	g := newGame(start)
	return &session{
		playback: playback{game: g, speed: defaultSpeed}, store: &store{game: g}, words: &english,
		adviser: adviser{effort: 1, blocking: true, wake: func() {}},
	}
}

// after types keys, and returns the view that they lead to.
func after(t testing.TB, a activity, input string) view {
	t.Helper()
	var d decoder
	for _, c := range []byte(input) {
		if k := d.feed(c); k != keyNone && k != keyAnswer {
			check(t, a.press(k))
		}
	}
	return a.view()
}

func TestNewGameAsksFirst(t *testing.T) {
	for input, moves := range map[string]string{
		"ans": "j", "anq": "j", "anny": "j", "anxy": "j", "an\x1b[18~y": "j", "anss": "jk", "ay": "j", "a\x1b[200~ny\x1b[201~": "j",
	} {
		wantEqual(t, "the board after "+strconv.Quote(input), after(t, testSession(seed42), input).board, played(seed42, moves).board)
	}
	for _, input := range []string{"any", "anＹ", "an\x0cy", "n"} {
		s := testSession(seed42)
		after(t, s, input)
		if s.game.seed == 42 || len(s.game.history) > 0 {
			t.Errorf("%q leaves seed %d after %d moves, want a new game", input, s.game.seed, len(s.game.history))
		}
	}
}

func TestAnAnswerDeclinesNoQuestionAndCtrlCQuitsAtOne(t *testing.T) {
	p := newUser(t).play("--seed", "42").send("an").see("New game?").send("\x1b[0n\x1b[M   y").see("Score 0")
	p.send("asn").see("New game?").send("\x03").wantExit(0)
}

func TestGameOverKeepsTheBoard(t *testing.T) {
	s := testSession(setup{rules: original, start: nearlyOver})
	ended := after(t, s, "d")
	s.drawn()
	wantEqual(t, "won and over", ended.won && ended.over, true)
	wantEqual(t, "after more keys", after(t, s, "ddddwasd?p"), ended)
	wantEqual(t, "after undo", after(t, s, "u"), view{board: nearlyOver, newest: -1, rules: "original", best: 2048})
	fresh := after(t, s, "dn")
	wantEqual(t, "score, sum and best after n", [3]int{fresh.score, fresh.board.sum(), fresh.best}, [3]int{0, 4, 2048})
}

func TestWinIsShownAndEatsNoKey(t *testing.T) {
	start := setup{rules: original, start: board{1024, 1024}}
	s := testSession(start)
	v := after(t, s, "asd")
	wantEqual(t, "the board after keys that came together", v.board, played(start, "jkl").board)
	wantEqual(t, "the message before a frame", v.won, true)
	s.drawn()
	wantEqual(t, "the message after a frame and a move", after(t, s, "w").won, false)
}

func TestHintLastsUntilTheBoardChanges(t *testing.T) {
	s := testSession(seed42)
	if v := after(t, s, "a?+"); v.hint == keyNone || !v.helped || v.board != played(seed42, "j").board {
		t.Errorf("got %+v, want a hint, the mark of help and no move", v)
	}
	wantEqual(t, "the hint after a move", after(t, s, "s").hint, keyNone)
}

func TestAutoplay(t *testing.T) {
	s := testSession(seed42)
	after(t, s, "p++++++x")
	wantEqual(t, "a move is due at top speed", s.untilTick(false) <= 0, true)
	for range 50 {
		check(t, s.tick())
	}
	s.lastMove = time.Now().Add(time.Hour)
	wantEqual(t, "the extra pause when blind", (s.untilTick(true) - s.untilTick(false)).Round(120*time.Millisecond), 120*time.Millisecond)
	v := after(t, s, "a")
	wantEqual(t, "speed, moves and best after a move key", [3]int{v.speed, len(s.game.history), v.best}, [3]int{0, 50, 0})
	wantEqual(t, "the board after undoing it all", after(t, s, strings.Repeat("u", 50)).board, newGame(seed42).board)
}

func TestReplayStepsAndJumps(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	keys, at := playableKeys(seed42, r, "ijkluu", 60), 0
	film := &replay{keys: []key(keys), playback: playback{game: newGame(seed42)}}
	for _, c := range randomKeys(r, "aaaaaddddddwsun?", 1000) {
		at = min(max(at+map[rune]int{'a': -1, 'd': 1, 'w': -60, 's': 60}[c], 0), len(keys))
		if v, want := after(t, film, string(c)), played(seed42, keys[:at]); v.board != want.board || v.replayed != at {
			t.Fatalf("after %c: %v at key %d, want %v at key %d", c, v.board, v.replayed, want.board, at)
		}
	}
}

func TestAutoplayPlaysAWholeGame(t *testing.T) {
	u := newUser(t)
	u.play("--seed", "1", "--effort", "1", "--diff", "--rules", "even", "--save", "game").send("p++++").see("Game over")
	g, err := parseGame("", readFile(t, u.home+"/game"))
	check(t, err)
	wantEqual(t, "the saved game is over and helped", g.board.dead() && g.helped, true)
}

func TestKeysAreHeardAtTopSpeed(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.home+"/f", header42+strings.Repeat("ju", 1<<20))
	p := u.play("--replay", "f", "--diff", "--color", "never").send("++++").see("Replay, speed 8")
	p.send("w").see("Replay 0/").send("q").wantExit(0)

}

func TestKeysAreAnsweredDuringASearch(t *testing.T) {
	p := newUser(t).play("--seed", "42", "--effort", "9").send("?").see("Thinking")
	p.send("a?s?d").seeBoard(played(seed42, "jkl")).send("?\x03").wantExit(0)
}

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
	keys := string(long.journal[:1000]) + strings.Repeat(strings.Repeat("u", 500)+string(long.journal[500:1000]), 38)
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
