//go:build linux

package main

import (
	"net"
	"os"
	"os/exec"
	account "os/user"
	"strings"
	"testing"
)

const overSSH = "SSH_CONNECTION=127.0.0.1 1 127.0.0.1 22"

// An sshServer is a real OpenSSH server on loopback, with a key for each of two guests.
type sshServer struct {
	*user
	address string
}

// startSSH takes the options for a guest's line in authorized_keys.
func startSSH(t testing.TB, keyOptions func(home, guest string) string) sshServer {
	sshd, keygen, u := need(t, "sshd"), need(t, "ssh-keygen"), newUser(t)
	if _, err := os.Stat("/run/sshd"); err != nil && os.Geteuid() == 0 {
		t.Skip("as root, sshd needs the folder /run/sshd")
	}
	for _, name := range []string{"host", "probe", "guest1", "guest2"} {
		check(t, u.command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", name+".key").Run())
	}
	authorized := readFile(t, u.home+"/probe.key.pub")
	for _, guest := range []string{"guest1", "guest2"} {
		authorized += keyOptions(u.home, guest) + " " + readFile(t, u.home+"/"+guest+".key.pub")
	}
	writeFile(t, u.home+"/known", "game "+readFile(t, u.home+"/host.key.pub"))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s := sshServer{u, listener.Addr().String()}
	listener.Close()
	config := writeFile(t, u.home+"/sshd_config", "ListenAddress "+s.address+"\nHostKey "+u.home+"/host.key\nAuthorizedKeysFile "+
		writeFile(t, u.home+"/authorized", authorized)+"\nPidFile none\nStrictModes no\nAuthenticationMethods publickey\nPermitUserRC no\nSetEnv HOME="+u.home+"\n")
	server := u.command(sshd, "-D", "-f", config, "-E", u.home+"/log")
	check(t, server.Start())
	t.Cleanup(func() { server.Process.Kill(); server.Wait() })
	log := func() string { text, _ := os.ReadFile(u.home + "/log"); return string(text) }
	eventually(t, func() bool { return strings.Contains(log(), "Server listening") }, log)
	if got := pipeThrough(t, s.login("probe", "-T", "true"), ""); got.status != 0 && os.Getenv("CI") == "" {
		t.Skipf("this account cannot log in here: %s%s", got.stderr, log())
	}
	return s
}

func noKeyOptions(_, _ string) string { return "pty" }

func (s sshServer) login(guest, terminal string, command ...string) *exec.Cmd {
	me, err := account.Current()
	check(s.t, err)
	host, port, _ := net.SplitHostPort(s.address)
	return s.command(need(s.t, "ssh"), append([]string{terminal, "-F", "none", "-i", guest + ".key", "-p", port, "-l", me.Username, "-o", "BatchMode=yes",
		"-o", "IdentitiesOnly=yes", "-o", "HostKeyAlias=game", "-o", "UserKnownHostsFile=" + s.home + "/known", host}, command...)...)
}

// through returns the server as reached by a relay, for one connection.
func (s sshServer) through(l link) sshServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(s.t, err)
	s.t.Cleanup(func() { listener.Close() })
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
		go l.carry(server, func(data []byte) { client.Write(data) })
		l.carry(client, func(data []byte) { server.Write(data) })
	}()
	return sshServer{s.user, listener.Addr().String()}
}
