//go:build linux

package main

import (
	"flag"
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var kills = flag.Int("kills", 15, "how many kills, and how many hang-ups, to survive")

func (u *user) plant(moves string) string {
	return writeFile(u.t, u.state("original.game"), header42+moves)
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := readFile(t, path); got != want {
		t.Errorf("%s has %.200q, want %.200q", path, got, want)
	}
}

func TestResume(t *testing.T) {
	u := newUser(t)
	u.play().send("asdwq").wantExit(0)
	g, err := parseGame("", readFile(t, u.state("original.game")), nil)
	check(t, err)
	u.play().seeBoard(g).send("dsaw").seeBoard(played(g.setup, "jklilkji")).send("uuuuuuuu").seeBoard(newGame(g.setup))
	for path, want := range map[string]os.FileMode{"": 0o700, "original.game": 0o600} {
		if info, err := os.Stat(u.state(path)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%q is not private: %v", path, err)
		}
	}
}

func TestOnlyAPlainGameWritesState(t *testing.T) {
	u := newUser(t)
	for _, option := range []string{"--seed=1", "--no-save", "--save=f", "--board=2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0"} {
		u.play(option).send("asdwasdwnyasdwq").wantExit(0)
	}
	if _, err := os.Stat(u.home + "/.local"); err == nil {
		t.Error("there is a state folder")
	}
	u.env = append(u.env, "XDG_STATE_HOME="+u.home+"/a/b")
	u.play("--rules", "sum").send("q").wantExit(0)
	wantText(t, readFile(t, u.home+"/a/b/2048/sum.game"), "rules sum")
}

func TestNamedSave(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, u.home+"/f", "")
	u.pipe("aauuu", "--save", "f", "--seed", "42")
	u.pipe("a?s?", "--save", file, "--seed", "42", "--rules", "original")
	wantFile(t, file, header42+"jjuuj?k")
	for _, option := range []string{"--seed=1", "--rules=sum", "--board=2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0"} {
		if got := u.pipe("a", "--save", "f", option); got.status != 2 || !strings.Contains(got.stderr, option[:6]) {
			t.Errorf("%s: %+v", option, got)
		}
	}
	u.pipe("nynn", "--save", "f")
	if wantFile(t, file+".old", header42+"jjuuj?k"); !strings.HasSuffix(readFile(t, file), "\nmoves ") {
		t.Error("n did not start a new file")
	}
	puzzle := string(formatGame(newGame(setup{original, 1, nearlyOver})))
	u.pipe("n", "--save", writeFile(t, file, puzzle))
	wantFile(t, file+".old", puzzle)
}

func TestBadNamedFileIsLeftAlone(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, u.home+"/f", header42+"jx")
	check(t, unix.Mkfifo(u.home+"/fifo", 0o600))
	for args, want := range map[string]string{
		"--save=f": "f:4: ", "--replay=f": "f:4: ", "--save=no/f": "no/f: no such", "--replay=\x1b": `\x1b: no such`,
		"--save=.": "not a regular", "--save=fifo": "not a regular", "--replay=/dev/zero": "4 MiB", "--replay=/dev/null": "empty",
	} {
		if got := u.pipe("asd", args); got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
	wantFile(t, file, header42+"jx")
}

func TestNoDrawnMoveIsLost(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for round := range 2 * *kills {
		u := newUser(t)
		file, keys := u.plant(""), playableKeys(seed42, r, "ijkl", 80)
		p := u.play()
		typed := make(chan struct{})
		go func() {
			defer close(typed)
			for i := range keys {
				p.master.WriteString(keys[i : i+1])
				time.Sleep(50 * time.Microsecond)
			}
		}()
		if time.Sleep(time.Duration(r.Intn(20000)) * time.Microsecond); round%2 == 0 {
			p.cmd.Process.Kill()
		} else {
			p.master.Close()
		}
		p.wait()
		<-typed
		// Each move adds a 2, so the sum of the last whole frame counts the moves.
		drawn, e := 0, newEmulator(80, 24)
		for _, frame := range strings.SplitAfter(p.output(), "q quit") {
			if e.feed([]byte(frame)); strings.HasSuffix(frame, "q quit") {
				b := boardIn(e.text())
				drawn = b.sum()/2 - 2
			}
		}
		saved := strings.TrimPrefix(readFile(t, file), header42)
		if len(saved) < drawn || !strings.HasPrefix(keys, saved) {
			t.Fatalf("round %d: %d moves drawn, and %q saved", round, drawn, saved)
		}
		u.play().seeBoard(played(seed42, saved)).send("q").wantExit(0)
	}
}

