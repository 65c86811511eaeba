//go:build linux

package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var (
	kills     = flag.Int("kills", 15, "how many kills, and how many hang-ups, to survive")
	allFaults = flag.Bool("faults", false, "kill and fail the program at every system call, not just a few")
)

// The formats.

func TestTextAsPeopleSaveIt(t *testing.T) {
	const clean = header42 + "jjklu?ij"
	for _, text := range []string{
		clean, clean + "\n", clean + "\r", clean + "\n\n  \n", clean + "\n # a note", "\ufeff" + clean, strings.ToUpper(clean),
		strings.ReplaceAll(clean+"\n", "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", " \t "), strings.ReplaceAll(clean, "\n", " \n\n# jk 注\n\t"),
		"# mine\n2048 game 1\nseed 42\nrules original\nmoves\nj j k\n# half way\nlu\n?ij",
	} {
		for _, more := range []string{"", "k"} {
			if more != "" {
				text += separator(text) + more
			}
			g, err := parseGame("f", text)
			if want := played(seed42, "jjklu?ij"+more); err != nil || !samePosition(g, want) || g.result() != want.result() {
				t.Errorf("%q: got another game, or the error %v", text, err)
			}
		}
	}
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"# my notes":                           `f:1: not a 2048 game file`,
		"hello":                                `f:1: not a 2048 game file`,
		"2048 scores 1\n":                      `f:1: not a 2048 game file`,
		"\n2048 game 2\nwho knows":             `f:2: version 2 is from a later release`,
		"\xff\xfe2\x000\x00":                   `f:1: the file is UTF-16`,
		"2048 game 1\r\nrules chess":           `f:2: rules: "chess" is not`,
		"2048 game 1\n\n#\nseed -1":            `f:4: seed: "-1" is not`,
		"2048 game 1\nseed 1\nseed 1":          `f:3: a second seed line`,
		"2048 game 1\nboard 2 2":               `f:2: board: needs 16 cells, not 2`,
		"2048 game 1\n\x1b[2J red":             `f:2: "\x1b[2j" is not rules`,
		"2048 game 1\nseed 1\nmoves j":         `f:3: no rules line`,
		"2048 game 1\nrules sum\nmoves j":      `f:3: no seed line`,
		"2048 game 1\nrules sum\nseed 4":       `f:3: the file ends before its moves line`,
		header42 + "jj\nkw":                    `f:5: "w" is not one of the moves`,
		header42 + "Ū":                         `f:4: "Ū" is not one of the moves`,
		header42 + "juu":                       `f:4: move 3, "u", changes nothing`,
		header42 + strings.Repeat("ju", 2<<20): `f:1: the file is larger than the limit of 4 MiB`,
	} {
		if _, err := parseGame("f", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestFileCutAtEveryByte(t *testing.T) {
	s := setup{standard, 12345, board{2, 4, 15: 128}}
	head, keys := string(formatGame(newGame(s))), playableKeys(s, rand.New(rand.NewSource(1)), "ijklu", 200)
	for n := 1; n <= len(head+keys); n++ {
		text := (head + keys)[:n]
		g, err := parseGame("f", text)
		if n < len(head)-1 {
			if err == nil || !regexp.MustCompile(`^f:\d: .+`).MatchString(err.Error()) {
				t.Errorf("%q: got %v, want a fault with its place", text, err)
			}
			continue
		}
		if err != nil || !samePosition(g, played(s, keys[:max(n-len(head), 0)])) {
			t.Errorf("%q: got another game, or the error %v", text, err)
		}
		if n == len(head)-1 && text+separator(text) != head {
			t.Errorf("cannot append to %q", text)
		}
	}
}

func TestRewriteKeepsHelpAndNeverRaisesTheResult(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 200 {
		g := played(seed42, randomKeys(r, "ijklu", 30)+"?"+randomKeys(r, "ijkluuuu", 30))
		again, err := parseGame("f", string(formatGame(g)))
		check(t, err)
		if !samePosition(g, again) || again.result().score > g.result().score {
			t.Fatalf("%s: got %v and %+v, want %v and at most %+v", formatGame(g), again.board, again.result(), g.board, g.result())
		}
	}
}

func FuzzLoader(f *testing.F) {
	for _, name := range []string{"v1.game", "v1-board.game", "v1.scores"} {
		f.Add(readFile(f, "testdata/"+name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, gameErr := parseGame("f", text)
		table, scoresErr := parseScores("f", text)
		for _, err := range []error{gameErr, scoresErr} {
			if err != nil && (!strings.HasPrefix(err.Error(), "f:") || printable(err.Error()) != err.Error()) {
				t.Errorf("unclear error %q", err)
			}
		}
		if again, err := parseScores("f", string(table.format())); err != nil || !slices.Equal(again, table) {
			t.Errorf("the scores change when written: %v", err)
		}
		if g == nil {
			return
		}
		for _, text := range []string{string(formatGame(g)), text + separator(text) + "?"} {
			again, err := parseGame("f", text)
			if err != nil || !samePosition(again, g) {
				t.Errorf("%q is another game: %v", text, err)
			}
			g.markHelped()
		}
	})
}

func TestScoresKeepTheTenBestOfEachRuleSet(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	var table scoreTable
	var all []entry
	for score := range 500 {
		e := entry{rules: ruleSets[r.Intn(4)], result: result{score: 1 + score*7919%500, moves: 1}, seed: uint32(score)}
		before := slices.Clone(table)
		if changed := table.add(e); changed == slices.Equal(before, table) {
			t.Fatalf("adding %+v: changed is %v, want %v", e, changed, !changed)
		}
		all = append(all, e)
	}
	for _, rules := range ruleSets {
		others := func(e entry) bool { return e.rules != rules }
		want := slices.DeleteFunc(slices.Clone(all), others)
		slices.SortFunc(want, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
		if got := slices.DeleteFunc(slices.Clone(table), others); !slices.Equal(got, want[:min(10, len(want))]) {
			t.Errorf("%s: got %+v, want %+v", rules.name, got, want[:10])
		}
	}
}

// Resuming and taking over.

func TestResume(t *testing.T) {
	u := newUser(t)
	u.play().send("asdwq").wantExit(0)
	g, err := parseGame("", readFile(t, u.state("original.game")))
	check(t, err)
	u.play().seeBoard(g).send("dsaw").seeBoard(played(g.setup, "jklilkji")).send("uuuuuuuu").seeBoard(newGame(g.setup))
}

func TestStateFolderIsMadeWhereAsked(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "XDG_STATE_HOME="+u.home+"/a/b")
	u.play("--rules", "sum").send("q").wantExit(0)
	wantText(t, readFile(t, u.home+"/a/b/2048/sum.game"), "rules sum")
}

func TestAPipeIsNoSaveFile(t *testing.T) {
	u := newUser(t)
	check(t, unix.Mkfifo(u.home+"/f", 0o600))
	wantEqual(t, "--save", u.pipe("a", "--save", "f"), outcome{stderr: "2048: f: is not a regular file\n", status: 1})
}

func TestTakeover(t *testing.T) {
	for oldKeys, status := range map[string]int{"d": 1, "ny": 1, "u": 1, "x": 1, "\x0c": 1, "q": 0} {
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

// stall does what a process does that stops in the middle of saving a move.
func stall(t *testing.T, path string) (file *os.File) {
	dir, err := os.Open(filepath.Dir(path))
	check(t, err)
	check(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	check(t, err)
	t.Cleanup(func() { dir.Close(); file.Close() })
	return file
}

func TestAStalledProcessNeitherFreezesNorDamagesTheNext(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.plant("j")
	stalled := stall(t, path)
	p := u.play().send("k").seeBoard(played(seed42, "jk"))
	stalled.WriteString("i")
	p.send("lq").wantExit(0)
	wantFile(t, path, header42+"jkl")
}

func TestAProcessThatWakesFromAStallSeesTheTakeover(t *testing.T) {
	for name, wake := range map[string]func(*store){
		"a move": func(st *store) { st.game.move(left) },
		"n":      func(st *store) { st.restart(1) },
	} {
		st, path := &store{game: newGame(seed42)}, t.TempDir()+"/f"
		check(t, st.openNamed(path, nil))
		st.change(func() {
			check(t, os.Rename(writeFile(t, path+".copy", header42+"k"), path))
			wake(st)
		})
		wantEqual(t, "the game is still ours after "+name, st.change(func() {}), false)
		wantFile(t, path, header42+"k")
	}
}

func TestWhatIsRemovedDuringPlayIsWrittenAgain(t *testing.T) {
	for _, removed := range []string{"/.local/state/2048/original.game", "/.local/state/2048", "/.local"} {
		u := newUser(t)
		file := u.plant("j")
		p := u.play()
		check(t, os.RemoveAll(u.home+removed))
		p.send("k").seeBoard(played(seed42, "jk"))
		wantFile(t, file, header42+"jk")
		p.send("lq").wantExit(0)
		wantFile(t, file, header42+"jkl")
	}
}

func TestAGameInARemadeFolderTakesOver(t *testing.T) {
	u := newUser(t)
	old := u.play()
	check(t, os.RemoveAll(u.state("")))
	file := u.plant("j")
	wantText(t, old.send("k").wantExit(1).output(), "taken over")
	wantFile(t, file, header42+"j")
}

func TestGameNearTheLimitIsRewritten(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, u.home+"/f", header42+strings.Repeat("ju", (maxFileSize-len(header42)-3)/2)+"j?k")
	u.pipe("", "--save", "f")
	wantEqual(t, "the size after opening alone", len(readFile(t, file)), maxFileSize)
	u.pipe("li", "--save", "f")
	wantFile(t, file, header42+"j?kli")
}

// With no garbage, the collector never runs and memory stays level.
func TestASavedMoveDoesNotAllocate(t *testing.T) {
	s := testSession(seed42)
	check(t, s.store.openNamed(t.TempDir()+"/f", nil))
	allocations := testing.AllocsPerRun(100, func() { s.press(keyLeft); s.view(); s.press(keyUndo) })
	wantEqual(t, "allocations and undos", [2]int{int(allocations), s.game.undos}, [2]int{0, 101})
}

// Places that are not fit to save in.

func TestPlaysOnWithNowhereToSave(t *testing.T) {
	for _, home := range []string{"", "/missing", "/file"} {
		u := newUser(t)
		writeFile(t, u.home+"/file", "")
		if home != "" {
			home = u.home + home
		}
		u.env[0] = "HOME=" + home
		onPTY(t, u.command(binary)).see("not saved").see("not being saved").send("asdwq").wantExit(0)
		if files, _ := os.ReadDir(u.home); len(files) != 1 {
			t.Errorf("HOME=%s: got the files %v, want nothing new", home, files)
		}
	}
}

const nobody = 65534

// readOnly makes some paths so, for a command. As root can write anywhere, it runs as nobody.
func (u *user) readOnly(cmd *exec.Cmd, paths ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		check(u.t, exec.Command("chown", "-R", decimal(nobody), u.home).Run())
		check(u.t, os.Chmod(filepath.Dir(u.home), 0o755))
		check(u.t, os.Chmod(filepath.Dir(binary), 0o755))
	}
	check(u.t, exec.Command("chmod", append([]string{"a-w"}, paths...)...).Run())
	u.t.Cleanup(func() { exec.Command("chmod", "-R", "u+w", u.home).Run() })
	return cmd
}

func TestReadOnlyStateStillResumes(t *testing.T) {
	u := newUser(t)
	file := u.plant("j")
	p := onPTY(t, u.readOnly(u.command(binary), u.state(""), file))
	p.see("not being saved").send("k").seeBoard(played(seed42, "jk")).send("q").wantExit(0)
	wantFile(t, file, header42+"j")
}

func TestANamedFileInAReadOnlyFolderIsSaved(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, u.home+"/f", header42+"j")
	wantEqual(t, "standard error", pipeThrough(t, u.readOnly(u.command(binary, "--save", "f"), u.home), "kl").stderr, "")
	wantFile(t, file, header42+"jkl")
}

func TestAHomeOfSomeoneElsesIsUsedIfItIsWritable(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	u := newUser(t)
	cmd := u.readOnly(u.command(binary), u.home)
	check(t, os.Chown(u.home, nobody-1, nobody))
	check(t, os.Chmod(u.home, 0o775))
	onPTY(t, cmd).see("q quit").send("q").wantExit(0)
	wantEqual(t, "files", u.stateFiles(), "original.game")
}

func TestRootLeavesAnotherUsersHomeAlone(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	u := newUser(t)
	check(t, os.Chown(u.home, nobody, nobody))
	wantText(t, onPTY(t, u.command(binary)).see("not being saved").send("asq").wantExit(0).output(), "belongs to another user")
	files, _ := os.ReadDir(u.home)
	wantEqual(t, "files made in the home", len(files), 0)

	file := u.plant("j")
	check(t, os.Chown(u.state(""), nobody, nobody))
	wantText(t, onPTY(t, u.command(binary)).see("not being saved").send("asq").wantExit(0).output(), "belongs to another user")
	wantFile(t, file, header42+"j")

	u.env = append(u.env, "XDG_STATE_HOME="+u.home+"/asked")
	u.play().send("q").wantExit(0)
	wantText(t, readFile(t, u.home+"/asked/2048/original.game"), "moves")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, link := range []func(string, string) error{os.Symlink, os.Link} {
		for _, contents := range []string{"", header42 + "j"} {
			u := newUser(t)
			victim := writeFile(t, u.home+"/victim", contents)
			check(t, os.MkdirAll(u.state(""), 0o700))
			for _, path := range []string{u.state("original.game"), u.state("original.game.old"), u.state("original.best"), u.state(".original.game.2048-new"), u.state("scores"), u.home + "/f", u.home + "/f.old"} {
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
		t.Errorf("wrote %v through the link, want nothing", files)
	}
}

// Full disks, kills and failures.

// onSmallDisk returns a user whose home is a small tmpfs.
func onSmallDisk(t *testing.T) *user {
	u := newUser(t)
	if err := unix.Mount("tmpfs", u.home, "tmpfs", 0, "size=256k"); err != nil {
		t.Skipf("cannot mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { unix.Unmount(u.home, unix.MNT_DETACH) })
	return u
}

func (u *user) fillDisk() (free func()) {
	if err := os.WriteFile(u.home+"/filler", make([]byte, 1<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		u.t.Fatalf("filling the disk gave %v, want no space", err)
	}
	return func() { check(u.t, os.Remove(u.home+"/filler")) }
}

func TestTheFileCatchesUpAfterAFullDisk(t *testing.T) {
	u := onSmallDisk(t)
	page := strings.Repeat("\n", os.Getpagesize()-len(header42)-1) + header42 + "j" // the next move needs a new block
	file := writeFile(t, u.state("original.game"), page)
	p := u.play()
	free := u.fillDisk()
	for n, keys := 1, "kli"; n <= len(keys); n++ {
		time.Sleep(15 * time.Millisecond) // so that each failed write moves the file's time on
		p.send(keys[n-1 : n]).seeBoard(played(seed42, "j"+keys[:n])).see("not being saved")
	}
	free()
	p.send("j").seeBoard(played(seed42, "jklij"))
	wantFile(t, file, page+"klij")
}

func TestNewGamesOnAFullDiskLoseNothing(t *testing.T) {
	u := onSmallDisk(t)
	keys := playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 60)
	file := u.plant(keys)
	p := u.play()
	free := u.fillDisk()
	p.send("ny").see("Score 0").see("not being saved").send("asdwnynp").see("Autoplay?")
	wantFile(t, file, header42+keys)
	free()
	p.send("x")
	eventually(t, func() bool { return !strings.Contains(p.text(), "being") }, p.text)
	p.cmd.Process.Kill()
	wantFile(t, u.state("original.best"), header42+keys)
	wantText(t, readFile(t, u.state("scores")), fmt.Sprint("original ", played(seed42, keys).score))
	wantEqual(t, "files", u.stateFiles(), "original.best original.game original.game.old scores")
}

func TestAScoreMadeOnAFullDiskCounts(t *testing.T) {
	u := onSmallDisk(t)
	keys := playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 70)
	u.plant(keys[:8])
	u.play().send("q").wantExit(0)
	free := u.fillDisk()
	u.play().send(keys[8:] + "?").see("Hint: ").see("Scores not saved").send("q").wantExit(0)
	free()
	want := played(seed42, keys).result()
	wantEqual(t, "--scores", u.scores(), fmt.Sprint("original ", want.score, want.largest, 70, 0, 42, " under way"))
	u.play().send("nyq").wantExit(0)
	wantEqual(t, "--scores after n", u.scores(), fmt.Sprint("original ", want.score, want.largest, 70, 0, 42))
}

func TestScoresCatchUpAfterAFullDisk(t *testing.T) {
	u := onSmallDisk(t)
	writeFile(t, u.state("original.game"), string(formatGame(newGame(setup{original, 9, nearlyOver}))))
	p := u.play()
	free := u.fillDisk()
	p.send("d").see("Scores not saved")
	free()
	p.send("u").see("Score 0")
	wantText(t, readFile(t, u.state("scores")), "original 2048 2048 1 0 ")
}

func TestTakeoverNeedsNeitherTheLockNorRoom(t *testing.T) {
	t.Parallel()
	u := onSmallDisk(t)
	path := u.plant("j")
	old := u.play()
	u.fillDisk()
	stall(t, path)
	u.play()
	wantText(t, old.send("k").wantExit(1).output(), "taken over")
}

func TestANamedGameWithNoRoomSaysSo(t *testing.T) {
	u := onSmallDisk(t)
	u.fillDisk()
	wantEqual(t, "standard error", u.pipe("as", "--save", "f").stderr, "2048: not saved: f: no space left on device\n")
}

func (u *user) stateFiles() string {
	files, err := os.ReadDir(u.state(""))
	check(u.t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	return strings.Join(names, " ")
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
		time.Sleep(time.Duration(r.Intn(20000)) * time.Microsecond)
		if round%2 == 0 {
			p.cmd.Process.Kill()
		} else {
			p.master.Close()
		}
		p.wait()
		<-typed
		// Each move adds a 2, so the sum of the last whole frame counts the moves.
		drawn, e := 0, newEmulator(80, 24)
		for _, frame := range strings.SplitAfter(p.output(), "q quit") {
			e.feed([]byte(frame))
			if strings.HasSuffix(frame, "q quit") {
				b := boardIn(e.text())
				drawn = b.sum()/2 - 2
			}
		}
		saved := strings.TrimPrefix(readFile(t, file), header42)
		if len(saved) < drawn || !strings.HasPrefix(keys, saved) {
			t.Fatalf("round %d: %d moves drawn, and %q saved; want as many of %q", round, drawn, saved, keys)
		}
		u.play().seeBoard(played(seed42, saved)).send("q").wantExit(0)
	}
}

// TestAFaultAtAnySystemCall has strace kill the program, or fail a call, in a
// run that starts, moves, replaces the game, moves again and quits.
func TestAFaultAtAnySystemCall(t *testing.T) {
	strace := need(t, "strace")
	run := func(t *testing.T, options ...string) (u *user, frames []string) {
		u = newUser(t, "TERM=dumb") // which gets a frame for every key
		u.plant("j")
		writeFile(t, u.state("scores"), readFile(t, "testdata/v1.scores"))
		writeFile(t, u.state("original.best"), "2048 game 1\nrules original\nseed 1\nmoves ")
		p := openPTY(t, 80, 24)
		p.onMaster(func(fd int) { // so that the keys can be typed ahead
			p.before.Lflag &^= unix.ICANON | unix.ECHO
			check(t, unix.IoctlSetTermios(fd, unix.TCSETS, &p.before))
		})
		p.send("knyjkq").launch(u.command(strace, append(options, "-o", "calls", binary)...)).watch(link{}).wait()
		wantEqual(t, "it was taken over", strings.Contains(p.output(), "taken over"), false)
		return u, regexp.MustCompile(`(?s)2048  .*?q quit`).FindAllString(p.output(), -1)
	}
	u, frames := run(t)
	if len(frames) == 0 {
		t.Skip("strace cannot trace here")
	}
	seen := map[string]int{}
	for _, call := range regexp.MustCompile(`(?m)^\w+`).FindAllString(readFile(t, u.home+"/calls"), -1) {
		seen[call]++
		if !*allFaults && !slices.Contains([]string{"renameat", "fsync", "write"}, call) {
			continue
		}
		for _, fault := range []string{"signal=KILL", "error=EIO"} {
			injection := fmt.Sprintf("inject=%s:%s:when=%d", call, fault, seen[call])
			t.Run(injection, func(t *testing.T) {
				t.Parallel()
				u, frames := run(t, "-e", injection)
				u.wantAllThatWasDrawn(frames)
			})
		}
	}
}

func (u *user) wantAllThatWasDrawn(frames []string) {
	t := u.t
	load := func(name string) *game {
		g, err := parseGame(name, readFile(t, u.state(name)))
		check(t, err)
		return g
	}
	old, current := load("original.game"), load("original.game")
	if current.seed != 42 {
		old = load("original.game.old")
		wantEqual(t, "the replaced game's moves", string(old.journal), "jk")
	}
	// The frames are: the start, k, the question, the new deal, j and k. They are
	// owed unless the game could not be opened, or the last of them says "not saved".
	if n := len(frames); n > 0 && strings.Contains(frames[0], "Score 4") && !strings.Contains(frames[n-1], "not saved") {
		wantText(t, string(old.journal), "jk"[:min(n, 2)])
		if n > 3 && (current.seed == 42 || len(current.history) < len(played(current.setup, "jk"[:n-4]).history)) {
			t.Errorf("after %d frames the file has seed %d and the moves %q, want all that was drawn", n, current.seed, current.journal)
		}
	}
	load("original.best")
	u.play().send("q").wantExit(0)
	wantText(t, u.scores(), "original 20512 ", "original 1180 ", "sum 1302 ")
	wantEqual(t, "files after the next start", strings.Replace(u.stateFiles(), " original.game.old", "", 1), "original.best original.game scores")
}

// The scores.

// scores returns the rows of --scores, each without its date.
func (u *user) scores() string {
	var rows []string
	for _, line := range strings.Split(strings.TrimSpace(u.pipe("", "--scores").stdout), "\n")[1:] {
		rows = append(rows, strings.Join(slices.Delete(strings.Fields(line), 5, 6), " "))
	}
	return strings.Join(rows, "\n")
}

func TestAKilledGameCounts(t *testing.T) {
	u := newUser(t)
	u.plant("")
	u.play().send("a").see("Score 4").cmd.Process.Kill()
	wantEqual(t, "--scores", u.scores(), "original 4 4 1 0 42 under way")
}

func TestAnEntryKeepsItsPlaceInAFullTable(t *testing.T) {
	u, keys := newUser(t), playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 30)
	table := "2048 scores 1\n"
	for seed := range keptScores {
		table += fmt.Sprintln("original 20 8 9 0 2026-01-01", seed)
	}
	writeFile(t, u.state("scores"), table)
	u.plant(keys)
	u.play().send("q").wantExit(0)
	want := strings.Replace(u.scores(), " under way", "", 1)
	wantText(t, want, fmt.Sprint("original ", played(seed42, keys).score, " "))
	u.play().send(strings.Repeat("u", 29) + "nyq").wantExit(0)
	wantEqual(t, "--scores after the undos", u.scores(), want)
}

func TestAGameOverCountsThoughItWasUndone(t *testing.T) {
	u, keys := newUser(t), playableKeys(seed42, rand.New(rand.NewSource(1)), "ijkl", 1e6)
	u.plant(keys + "uuuuuuuuuuuuuuu")
	want := played(seed42, keys).result()
	wantEqual(t, "--scores", u.scores(), fmt.Sprint("original ", want.score, want.largest, want.moves, 15, 42, " under way"))
}

func finishedGame(n int) *game {
	s := setup{rules: ruleSets[n%4], seed: uint32(n)}
	return played(s, playableKeys(s, rand.New(rand.NewSource(1)), "ijkl", 1e6))
}

// This game ends when its input does. Each has a file of its own, as games that
// shared one would take it from each other.
func init() {
	roles["finish a game"] = func() error {
		n, _ := strconv.Atoi(os.Getenv("GAME"))
		st := &store{game: finishedGame(n), scored: true}
		st.game.journal = nil
		dir, err := makeState()
		if err != nil {
			return err
		}
		err = st.adopt(dir, decimal(n)+gameSuffix, "", nil)
		io.ReadAll(os.Stdin)
		st.change(st.enterScore)
		return err
	}
}

func TestTwentyProcessesFinishAtOnce(t *testing.T) {
	u := newUser(t)
	var all []*exec.Cmd
	gate, open, _ := os.Pipe()
	for i := range 20 {
		cmd := u.inRole("finish a game")
		cmd.Stdin, cmd.Env = gate, append(cmd.Env, "GAME="+decimal(i))
		check(t, cmd.Start())
		all = append(all, cmd)
	}
	open.Close()
	for _, cmd := range all {
		check(t, cmd.Wait())
	}
	scores := u.scores()
	for i := range all {
		g := finishedGame(i)
		wantText(t, scores, fmt.Sprint(g.rules.name+" ", g.score, g.board.largest(), len(g.history), 0, i))
	}
}
