//go:build linux

// The release builds and the Makefile.

package e2e

import (
	"cmp"
	"debug/elf"
	"errors"
	"flag"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

var releases = flag.Bool("releases", false, "test the release builds too")

func needReleases(t *testing.T) {
	if !*releases {
		t.Skip("each release build compiles Go's own library anew; give -releases")
	}
}

func TestPlaysInAnEmptyChroot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("chroot needs root")
	}
	u := newUser(t)
	Check(t, os.WriteFile(u.home+"/2048", []byte(ReadFile(t, Binary())), 0o755))
	cmd := u.command("/2048", "--seed", "42")
	cmd.Dir = "/"
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: u.home}
	p := onPTY(t, cmd).see("q quit").send("asd?").see("Hint: ")
	p.seeBoard(played(seed42, "jkl")).send("q").wantExit(0)
}

func TestTheGameUnderTestIsStaticWhateverGOFLAGSSays(t *testing.T) {
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -buildmode=pie")
	program := t.TempDir() + "/2048"
	Check(t, Build(Root, program))
	file, err := elf.Open(program)
	Check(t, err)
	defer file.Close()
	WantEqual(t, "needs a loader", file.Section(".interp") != nil, false)
}

// A build can work on pipes and still crash on a terminal, where it takes signals.
func TestTheReleaseBuildPlaysOnATerminal(t *testing.T) {
	needReleases(t)
	arches := []string{runtime.GOARCH}
	if runtime.GOARCH == "amd64" {
		arches = append(arches, "386")
	}
	for _, arch := range arches {
		t.Run(arch, func(t *testing.T) {
			program := makeBuild(t, arch)
			if err := exec.Command(program, "--version").Run(); errors.Is(err, syscall.ENOEXEC) {
				t.Skip("this kernel cannot run programs for", arch)
			}
			cmd := newUser(t).command(program, "--seed", "42")
			p := onPTY(t, cmd).see("q quit").send("asd?").see("Hint: ")
			p.seeBoard(played(seed42, "jkl")).send("q").wantExit(0)
		})
	}
}

func TestOtherProcessorsPlayTheSameGame(t *testing.T) {
	needReleases(t)
	keys := RandomKeys(rand.New(rand.NewSource(1)), "ijklijklu", 2000)
	for _, arch := range []string{"arm64", "386", "arm", "riscv64"} {
		t.Run(arch, func(t *testing.T) {
			u := newUser(t)
			program := emulatedBuild(u, arch)
			for _, line := range []string{
				"--trace --seed 4294967295 --rules standard",
				"--compat --seed 2147483648",
				"--bench 2 --effort 1 --rules even",
			} {
				args := strings.Fields(line)
				command := slices.Concat(program, args)
				got := pipeThrough(t, u.command(command[0], command[1:]...), keys)
				if got.status != 0 {
					t.Errorf("%s: status %d: %s", line, got.status, got.stderr)
				}
				WantEqual(t, line, got.stdout, u.pipe(keys, args...).stdout)
			}
		})
	}
}

// emulatedBuild returns the command that runs the release build for a processor.
func emulatedBuild(u *user, arch string) []string {
	qemuNames := map[string]string{"arm64": "aarch64", "386": "i386"}
	qemu := Need(u.t, "qemu-"+cmp.Or(qemuNames[arch], arch))
	program := makeBuild(u.t, arch)
	version := pipeThrough(u.t, u.command(qemu, "--version"), "").stdout
	olderThan10 := regexp.MustCompile(`version \d\.`).MatchString(version)
	if arch == "386" && runtime.GOARCH == "amd64" && olderThan10 {
		u.t.Log("running natively: any Go program crashes in qemu-i386 7.2, though not in 10.0")
		return []string{program}
	}
	return []string{qemu, program}
}

// makeBuild returns the release build, which is the one that ships, for a processor.
func makeBuild(t testing.TB, arch string) string {
	program := filepath.Join(t.TempDir(), "2048")
	cmd := exec.Command(Need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+program)
	cmd.Dir = Root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, out)
	}
	return program
}

// make runs the project's Makefile in the user's home, with the program already built.
func (u *user) make(args ...string) outcome {
	WriteFile(u.t, u.home+"/2048.6", "a man page")
	cmd := u.command(Need(u.t, "make"), "-f", "-", "-s", "-o", Binary(), "PROGRAM="+Binary())
	cmd.Args = append(cmd.Args, args...)
	return pipeThrough(u.t, cmd, ReadFile(u.t, Root+"/Makefile"))
}

// dash and zsh hand these to make with the ~ still there.
func TestMakeTakesATildeForTheHomeFolder(t *testing.T) {
	for _, c := range []struct{ setting, program, manPage string }{
		{"PREFIX=~/.local", "/.local/bin/2048", "/.local/share/man/man6/2048.6"},
		{"PREFIX=~", "/bin/2048", "/share/man/man6/2048.6"},
		{"PREFIX=~/a ~/b", "/a ~/b/bin/2048", "/a ~/b/share/man/man6/2048.6"},
		{"DESTDIR=~/root", "/root/usr/local/bin/2048", "/root/usr/local/share/man/man6/2048.6"},
	} {
		u := newUser(t)
		program, manPage := u.home+c.program, u.home+c.manPage
		WantText(t, u.make("install", c.setting).stdout, program, manPage)
		WantFile(t, program, ReadFile(t, Binary()))
		WantFile(t, manPage, "a man page")

		u.make("uninstall", c.setting)
		_, err := os.Stat(program)
		WantEqual(t, c.setting+": uninstalled", errors.Is(err, os.ErrNotExist), true)
	}
}

