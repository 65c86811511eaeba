//go:build linux

package main

import (
	"fmt"
	"math/rand"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestHelpAndManPageNameTheSameOptions(t *testing.T) {
	names := func(text string) []string {
		found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1)
		slices.Sort(found)
		return slices.Compact(found)
	}
	u, page := newUser(t), strings.ReplaceAll(readFile(t, "2048.6"), `\-`, "-")
	headings := strings.Join(regexp.MustCompile(`(?m)^\.TP\n.*`).FindAllString(page, -1), "\n")
	help := u.pipe("", "--help")
	if want := names(help.stdout); len(want) != len(optionSpecs()) || !slices.Equal(want, names(page)) || !slices.Equal(want, names(headings)) {
		t.Errorf("--help has %v, the man page %v", want, names(headings))
	}
	wantEqual(t, "-h", u.pipe("", "-h"), help)
}

func TestTraceCanBeDrivenKeyByKey(t *testing.T) {
	cmd := newUser(t).command(binary, "--trace", "--seed", "42")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	check(t, cmd.Start())
	line := make([]byte, 200)
	for _, want := range []string{"- 0 ", "j 4 ", "j 4 "} {
		if n, _ := out.Read(line); !strings.HasPrefix(string(line[:n]), want) {
			t.Fatalf("got %q, want %q", line[:n], want)
		}
		in.Write([]byte("j"))
	}
	in.Close()
	check(t, cmd.Wait())
}

func TestALongReplayHasTheTraceOfItsKeys(t *testing.T) {
	u, keys := newUser(t), playableKeys(seed42, rand.New(rand.NewSource(1)), "ijklu", 5000)
	writeFile(t, u.home+"/f", header42+keys)
	got, want := u.pipe("", "--replay", "f").stdout, u.pipe(keys, "--trace", "--seed", "42").stdout
	gotLines := strings.Split(got, "\n")
	if len(gotLines) != len(keys)+2 {
		t.Fatalf("got %d lines, want %d", len(gotLines)-1, len(keys)+1)
	}
	for i, line := range strings.Split(want, "\n") {
		if gotLines[i] != line {
			t.Fatalf("line %d is %q, want %q", i+1, gotLines[i], line)
		}
	}
}

func TestClosedOutputEndsIt(t *testing.T) {
	for _, args := range [][]string{{}, {"--trace"}, {"--compat"}} {
		cmd := newUser(t).command(binary, args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		check(t, cmd.Start())
		out.Read(make([]byte, 1))
		out.Close()
		cmd.Wait()
		wantEqual(t, fmt.Sprint("status of ", args), statusOf(cmd), 141)
		in.Close()
	}
}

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
