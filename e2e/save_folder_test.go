//go:build linux

// Where games are saved, and where they must not be.

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
)

func TestStateFolderIsMadeWhereAsked(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "XDG_STATE_HOME="+u.home+"/a/b")
	u.play("--rules", "sum").send("q").wantExit(0)
	WantText(t, ReadFile(t, u.home+"/a/b/2048/sum.game"), "rules sum")
}

func TestAPipeIsNoSaveFile(t *testing.T) {
	u := newUser(t)
	Check(t, unix.Mkfifo(u.home+"/f", 0o600))
	want := outcome{stderr: "2048: f: is not a regular file\n", status: 1}
	WantEqual(t, "--save", u.pipe("a", "--save", "f"), want)
}

func TestPlaysOnWithNowhereToSave(t *testing.T) {
	for _, home := range []string{"", "/missing", "/file"} {
		u := newUser(t)
		WriteFile(t, u.home+"/file", "")
		if home != "" {
			home = u.home + home
		}
		u.env[0] = "HOME=" + home
		p := onPTY(t, u.command(Binary())).see("not saved").see("not being saved")
		p.send("asdwq").wantExit(0)
		if files, _ := os.ReadDir(u.home); len(files) != 1 {
			t.Errorf("HOME=%s: got the files %v, want nothing new", home, files)
		}
	}
}

const nobody = 65534

func needRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
}

// readOnly makes some paths so, for a command. As root can write anywhere, it runs as nobody.
func (u *user) readOnly(cmd *exec.Cmd, paths ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		asNobody := &syscall.Credential{Uid: nobody, Gid: nobody}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: asNobody}
		Check(u.t, exec.Command("chown", "-R", strconv.Itoa(nobody), u.home).Run())
		Check(u.t, os.Chmod(filepath.Dir(u.home), 0o755))
		Check(u.t, os.Chmod(filepath.Dir(Binary()), 0o755))
	}
	Check(u.t, exec.Command("chmod", append([]string{"a-w"}, paths...)...).Run())
	u.t.Cleanup(func() { exec.Command("chmod", "-R", "u+w", u.home).Run() })
	return cmd
}

func TestReadOnlyStateStillResumes(t *testing.T) {
	u := newUser(t)
	file := u.plant("j")
	p := onPTY(t, u.readOnly(u.command(Binary()), u.state(""), file))
	p.see("not being saved").send("k").seeBoard(played(seed42, "jk")).send("q").wantExit(0)
	WantFile(t, file, header42+"j")
}

func TestANamedFileInAReadOnlyFolderIsSaved(t *testing.T) {
	u := newUser(t)
	file := WriteFile(t, u.home+"/f", header42+"j")
	cmd := u.readOnly(u.command(Binary(), "--save", "f"), u.home)
	WantEqual(t, "standard error", pipeThrough(t, cmd, "kl").stderr, "")
	WantFile(t, file, header42+"jkl")
}

func TestAHomeOfSomeoneElsesIsUsedIfItIsWritable(t *testing.T) {
	needRoot(t)
	u := newUser(t)
	cmd := u.readOnly(u.command(Binary()), u.home)
	Check(t, os.Chown(u.home, nobody-1, nobody))
	Check(t, os.Chmod(u.home, 0o775))
	onPTY(t, cmd).see("q quit").send("q").wantExit(0)
	WantEqual(t, "files", u.stateFiles(), "original.game")
}

func TestRootLeavesAnotherUsersHomeAlone(t *testing.T) {
	needRoot(t)
	u := newUser(t)
	playUnsaved := func(env ...string) {
		cmd := u.command(Binary())
		cmd.Env = slices.Concat(cmd.Env, env)
		p := onPTY(t, cmd).see("not being saved").send("asq").wantExit(0)
		WantText(t, p.output(), "belongs to another user")
	}
	Check(t, os.Chown(u.home, nobody, nobody))
	playUnsaved()
	link := t.TempDir() + "/link"
	Check(t, os.Symlink(u.home, link))
	for _, named := range []string{u.home, u.home + "/.local/state", link + "/state"} {
		playUnsaved("HOME="+t.TempDir(), "XDG_STATE_HOME="+named)
	}
	files, _ := os.ReadDir(u.home)
	WantEqual(t, "files made in the home", len(files), 0)

	file := u.plant("j")
	Check(t, os.Chown(u.state(""), nobody, nobody))
	playUnsaved()
	WantFile(t, file, header42+"j")

	// A state folder that root already has there goes on working.
	Check(t, os.MkdirAll(u.home+"/asked/2048", 0o700))
	Check(t, os.Chown(u.home+"/asked", nobody, nobody))
	u.env = append(u.env, "XDG_STATE_HOME="+u.home+"/asked")
	u.play().send("q").wantExit(0)
	WantText(t, ReadFile(t, u.home+"/asked/2048/original.game"), "moves")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, link := range []func(string, string) error{os.Symlink, os.Link} {
		for _, contents := range []string{"", header42 + "j"} {
			u := newUser(t)
			victim := WriteFile(t, u.home+"/victim", contents)
			Check(t, os.MkdirAll(u.state(""), 0o700))
			for _, path := range []string{
				u.state("original.game"), u.state("original.game.old"), u.state("original.best"),
				u.state(".original.game.2048-new"), u.state("scores"),
				u.home + "/f", u.home + "/f.old",
			} {
				Check(t, link(victim, path))
			}
			onPTY(t, u.command(Binary())).see("Score").send("asdwasdwnyasq").wantExit(0)
			u.pipe("asdwny", "--save", "f")
			WantFile(t, victim, contents)
		}
	}
}

