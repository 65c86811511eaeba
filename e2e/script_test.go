//go:build linux

// The script tests, which pin most of what a user sees. A case starts with "== " and a
// name. Each command is followed by its output, on lines that start with "|", where …
// stands for any text within a line. Words in double quotes are Go strings, and state/
// is the state folder.
//
//	pipe KEYS ARGS...    runs the game on pipes; prints its output, errors and any status
//	start 80x24 ARGS...  starts it on a terminal of that size
//	type KEYS            types keys
//	see TEXT...          waits for each text to be on the screen
//	screen               prints the whole screen
//	end KEYS             types keys, waits for the exit, and prints what is left for the shell
//	env NAME=VALUE...    adds to the environment
//	write FILE LINE...   makes a file
//	copy SAMPLE FILE     makes it from a sample in the top folder's testdata/
//	chmod MODE FILE      changes its mode
//	remove FILE          removes it
//	show FILE            prints it
//	files                lists all files, with their modes
//
// Each case gets an empty home. After a change that you meant to make,
// `go test ./e2e -run Scripts -update` rewrites the expectations that no longer hold. Read
// the diff, and put … back where the output varies.

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	. "2048/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite what testdata/scripts expects, where it is wrong")

// TestScripts runs the cases in testdata/scripts.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/scripts/*.txt")
	Check(t, err)
	for _, file := range files {
		parts := strings.Split(ReadFile(t, file), "\n== ")
		for i, text := range parts[1:] {
			name, body, _ := strings.Cut(text, "\n")
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				parts[1+i] = name + "\n" + runScript(t, body)
			})
		}
		if *update {
			Check(t, os.WriteFile(file, []byte(strings.Join(parts, "\n== ")), 0o644))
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
		got, ok := s.runUntilItPrints(scriptWords(line), want)
		if ok {
			return block
		}
		if !*update {
			t.Fatalf("%s\ngot:\n%swant:\n%s", line, got, want)
		}
		return line + "\n" + got
	})
}

func scriptWords(line string) []string {
	words := scriptWord.FindAllString(line, -1)
	for i, word := range words {
		if unquoted, err := strconv.Unquote(word); err == nil {
			words[i] = unquoted
		}
	}
	return words
}

// runUntilItPrints runs a command once, but gives a screen time to be drawn.
func (s *script) runUntilItPrints(words []string, want string) (got string, ok bool) {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")
	expected := regexp.MustCompile("^" + pattern + "$")
	deadline := time.Now().Add(Patience)
	if *update {
		deadline = time.Now().Add(time.Second)
	}
	for {
		got = withBars(s.run(words[0], words[1:]))
		ok = expected.MatchString(got)
		if ok || words[0] != "screen" || time.Now().After(deadline) {
			return got, ok
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// withBars puts output into the form that a script gives it.
func withBars(text string) (barred string) {
	for line := range strings.Lines(text) {
		barred += strings.TrimRight("| "+strings.TrimSuffix(line, "\n"), " ") + "\n"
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
		WriteFile(s.t, s.path(args[0]), strings.Join(args[1:], "\n"))
	case "copy":
		WriteFile(s.t, s.path(args[1]), ReadFile(s.t, Root+"/testdata/"+args[0]))
	case "remove":
		Check(s.t, os.RemoveAll(s.path(args[0])))
	case "chmod":
		mode, err := strconv.ParseUint(args[0], 8, 32)
		Check(s.t, err)
		Check(s.t, os.Chmod(s.path(args[1]), fs.FileMode(mode)))
	case "show":
		return strconv.Quote(ReadFile(s.t, s.path(args[0])))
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
		Check(s.t, err)
		cmd := s.command(Binary(), args[1:]...)
		s.game = openPTY(s.t, columns, rows).launch(cmd).watch(Link{}).awaitRawMode()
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