func TestMakeFindsTheCSourceOrSaysThatItIsMissing(t *testing.T) {
	u := newUser(t)
	for _, target := range []string{"compare", "bench"} {
		missing := u.make(target, "ORIGINAL=~/none.c", "GO=echo")
		WantText(t, missing.stderr, "No C source at "+u.home+"/none.c.")
		WantEqual(t, "status", missing.status, 2)

		source := WriteFile(t, u.home+"/2048.c", "")
		WantText(t, u.make(target, "ORIGINAL=~/2048.c", "GO=echo", "COMPARE=echo").stdout, "-original "+source)
	}
}

// awkwardNames mean something to the shell, to echo, to printf or to make's functions.
var awkwardNames = []string{
	"it's here", "a'b c'd", `"a" b`, "`touch stray`", "';touch stray;'", "$HOME",
	`a\tb\c\`, "100%s", "a,b (c) #d", "a  *", "游戏",
}

// makeSetting doubles each $, as make has its own use for a single one.
func makeSetting(name, value string) string {
	return name + "=" + strings.ReplaceAll(value, "$", "$$")
}

// wantOnly wants nothing in the user's home but these names and the man page of user.make.
func (u *user) wantOnly(names ...string) {
	u.t.Helper()
	files, err := os.ReadDir(u.home)
	Check(u.t, err)
	for _, file := range files {
		if file.Name() != "2048.6" && !slices.Contains(names, file.Name()) {
			u.t.Errorf("got the stray file %q, want only %q", file.Name(), names)
		}
	}
}

func TestMakeInstallsToAPathAsItIsWritten(t *testing.T) {
	for _, name := range awkwardNames {
		for variable, below := range map[string]string{"PREFIX": "", "DESTDIR": "/usr/local"} {
			u := newUser(t)
			for _, start := range []string{u.home, "~"} {
				setting := makeSetting(variable, start+"/"+name)
				prefix := u.home + "/" + name + below
				program, manPage := prefix+"/bin/2048", prefix+"/share/man/man6/2048.6"
				WantText(t, u.make("install", setting).stdout, program, manPage)
				WantFile(t, program, ReadFile(t, Binary()))
				WantFile(t, manPage, "a man page")

				u.make("uninstall", setting)
				WantEqual(t, setting+" leaves", u.listFiles(), "600 2048.6\n")
				u.wantOnly(name)
			}
		}
	}
}

func TestMakeTakesNoPathForAnOption(t *testing.T) {
	u := newUser(t)
	u.make("install", "BINDIR=-b", "MANDIR=-m")
	WantEqual(t, "installed", u.listFiles(), "755 -b/2048\n644 -m/man6/2048.6\n600 2048.6\n")
	u.make("uninstall", "BINDIR=-b", "MANDIR=-m")
	WantEqual(t, "left", u.listFiles(), "600 2048.6\n")
}

// showWords stands in for a command, and shows where each of its arguments ends.
const showWords = `printf '<%s>'`

func TestMakePassesOnTheSourceAndTheSeedsAsTheyAreWritten(t *testing.T) {
	for _, name := range awkwardNames {
		u := newUser(t)
		path := u.home + "/" + name
		run := func(target string) outcome {
			return u.make(target, "GO="+showWords, "COMPARE="+showWords,
				makeSetting("ORIGINAL", "~/"+name), makeSetting("SEEDS", name))
		}
		WantText(t, run("compare").stderr, "No C source at "+path+".\n")
		WantText(t, run("bench").stderr, "No C source at "+path+".\n")

		WriteFile(t, path, "")
		WantText(t, run("compare").stdout, "<-original><"+path+"><-seeds><"+name+">")
		WantText(t, run("bench").stdout, "<-original><"+path+">")
		u.wantOnly(name)
	}
}

func TestMakeBuildsInstallsAndCleansTheProgramThatIsNamed(t *testing.T) {
	u := newUser(t)
	WriteFile(t, u.home+"/go.mod", "")
	WriteFile(t, u.home+"/go.sum", "")
	program := WriteFile(t, u.home+"/it's here", "a program")
	run := func(target string) outcome {
		return u.make(target, "GO="+showWords, "PROGRAM=~/it's here", "PREFIX=~")
	}
	WantText(t, run("build").stdout, "<-o><"+program+">")
	run("install")
	WantFile(t, u.home+"/bin/2048", "a program")
	run("clean")
	u.wantOnly("go.mod", "go.sum", "bin", "share")
}

// Given a folder, Go builds the program inside it.
func TestMakeCleanRemovesNoFolderButItsOwn(t *testing.T) {
	for _, program := range []string{"games", "games/", "~/games"} {
		u := newUser(t)
		for _, name := range []string{"games/2048", "games/mine", "dist/a", "compared/b"} {
			WriteFile(t, u.home+"/"+name, "")
		}
		WantEqual(t, "status", u.make("clean", "PROGRAM="+program).status, 0)
		WantEqual(t, program+" leaves", u.listFiles(), "600 2048.6\n600 games/mine\n")
		u.wantOnly("games")
	}
}

func TestMakeHasTheTargetsThatPackagersExpect(t *testing.T) {
	u := newUser(t)
	WriteFile(t, u.home+"/go.mod", "")
	WriteFile(t, u.home+"/go.sum", "")
	WantText(t, u.make("all", "GO=echo").stdout, "build -trimpath")
	WantText(t, u.make("check", "GO=echo").stdout, "test ./...")
}
