//go:build linux

package main

import (
	"math/rand"
	"os"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestPlaysInAnEmptyChroot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("chroot needs root")
	}
	u := newUser(t)
	check(t, os.WriteFile(u.home+"/2048", []byte(readFile(t, binary)), 0o755))
	cmd := u.command("/2048", "--seed", "42")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Chroot: u.home}
	onPTY(t, cmd).see("q quit").send("asd?").see("Hint: ").seeBoard(played(seed42, "jkl")).send("q").wantExit(0)
}

func TestOtherProcessorsPlayTheSameGame(t *testing.T) {
	keys := randomKeys(rand.New(rand.NewSource(1)), "ijklijklu", 2000)
	for arch, emulator := range map[string]string{"arm64": "aarch64", "386": "i386", "arm": "arm", "riscv64": "riscv64"} {
		t.Run(arch, func(t *testing.T) {
			qemu, u := need(t, "qemu-"+emulator), newUser(t)
			command := []string{qemu, makeBuild(t, arch)}
			version := pipeThrough(t, u.command(qemu, "--version"), "").stdout
			if arch == "386" && runtime.GOARCH == "amd64" && regexp.MustCompile(`version \d\.`).MatchString(version) {
				t.Log("running natively: even an empty Go program crashes in qemu-i386 7.2, though not in 10.0")
				command = command[1:]
			}
			for _, args := range []string{"--trace --seed 4294967295 --rules standard", "--compat --seed 2147483648", "--bench 2 --effort 1 --rules even"} {
				got := pipeThrough(t, u.command(command[0], append(command[1:], strings.Fields(args)...)...), keys)
				if want := u.pipe(keys, strings.Fields(args)...); got.status != 0 || got.stdout != want.stdout {
					t.Errorf("%s: got status %d, %s%.200q; want %.200q", args, got.status, got.stderr, got.stdout, want.stdout)
				}
			}
		})
	}
}
