//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand"
	"os"
	"strings"
	"testing"
	"time"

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
	wantText(t, u.play().send(keys[8:]+"q").wantExit(0).output(), "Scores not saved")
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

func TestEachLimitOnRoomIsLikeAFullDisk(t *testing.T) {
	for cause, want := range map[error]bool{
		unix.ENOSPC: true, unix.EDQUOT: true, unix.EFBIG: true, unix.EIO: false, unix.EACCES: false,
	} {
		wantEqual(t, cause.Error(), isNoRoom(fileError{"f", cause}), want)
	}
}
