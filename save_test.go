//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

func TestResume(t *testing.T) {
	u := newUser(t)
	u.play().send("asdwq").wantExit(0)
	g := u.savedGame("original.game")
	p := u.play().seeBoard(g)
	p.send("dsaw").seeBoard(played(g.setup, "jklilkji"))
	p.send("uuuuuuuu").seeBoard(newGame(g.setup))
}

func TestTakeover(t *testing.T) {
	for oldKeys, status := range map[string]int{
		"d": 1, "ny": 1, "u": 1, "x": 1, "t": 1, "\x0c": 1, "q": 0,
	} {
		for _, newKeys := range []string{"", "k"} {
			u := newUser(t)
			file := u.plant("")
			old := u.play().send("a").see("Score 4")
			old.cmd.Process.Signal(unix.SIGSTOP) // the new one needs nothing from it
			current := u.play().send(newKeys).seeBoard(played(seed42, "j"+newKeys))
			old.cmd.Process.Signal(unix.SIGCONT)
			WantText(t, old.send(oldKeys).wantExit(status).output(), "taken over")
			current.send("l").seeBoard(played(seed42, "j"+newKeys+"l"))
			WantFile(t, file, header42+"j"+newKeys+"l")
		}
	}
}

// stall does what a process does that stops in the middle of saving a move.
func stall(t *testing.T, path string) (file *os.File) {
	dir, err := os.Open(filepath.Dir(path))
	Check(t, err)
	Check(t, unix.Flock(int(dir.Fd()), unix.LOCK_EX))
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	Check(t, err)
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
	WantFile(t, path, header42+"jkl")
}

func TestAProcessThatWakesFromAStallSeesTheTakeover(t *testing.T) {
	for name, act := range map[string]func(*store){
		"a move": func(st *store) { st.game.move(left) },
		"n":      func(st *store) { st.restart(1) },
	} {
		st, path := &store{game: newGame(seed42)}, t.TempDir()+"/f"
		Check(t, st.openNamed(path, nil))
		act(st)
		// The stall comes after save has checked the file, and before it writes.
		Check(t, os.Rename(WriteFile(t, path+".copy", header42+"k"), path))
		Check(t, st.flush())
		WantEqual(t, "the game is still ours after "+name, st.save(), false)
		WantFile(t, path, header42+"k")
	}
}

func TestWhatIsRemovedDuringPlayIsWrittenAgain(t *testing.T) {
	for _, removed := range []string{"original.game", ".", "../.."} {
		u := newUser(t)
		file := u.plant("j")
		p := u.play()
		Check(t, os.RemoveAll(u.state(removed)))
		p.send("k").seeBoard(played(seed42, "jk"))
		WantFile(t, file, header42+"jk")
		p.send("lq").wantExit(0)
		WantFile(t, file, header42+"jkl")
	}
}

func TestAGameInARemadeFolderTakesOver(t *testing.T) {
	u := newUser(t)
	old := u.play()
	Check(t, os.RemoveAll(u.state("")))
	file := u.plant("j")
	WantText(t, old.send("k").wantExit(1).output(), "taken over")
	WantFile(t, file, header42+"j")
}

func TestGameNearTheLimitIsRewritten(t *testing.T) {
	u := newUser(t)
	room := maxFileSize - len(header42+"j?k")
	file := WriteFile(t, u.home+"/f", header42+strings.Repeat("ju", room/2)+"j?k")
	u.pipe("", "--save", "f")
	WantEqual(t, "the size after opening alone", len(ReadFile(t, file)), maxFileSize)
	u.pipe("li", "--save", "f")
	WantFile(t, file, header42+"j?kli")
}

// With no garbage, the collector never runs and memory stays level.
func TestASavedMoveDoesNotAllocate(t *testing.T) {
	s := testSession(seed42)
	Check(t, s.store.openNamed(t.TempDir()+"/f", nil))
	allocations := testing.AllocsPerRun(100, func() {
		s.press(keyLeft)
		s.view()
		s.press(keyUndo)
	})
	WantEqual(t, "allocations", allocations, 0)
	WantEqual(t, "moves were made and undone", s.game.undos > 0, true)
}

func TestAMoveThatSlipsInDuringATakeoverIsNotBuiltOn(t *testing.T) {
	path := WriteFile(t, t.TempDir()+"/f", header42+"j")
	oldProcessMoves := func(setup) error {
		WriteFile(t, path, header42+"ji")
		return nil
	}
	st := &store{game: newGame(seed42)}
	Check(t, st.openNamed(path, oldProcessMoves))
	st.game.move(down)
	st.save()
	WantFile(t, path, header42+"jk")
}