// linkState makes the user's state folder a link to ~/synced. That is a link too, to a new
// folder, which it returns.
func (u *user) linkState() (target string) {
	target = u.t.TempDir()
	Check(u.t, os.MkdirAll(u.state(".."), 0o700))
	Check(u.t, os.Symlink("../../synced/", u.state("")))
	Check(u.t, os.Symlink(target, u.home+"/synced"))
	return target
}

func TestAStateFolderMayBeTheUsersOwnLink(t *testing.T) {
	u := newUser(t)
	file := WriteFile(t, u.linkState()+"/original.game", header42)
	u.play().send("aq").wantExit(0)
	WantFile(t, file, header42+"j")
	WantEqual(t, "the scores", u.scores(), "original 4 4 1 0 42 under way")
}

func TestALinkToAMissingStateFolderIsLeftAlone(t *testing.T) {
	u := newUser(t)
	target := u.linkState()
	Check(t, os.Remove(target))
	p := onPTY(t, u.command(Binary())).see("not being saved").send("asq").wantExit(0)
	WantText(t, p.output(), "state/2048: is a link to a folder that is not there")
	_, err := os.Stat(target)
	WantEqual(t, "still missing", os.IsNotExist(err), true)
}

func TestALoopOfLinksIsNamedAsTheCause(t *testing.T) {
	u := newUser(t)
	Check(t, os.MkdirAll(u.state(".."), 0o700))
	Check(t, os.Symlink("2048", u.state("")))
	cause := u.state("") + ": too many levels of symbolic links"
	p := onPTY(t, u.command(Binary())).see("not being saved").send("asq").wantExit(0)
	WantText(t, p.output(), cause)
	want := outcome{stderr: "2048: " + cause + "\n", status: 1}
	WantEqual(t, "--scores", u.pipe("", "--scores"), want)
}

func TestEightLinksAreFollowedAndNineAreTooMany(t *testing.T) {
	u := newUser(t)
	u.plant("j")
	addLink := func(n int) {
		next := u.state(fmt.Sprint("../", n))
		Check(t, os.Rename(u.state(""), next))
		Check(t, os.Symlink(next, u.state("")))
	}
	for n := range 8 {
		addLink(n)
	}
	WantEqual(t, "the scores", u.scores(), "original 4 4 1 0 42 under way")
	addLink(8)
	WantText(t, u.pipe("", "--scores").stderr, u.state("")+": too many levels of symbolic links")
}

func TestALinkThatAnotherUserHasAHandInIsNotUsed(t *testing.T) {
	needRoot(t)
	for _, theirs := range []string{"link", "next link", "target", "parent", "home"} {
		t.Run(theirs, func(t *testing.T) {
			u := newUser(t)
			elsewhere := u.linkState()
			paths := map[string]string{
				"link": u.state(""), "next link": u.home + "/synced", "target": elsewhere,
				"parent": u.state(".."), "home": u.home,
			}
			Check(t, os.Lchown(paths[theirs], nobody, nobody))
			p := onPTY(t, u.command(Binary())).see("not being saved").send("asq").wantExit(0)
			WantText(t, p.output(), "belongs to another user")
			if files, _ := os.ReadDir(elsewhere); len(files) > 0 {
				t.Errorf("wrote %v through the link, want nothing", files)
			}
		})
	}
}

func TestAnyNameWithRoomForItsOldGameIsSaved(t *testing.T) {
	const longestName = 255
	for _, length := range []int{64, 65, 245, 246, longestName - len(".old")} {
		u, name := newUser(t), strings.Repeat("x", length)
		got := u.pipe("asny", "--save", name, "--seed", "42")
		WantEqual(t, fmt.Sprint("standard error, for a length of ", length), got.stderr, "")
		WantFile(t, u.home+"/"+name+".old", header42+"jk")
		files, err := os.ReadDir(u.home)
		Check(t, err)
		WantEqual(t, "files", len(files), 2)
	}
}

func TestAFileThatRootPlaysKeepsItsOwner(t *testing.T) {
	needRoot(t)
	const group = nobody - 1
	u := newUser(t)
	file := WriteFile(t, u.home+"/f", header42+"j")
	Check(t, os.Chown(file, nobody, group))
	u.pipe("ny", "--save", "f")
	for _, path := range []string{file, file + ".old"} {
		var info unix.Stat_t
		Check(t, unix.Stat(path, &info))
		WantEqual(t, "the owner of "+path, [2]uint32{info.Uid, info.Gid}, [2]uint32{nobody, group})
	}
}
