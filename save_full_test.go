//go:build linux

package main

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"

	"golang.org/x/sys/unix"
)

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
	filler := u.home + "/filler"
	if err := os.WriteFile(filler, make([]byte, 1<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		u.t.Fatalf("filling the disk gave %v, want no space", err)
	}
	return func() { Check(u.t, os.Remove(filler)) }
}

func TestTheFileCatchesUpAfterAFullDisk(t *testing.T) {
	u := onSmallDisk(t)
	// The file fills its block, so that the next move needs a new one.
	page := strings.Repeat("\n", os.Getpagesize()-len(header42)-1) + header42 + "j"
	file := WriteFile(t, u.state("original.game"), page)
	p := u.play()
	free := u.fillDisk()
	for n, keys := 1, "kli"; n <= len(keys); n++ {
		time.Sleep(15 * time.Millisecond) // so that each failed write moves the file's time on
		p.send(keys[n-1 : n]).seeBoard(played(seed42, "j"+keys[:n])).see("not being saved")
	}
	free()
	p.send("j").seeBoard(played(seed42, "jklij"))
	WantFile(t, file, page+"klij")
}

func TestNewGamesOnAFullDiskLoseNothing(t *testing.T) {
	u, keys := onSmallDisk(t), movesOf42(60)
	file := u.plant(keys[:8])
	p := u.play()
	free := u.fillDisk()
	p.send(keys[8:] + "ny").see("not being saved").send("asdwnynp").see("Autoplay?")
	WantFile(t, file, header42+keys)
	WantFile(t, u.state("original.best"), header42+keys[:8])
	free()
	p.send("x")
	Eventually(t, func() bool { return !strings.Contains(p.text(), "being") }, p.text)
	p.cmd.Process.Kill()
	WantFile(t, u.state("original.best"), header42+keys)
	WantText(t, u.scores(), scoreLine(played(seed42, keys).result()))
	WantEqual(t, "files", u.stateFiles(), "original.best original.game original.game.old scores")
}

func TestAScoreMadeOnAFullDiskCounts(t *testing.T) {
	u, keys := onSmallDisk(t), movesOf42(70)
	u.plant(keys[:8])
	u.play().send("q").wantExit(0)
	free := u.fillDisk()
	out := u.play().send(keys[8:] + "q").wantExit(0).output()
	WantText(t, out, "Scores not saved")
	WantEqual(t, "it claims a place", strings.Contains(out, "Place"), false)
	free()
	want := scoreLine(played(seed42, keys).result())
	WantEqual(t, "--scores", u.scores(), want+" under way")
	p := u.play()
	WantFile(t, u.state("original.best"), header42+keys)
	p.send("nyq").wantExit(0)
	WantEqual(t, "--scores after n", u.scores(), want)
}

func TestAGameOverOnAFullDiskStaysDue(t *testing.T) {
	u := onSmallDisk(t)
	u.plantSetup(setup{original, 9, nearlyOver})
	p := u.play()
	free := u.fillDisk()
	p.send("d").see("Scores not saved")
	free()
	p.send("u").see("Score 0")
	WantText(t, ReadFile(t, u.state("scores")), "original 2048 2048 1 0 ")
	WantEqual(t, "the best game's moves", string(u.savedGame("original.best").keys), "l")
}

func TestAGameResumedOnAFullDiskStaysDue(t *testing.T) {
	u := onSmallDisk(t)
	u.plant("j")
	free := u.fillDisk()
	p := u.play().see("Scores not saved").send("k").seeBoard(played(seed42, "jk"))
	WantEqual(t, "files", u.stateFiles(), "original.game")
	free()
	p.send("l").seeBoard(played(seed42, "jkl"))
	WantFile(t, u.state("original.best"), header42+"j")
}

func TestTakeoverNeedsNeitherTheLockNorRoom(t *testing.T) {
	t.Parallel()
	u := onSmallDisk(t)
	path := u.plant("j")
	old := u.play()
	u.fillDisk()
	stall(t, path)
	u.play()
	WantText(t, old.send("k").wantExit(1).output(), "taken over")
}

func TestANamedGameWithNoRoomSaysSo(t *testing.T) {
	u := onSmallDisk(t)
	u.fillDisk()
	got := u.pipe("as", "--save", "f")
	WantEqual(t, "standard error", got.stderr, "2048: not saved: f: no space left on device\n")
}

func TestEachLimitOnRoomIsLikeAFullDisk(t *testing.T) {
	for cause, want := range map[error]bool{
		unix.ENOSPC: true, unix.EDQUOT: true, unix.EFBIG: true, unix.EIO: false, unix.EACCES: false,
	} {
		WantEqual(t, cause.Error(), isNoRoom(fileError{"f", cause}), want)
	}
}