func TestTakeover(t *testing.T) {
	for oldKeys, status := range map[string]int{"d": 1, "ny": 1, "u": 1, "x": 1, "q": 0} {
		for _, newKeys := range []string{"", "k"} {
			u := newUser(t)
			file := u.plant("")
			old := u.play().send("a").see("Score 4")
			old.cmd.Process.Signal(unix.SIGSTOP) // the new one needs nothing from it
			current := u.play().send(newKeys).seeBoard(played(seed42, "j"+newKeys))
			old.cmd.Process.Signal(unix.SIGCONT)
			wantText(t, old.send(oldKeys).wantExit(status).output(), "taken over")
			current.send("l").seeBoard(played(seed42, "j"+newKeys+"l"))
			wantFile(t, file, header42+"j"+newKeys+"l")
		}
	}
}

func TestRemovedFileIsWrittenAgain(t *testing.T) {
	u := newUser(t)
	file := u.plant("j")
	p := u.play()
	check(t, os.Remove(file))
	p.send("kq").wantExit(0)
	wantFile(t, file, header42+"jk")
}

func TestDamagedStateIsSetAsideAndLaterVersionsLeftAlone(t *testing.T) {
	u := newUser(t)
	for _, aside := range []string{".bad", ".bad-2"} {
		game, scores := u.plant("jx"+aside), writeFile(t, u.state("scores"), "2048 scores 1\n"+aside)
		onPTY(t, u.command(binary)).see("original.game" + aside + " (original.game:4: ").see("scores" + aside + " (scores:2: ").send("q").wantExit(0)
		wantFile(t, game+aside, header42+"jx"+aside)
		wantFile(t, scores+aside, "2048 scores 1\n"+aside)
	}
	scores := writeFile(t, u.state("scores"), "2048 scores 2\n")
	u.plant("j")
	u.play().see("Scores not saved: scores:1: version 2").send("nyq").wantExit(0)
	game := writeFile(t, u.state("original.game"), "2048 game 2\n")
	onPTY(t, u.command(binary)).see("not being saved: original.game:1: version 2").send("asdnyq").wantExit(0)
	wantFile(t, scores, "2048 scores 2\n")
	wantFile(t, game, "2048 game 2\n")
}

func TestPlaysOnWithNowhereToSave(t *testing.T) {
	for _, home := range []string{"", "/missing", "/file"} {
		u := newUser(t)
		if writeFile(t, u.home+"/file", ""); home != "" {
			home = u.home + home
		}
		u.env[0] = "HOME=" + home
		onPTY(t, u.command(binary)).see("not being saved").send("asdwq").wantExit(0)
		if files, _ := os.ReadDir(u.home); len(files) != 1 {
			t.Errorf("made %v", files)
		}
	}
}

func TestReadOnlyHomeStillResumes(t *testing.T) {
	const nobody = 65534
	u := newUser(t)
	file, cmd := u.plant("j"), u.command(binary)
	if os.Geteuid() == 0 { // root can write anywhere
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		check(t, exec.Command("chown", "-R", decimal(nobody), u.home).Run())
		check(t, os.Chmod(filepath.Dir(u.home), 0o755))
		check(t, os.Chmod(filepath.Dir(binary), 0o755))
	}
	check(t, exec.Command("chmod", "-R", "a-w", u.home).Run())
	defer exec.Command("chmod", "-R", "u+w", u.home).Run()
	onPTY(t, cmd).see("not being saved").send("k").seeBoard(played(seed42, "jk")).send("q").wantExit(0)
	wantFile(t, file, header42+"j")
}

