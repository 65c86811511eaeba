//go:build !linux

// The comparison starts programs and opens terminals in Linux's way.

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "compare: the comparison runs on Linux only")
	os.Exit(2)
}
