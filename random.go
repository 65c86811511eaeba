// The C library's random numbers, so that a seed gives the C program's tiles.

package main

// Each of glibc's random numbers is the sum of those this many places before it.
const (
	shortLag = 3
	longLag  = 31
)

// A stream is glibc's rand(). As it only adds, subtraction runs it backwards,
// which is how undo rewinds it.
type stream struct {
	ring  [longLag]uint32 // the latest numbers
	front int             // the slot of the oldest, which the next one replaces
	draws int
}

// newStream is srand(seed).
func newStream(seed uint32) stream {
	const multiplier, modulus = 16807, 1<<31 - 1
	const discarded = 10 * longLag // draws that srand makes to stir the ring
	s := stream{front: shortLag}
	s.ring[0] = max(seed, 1)
	for i := 1; i < len(s.ring); i++ {
		// glibc takes the seed as signed, which matters from 2^31 up.
		product := multiplier * int64(int32(s.ring[i-1]))
		s.ring[i] = uint32((product%modulus + modulus) % modulus)
	}
	for range discarded {
		s.next()
	}
	return s
}

// next is rand().
func (s *stream) next() int {
	sum := s.ring[s.front] + s.recent()
	s.ring[s.front] = sum
	s.front = (s.front + 1) % longLag
	s.draws++
	return int(sum >> 1)
}

// rewind takes back draws until only the given number have been made.
func (s *stream) rewind(draws int) {
	for s.draws > draws {
		s.draws--
		s.front = (s.front + longLag - 1) % longLag
		s.ring[s.front] -= s.recent()
	}
}

// recent is the number shortLag places before the next.
func (s *stream) recent() uint32 { return s.ring[(s.front+longLag-shortLag)%longLag] }
