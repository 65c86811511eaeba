//go:build linux

// The game behind a real OpenSSH server on loopback.

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "2048/internal/testkit"
)

func TestOverOpenSSH(t *testing.T) {
	s := startSSH(t, noKeyOptions)
	login := func() *pty { return onPTY(t, s.login("guest1", "-t", Binary())).see("q quit") }
	s.plant("")
	first := login().send("\x1b[Dsd").seeBoard(played(seed42, "jkl"))
	WantText(t, first.output(), askPosition)
	first.send("n").see("New game?").send("\x1b").seeNo("New game?")
	first.send("yt").see("goes back").send("\x1b").seeBoard(played(seed42, "jkl"))
	first.cmd.Process.Kill()
	second := login().seeBoard(played(seed42, "jkl")).send("w").seeBoard(played(seed42, "jkli"))

	// A link that goes silent leaves the old game running.
	second.cmd.Process.Signal(syscall.SIGSTOP)
	login().seeBoard(played(seed42, "jkli")).send("uq").wantExit(0)
	second.cmd.Process.Signal(syscall.SIGCONT)
	WantText(t, second.send("a").wantExit(1).output(), "taken over")
	WantFile(t, s.state("original.game"), header42+"jkliu")

	autoplaying := login().send("py++++").see("speed 8")
	autoplaying.send("\x1b").see("? hint").send("q").wantExit(0)

	noTerminal := pipeThrough(t, s.login("guest1", "-T", Binary()), "aq")
	WantEqual(t, "status without -t", noTerminal.status, 0)
	WantText(t, noTerminal.stderr, "ssh -t")
	WantText(t, noTerminal.stdout, "+---")
	WantEqual(t, "escapes without -t", strings.Count(noTerminal.stdout, "\x1b"), 0)
}

func TestWithoutATerminalTheWarningStaysInView(t *testing.T) {
	wantInView := func(p *pty) {
		p.see("q quit").see("ssh -t")
		_, underTheBoard, _ := strings.Cut(p.text(), "q quit")
		WantText(t, underTheBoard, "saved", "ssh -t")
		WantText(t, p.text(), "Score 0")
		p.send("q\n").wantExit(0)
	}
	t.Run("as sshd starts it", func(t *testing.T) {
		wantInView(onPTY(t, newUser(t, overSSH).command("sh", "-c", `head -n 1 | "$0"`, Binary())))
	})
	t.Run("through OpenSSH", func(t *testing.T) {
		wantInView(onPTY(t, startSSH(t, noKeyOptions).login("guest1", "-T", Binary())))
	})
}

func TestTheGuestRecipe(t *testing.T) {
	s := startSSH(t, func(home, guest string) string {
		line := regexp.MustCompile(`(?m)^(restrict.*` + guest + `.*") ssh-`)
		options := line.FindStringSubmatch(ReadFile(t, Root+"/docs/ssh.md"))[1]
		options = strings.ReplaceAll(options, "/usr/local/bin/2048", Binary())
		return strings.ReplaceAll(options, "/home/play", home)
	})
	file := func(guest string) string { return s.home + "/" + guest + "/2048/original.game" }
	WriteFile(t, file("guest1"), header42)
	one := onPTY(t, s.login("guest1", "-t")).see("q quit").send("a").seeBoard(played(seed42, "j"))
	withACommand := s.login("guest2", "-t", "--", "--save", "mine;", "touch", "mine")
	two := onPTY(t, withACommand).see("Score 0").send("asdw")
	one.send("s").seeBoard(played(seed42, "jk"))
	two.send("q").wantExit(0)
	one.send("dq").wantExit(0)
	WantFile(t, file("guest1"), header42+"jkl")
	g := s.load(file("guest2"))
	WantText(t, two.output(), fmt.Sprintf("Score %d, largest tile", g.score))
	ownGame := g.setup.seed != 42 && g.keys != ""
	WantEqual(t, "the second guest has a game of their own", ownGame, true)
	made, _ := filepath.Glob(s.home + "/mine*")
	WantEqual(t, "files from the guest's command", len(made), 0)
}

// An sshServer is a real OpenSSH server on loopback, with a key for each of two guests.
type sshServer struct {
	*user
	account, address string
}

// sshdConfig takes the address, and the home that holds the server's files.
const sshdConfig = `ListenAddress %[1]s
HostKey %[2]s/host.key
AuthorizedKeysFile %[2]s/authorized
SetEnv HOME=%[2]s
AuthenticationMethods publickey
PermitUserRC no
PidFile none
MaxStartups 50
StrictModes no
`

// startSSH takes the options for a guest's line in authorized_keys.
func startSSH(t testing.TB, keyOptions func(home, guest string) string) sshServer {
	sshd := Need(t, "sshd")
	account := needAccount(t)
	if _, err := os.Stat("/run/sshd"); err != nil && os.Geteuid() == 0 {
		t.Skip("as root, sshd needs the folder /run/sshd")
	}
	listener := listenOnLoopback(t)
	s := sshServer{newUser(t), account, listener.Addr().String()}
	listener.Close() // it was only to find a free port

	authorized := s.makeKey("probe")
	for _, guest := range []string{"guest1", "guest2"} {
		authorized += keyOptions(s.home, guest) + " " + s.makeKey(guest)
	}
	WriteFile(t, s.home+"/authorized", authorized)
	WriteFile(t, s.home+"/known", "game "+s.makeKey("host"))
	config := WriteFile(t, s.home+"/sshd_config", fmt.Sprintf(sshdConfig, s.address, s.home))
	log := WriteFile(t, s.home+"/log", "")
	readLog := func() string { return ReadFile(t, log) }

	s.start(s.command(sshd, "-D", "-f", config, "-E", log))
	AwaitText(t, readLog, "Server listening")
	// Only root can give out a terminal where devpts is mounted without gid=5.
	probe := pipeThrough(t, s.login("probe", "-tt", "test -t 0"), "")
	mustWork := os.Getenv("CI") != "" && os.Geteuid() == 0
	if probe.status != 0 && !mustWork {
		t.Skipf("sshd gives this account no terminal here: %s%s", probe.stderr, readLog())
	}
	return s
}

func listenOnLoopback(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// makeKey makes a pair of keys, and returns the public one.
func (s sshServer) makeKey(name string) string {
	keygen := s.command(Need(s.t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", name+".key")
	Check(s.t, keygen.Run())
	return ReadFile(s.t, s.home+"/"+name+".key.pub")
}

func noKeyOptions(_, _ string) string { return "pty" }

// login takes ssh's option for whether to ask for a terminal, such as -t.
func (s sshServer) login(guest, terminalOption string, command ...string) *exec.Cmd {
	host, port, _ := net.SplitHostPort(s.address)
	args := []string{
		terminalOption,
		"-F", "none",
		"-i", guest + ".key",
		"-l", s.account,
		"-p", port,
		"-o", "BatchMode=yes",
		"-o", "IdentitiesOnly=yes",
		"-o", "HostKeyAlias=game",
		"-o", "UserKnownHostsFile=" + s.home + "/known",
		host,
	}
	return s.command(Need(s.t, "ssh"), append(args, command...)...)
}

// through returns the server as reached by a relay, for one connection.
func (s sshServer) through(l Link) sshServer {
	listener := listenOnLoopback(s.t)
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		server, err := net.Dial("tcp", s.address)
		if err != nil {
			return
		}
		defer server.Close()
		go l.Carry(server, func(data []byte) { client.Write(data) })
		l.Upward().Carry(client, func(data []byte) { server.Write(data) })
	}()
	return sshServer{s.user, s.account, listener.Addr().String()}
}
