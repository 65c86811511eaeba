//go:build linux

package main

import (
	"cmp"
	"errors"
	"math/rand"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestPlaysInAnEmptyChroot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("chroot needs root")
	}
	u := newUser(t)
	Check(t, os.WriteFile(u.home+"/2048", []byte(ReadFile(t, binary)), 0o755))
	cmd := u.command("/2048", "--seed", "42")
	cmd.Dir = "/"
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: u.home}
	p := onPTY(t, cmd).see("q quit").send("asd?").see("Hint: ")
	p.seeBoard(played(seed42, "jkl")).send("q").wantExit(0)
}

// A build can work on pipes and still crash on a terminal, where it takes signals.
func TestTheReleaseBuildPlaysOnATerminal(t *testing.T) {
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
