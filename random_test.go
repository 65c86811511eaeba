package main

import (
	"testing"
)

// The values were printed by glibc 2.36.
func TestStreamIsGlibcRand(t *testing.T) {
	for seed, want := range map[uint32][3]int{
		0:          {1804289383, 846930886, 1681692777},
		1:          {1804289383, 846930886, 1681692777},
		42:         {71876166, 708592740, 1483128881},
		2147483647: {1065668062, 2142264300, 1066566375},
		2147483648: {1336741213, 1210407648, 1447044896},
		4294967295: {254925627, 1205188300, 366127624},
	} {
		s := newStream(seed)
		if got := [3]int{s.next(), s.next(), s.next()}; got != want {
			t.Errorf("seed %d: %v, want %v", seed, got, want)
		}
	}
}