// A limit on file size fails writes as a full disk does, and needs no root.
func TestFullDiskLeavesNoGap(t *testing.T) {
	u := newUser(t)
	file := u.plant("j")
	p := u.play()
	limit := func(bytes uint64) {
		check(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(0)
	p.send("kl").seeBoard(played(seed42, "jkl")).see("not being saved")
	limit(unix.RLIM_INFINITY)
	p.send("i").seeBoard(played(seed42, "jkli"))
	wantFile(t, file, header42+"jkli")
	limit(0)
	p.send("ny").see("Score 0").see("not being saved")
	wantFile(t, file, header42+"jkli")
	limit(unix.RLIM_INFINITY)
	p.send("asq").wantExit(0)
	wantFile(t, file+".old", header42+"jkli")
	wantText(t, readFile(t, u.state("scores")), " "+decimal(played(seed42, "jkli").score)+" 4 4 0 ")
	if litter, _ := filepath.Glob(u.state(".2048*")); litter != nil {
		t.Errorf("left %v", litter)
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, link := range []func(string, string) error{os.Symlink, os.Link} {
		for _, contents := range []string{"", header42 + "j"} {
			u := newUser(t)
			victim := writeFile(t, u.home+"/victim", contents)
			check(t, os.MkdirAll(u.state(""), 0o700))
			for _, path := range []string{u.state("original.game"), u.state("original.game.old"), u.state("scores"), u.home + "/f", u.home + "/f.old"} {
				check(t, link(victim, path))
			}
			onPTY(t, u.command(binary)).see("Score").send("asdwasdwnyasq").wantExit(0)
			u.pipe("asdwny", "--save", "f")
			wantFile(t, victim, contents)
		}
	}
	u, elsewhere := newUser(t), t.TempDir()
	check(t, os.Symlink(elsewhere, u.home+"/2048"))
	u.env = append(u.env, "XDG_STATE_HOME="+u.home)
	onPTY(t, u.command(binary)).see("not being saved").send("asq").wantExit(0)
	if files, _ := os.ReadDir(elsewhere); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}

func TestGameNearTheLimitIsRewritten(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, u.home+"/f", header42+strings.Repeat("ju", (maxFileSize-len(header42)-3)/2)+"j?k")
	if u.pipe("", "--save", "f"); len(readFile(t, file)) != maxFileSize {
		t.Error("opening alone changed it")
	}
	u.pipe("li", "--save", "f")
	wantFile(t, file, header42+"j?kli")
}

// scores returns the rows of --scores, each without its date.
func (u *user) scores() (rows []string) {
	got := u.pipe("", "--scores")
	for _, line := range strings.Split(strings.TrimSpace(got.stdout), "\n")[1:] {
		rows = append(rows, strings.Join(slices.Delete(strings.Fields(line), 5, 6), " "))
	}
	return rows
}

func TestAGameCountsOnceHoweverItEnds(t *testing.T) {
	u := newUser(t)
	wantRows := func(want ...string) {
		t.Helper()
		if got := u.scores(); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantRows()
	writeFile(t, u.state("original.game"), string(formatGame(newGame(setup{original, 9, nearlyOver}))))
	u.play().send("d").see("You win! Game over").send("udq").wantExit(0)
	u.play().see("Best 2048").send("nq").wantExit(0)
	const won = "original 2048 2048 1 1 9"
	wantRows(won)

	u.plant("")
	p := u.play().see("Best 2048").send("a").see("Score 4")
	p.cmd.Process.Kill()
	wantRows(won, "original 4 4 1 0 42 under way")
	u.play().send("?").see("Hint: ").send("sdwasdwasdwasdwq").wantExit(0)
	u.play().send("nyq").wantExit(0)
	wantRows(won, "original 4 4 1 0 42")
}

func TestAnEntryDependsOnTheKeysAlone(t *testing.T) {
	keys := playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 1e6)
	for _, moves := range []int{30, len(keys)} {
		want := played(seed42, keys[:5]).result()
		if moves == len(keys) { // a game over stands, though it was undone
			want = played(seed42, keys).result()
		}
		for _, quitHalfWay := range []bool{false, true} {
			u := newUser(t)
			if u.plant(keys[:moves]); quitHalfWay {
				u.play().send("q").wantExit(0)
			}
			u.play().send(strings.Repeat("u", moves-5) + "nyq").wantExit(0)
			if got := u.scores(); len(got) != 1 || got[0] != fmt.Sprint("original ", want.score, want.largest, want.moves, moves-5, 42) {
				t.Errorf("%d moves, quit %v: %q", moves, quitHalfWay, got)
			}
		}
	}
}

func TestTroubleAtExitIsReported(t *testing.T) {
	u := newUser(t)
	u.plant("j")
	p := u.play()
	writeFile(t, u.state("scores"), "junk")
	wantText(t, p.send("q").wantExit(0).output(), "2048: Damaged, moved to scores.bad")
}

func TestTwentyProcessesFinishAtOnce(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	u := newUser(t)
	var all []*exec.Cmd
	gate, open, _ := os.Pipe()
	for i := range 20 {
		cmd := u.command(self)
		cmd.Stdin, cmd.Env = gate, append(slices.Clip(u.env), "FINISH_GAME="+decimal(i))
		check(t, cmd.Start())
		all = append(all, cmd)
	}
	open.Close()
	var want scoreTable
	for i, cmd := range all {
		check(t, cmd.Wait())
		want.add(newEntry(finishedGame(i), 0))
	}
	got, err := parseScores("scores", readFile(t, u.state("scores")))
	check(t, err)
	for _, e := range want {
		if len(got) != 20 || !slices.ContainsFunc(got, func(g entry) bool { g.date = e.date; return g == e }) {
			t.Fatalf("%+v is not in %+v", e, got)
		}
	}
}

// With no garbage, the collector never runs and memory stays flat.
func TestASavedMoveDoesNotAllocate(t *testing.T) {
	s, err := openSession(&options{setup: seed42, file: t.TempDir() + "/f", text: &english}, false)
	check(t, err)
	if n := testing.AllocsPerRun(100, func() { s.press(keyLeft); s.view(); s.press(keyUndo) }); n > 0 || s.game.undos < 100 {
		t.Errorf("%v allocations, %d undos", n, s.game.undos)
	}
}
