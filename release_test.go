//go:build linux

package main

import (
	"math/rand"
	"net"
	"os"
	"os/exec"
	account "os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestOverOpenSSH(t *testing.T) {
	sshd, ssh, keygen, u := need(t, "sshd"), need(t, "ssh"), need(t, "ssh-keygen"), newUser(t)
	if _, err := os.Stat("/run/sshd"); err != nil && os.Geteuid() == 0 {
		t.Skip("as root, sshd needs the folder /run/sshd")
	}
	me, err := account.Current()
	check(t, err)
	for _, name := range []string{"host", "client"} {
		check(t, u.command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", name).Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address, port := listener.Addr().String(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	listener.Close()
	config := writeFile(t, u.home+"/sshd_config", "ListenAddress "+address+"\nHostKey "+u.home+"/host\nAuthorizedKeysFile "+u.home+
		"/client.pub\nPidFile none\nStrictModes no\nAuthenticationMethods publickey\nPermitUserRC no\nSetEnv HOME="+u.home+"\n")
	server := u.command(sshd, "-D", "-f", config, "-E", u.home+"/log")
	check(t, server.Start())
	t.Cleanup(func() { server.Process.Kill(); server.Wait() })
	log := func() string { text, _ := os.ReadFile(u.home + "/log"); return string(text) }
	eventually(t, func() bool { return strings.Contains(log(), "Server listening") }, log)

	writeFile(t, u.home+"/known", "[127.0.0.1]:"+port+" "+readFile(t, u.home+"/host.pub"))
	login := func(terminal string) *exec.Cmd {
		return u.command(ssh, terminal, "-F", "none", "-i", "client", "-p", port, "-l", me.Username, "-o", "BatchMode=yes",
			"-o", "IdentitiesOnly=yes", "-o", "UserKnownHostsFile="+u.home+"/known", "127.0.0.1", binary)
	}
	probe := login("-T")
	probe.Args[len(probe.Args)-1] = "true"
	if got := pipeThrough(t, probe, ""); got.status != 0 && os.Getenv("CI") == "" {
		t.Skipf("%s cannot log in here: %s%s", me.Username, got.stderr, log())
	}
	u.plant("")
	first := onPTY(t, login("-t")).see("q quit").send("\x1b[Dsd").seeBoard(played(seed42, "jkl"))
	first.cmd.Process.Kill()
	second := onPTY(t, login("-t")).seeBoard(played(seed42, "jkl")).send("w").seeBoard(played(seed42, "jkli"))

	// A link that goes silent leaves the old game running.
	second.cmd.Process.Signal(syscall.SIGSTOP)
	onPTY(t, login("-t")).seeBoard(played(seed42, "jkli")).send("uq").wantExit(0)
	second.cmd.Process.Signal(syscall.SIGCONT)
	wantText(t, second.send("a").wantExit(1).output(), "taken over")
	wantFile(t, u.state("original.game"), header42+"jkliu")

	got := pipeThrough(t, login("-T"), "aq")
	if !strings.Contains(got.stderr, "ssh -t") || !strings.Contains(got.stdout, "+---") || strings.Contains(got.stdout, "\x1b") || got.status != 0 {
		t.Errorf("without -t: %+v", got)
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
			foreign := filepath.Join(u.home, "2048")
			if out, err := exec.Command(need(t, "make"), "build", "GOARCH="+arch, "PROGRAM="+foreign).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			command := []string{qemu, foreign}
			version := pipeThrough(t, u.command(qemu, "--version"), "").stdout
			if arch == "386" && runtime.GOARCH == "amd64" && regexp.MustCompile(`version \d\.`).MatchString(version) {
				t.Log("running natively: even an empty Go program crashes in qemu-i386 7.2, though not in 10.0")
				command = command[1:]
			}
			for _, args := range []string{"--trace --seed 4294967295 --rules standard", "--compat --seed 2147483648", "--bench 2 --effort 1 --rules even"} {
				got := pipeThrough(t, u.command(command[0], append(command[1:], strings.Fields(args)...)...), keys)
				if want := u.pipe(keys, strings.Fields(args)...); got.status != 0 || got.stdout != want.stdout {
					t.Errorf("%s differs: status %d, %s", args, got.status, got.stderr)
				}
			}
		})
	}
}
