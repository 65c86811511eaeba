//go:build linux

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata/scripts that do not hold")

// TestScripts runs the cases in testdata/scripts. docs/development.md gives their format.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/scripts/*.txt")
	check(t, err)
	for _, file := range files {
		parts := strings.Split(readFile(t, file), "\n== ")
		for i, text := range parts[1:] {
			name, body, _ := strings.Cut(text, "\n")
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				parts[1+i] = name + "\n" + runScript(t, body)
			})
		}
		if *update {
			check(t, os.WriteFile(file, []byte(strings.Join(parts, "\n== ")), 0o644))
		}
	}
}

var (
	scriptCommand = regexp.MustCompile(`(?m)^([a-z].*)\n((?:\|.*\n)*)`)
	scriptWord    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

// runScript returns the script with what each command really printed.
func runScript(t *testing.T, text string) string {
	s := script{user: newUser(t)}
	return scriptCommand.ReplaceAllStringFunc(text, func(block string) string {
		line, want, _ := strings.Cut(block, "\n")
		words := scriptWord.FindAllString(line, -1)
		for i, word := range words {
			if plain, err := strconv.Unquote(word); err == nil {
				words[i] = plain
			}
		}
		expected := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$")
		got := withBars(s.run(words[0], words[1:]))
		deadline := time.Now().Add(patience)
		if *update {
			deadline = time.Now().Add(time.Second)
		}
		for words[0] == "screen" && !expected.MatchString(got) && time.Now().Before(deadline) {
			time.Sleep(2 * time.Millisecond)
			got = withBars(s.run("screen", nil))
		}
		if expected.MatchString(got) {
			return block
		}
		if !*update {
			t.Fatalf("%s\ngot:\n%swant:\n%s", line, got, want)
		}
		return line + "\n" + got
	})
}

func withBars(text string) (barred string) {
	for line := range strings.Lines(text) {
		barred += strings.TrimRight("| "+printable(strings.TrimSuffix(line, "\n")), " ") + "\n"
	}
	return barred
}

// A script is one case under way.
type script struct {
	*user
	game *pty // the last one started
}

func (s *script) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "state/"); ok {
		return s.state(rest)
	}
	return filepath.Join(s.home, name)
}

func (s *script) run(command string, args []string) (printed string) {
	switch command {
	case "env":
		s.env = append(s.env, args...)
	case "write":
		writeFile(s.t, s.path(args[0]), strings.Join(args[1:], "\n"))
	case "copy":
		writeFile(s.t, s.path(args[1]), readFile(s.t, "testdata/"+args[0]))
	case "remove":
		check(s.t, os.RemoveAll(s.path(args[0])))
	case "chmod":
		mode, err := strconv.ParseUint(args[0], 8, 32)
		check(s.t, err)
		check(s.t, os.Chmod(s.path(args[1]), fs.FileMode(mode)))
	case "show":
		return strconv.Quote(readFile(s.t, s.path(args[0])))
	case "files":
		return s.listFiles()
	case "pipe":
		got := s.pipe(args[0], args[1:]...)
		for line := range strings.Lines(got.stderr) {
			got.stdout += "stderr: " + line
		}
		return got.stdout + unlessZero(got.status)
	case "start":
		var columns, rows int
		_, err := fmt.Sscanf(args[0], "%dx%d", &columns, &rows)
		check(s.t, err)
		s.game = openPTY(s.t, columns, rows).launch(s.command(binary, args[1:]...)).watch(link{}).awaitRawMode()
	case "type":
		s.game.send(args[0])
	case "see":
		for _, text := range args {
			s.game.see(text)
		}
	case "screen":
		return strings.TrimRight(s.game.text(), " \n")
	case "end":
		status := s.game.send(args[0]).wait()
		_, scrollback, _ := strings.Cut(s.game.wantExit(status).output(), leaveScreen)
		return strings.ReplaceAll(scrollback, "\r", "") + unlessZero(status)
	default:
		s.t.Fatalf("no such command: %s", command)
	}
	return ""
}

func unlessZero(status int) string {
	if status == 0 {
		return ""
	}
	return fmt.Sprintln("status", status)
}

func (s *script) listFiles() (list string) {
	check(s.t, filepath.Walk(s.home, func(path string, info fs.FileInfo, err error) error {
		name := strings.Replace(strings.TrimPrefix(path, s.home+"/"), ".local/state/2048", "state", 1)
		if err == nil && (!info.IsDir() || name == "state") {
			list += fmt.Sprintf("%o %s\n", info.Mode().Perm(), name)
		}
		return err
	}))
	return list
}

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
