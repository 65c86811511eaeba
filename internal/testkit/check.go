// Package testkit holds what the tests of several folders share. It is no part of
// the game. Tests import it with a dot, as they use it on almost every line.
package testkit

import (
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Patience only bounds a test that would otherwise hang.
const Patience = 30 * time.Second

func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Need returns the path of a program, or skips the test.
func Need(t testing.TB, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", program)
	return ""
}

// Eventually waits for something to hold. If it never does, problem says what is wrong.
func Eventually(t testing.TB, holds func() bool, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(problem())
		}
	}
}

// AwaitText waits for what read gives to hold some text.
func AwaitText(t testing.TB, read func() string, text string) {
	t.Helper()
	found := func() bool { return strings.Contains(read(), text) }
	Eventually(t, found, func() string { return "no " + text + " in:\n" + read() })
}

func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Check(t, err)
	return string(data)
}

func WriteFile(t testing.TB, path, text string) string {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func WantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func WantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		show := func(value T) string { return fmt.Sprintf("%#v", value) }
		t.Errorf("%s:\n got %.600s\nwant %.600s", what, show(got), show(want))
	}
}

func WantFile(t testing.TB, path, want string) {
	t.Helper()
	WantEqual(t, path, ReadFile(t, path), want)
}

// RandomKeys picks n bytes from an alphabet.
func RandomKeys(r *rand.Rand, alphabet string, n int) string {
	keys := make([]byte, n)
	for i := range keys {
		keys[i] = alphabet[r.Intn(len(alphabet))]
	}
	return string(keys)
}
