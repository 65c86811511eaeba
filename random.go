package main

// A stream is glibc's rand(): each number is the sum of those 3 and 31 places
// before it. Subtraction runs it backwards, which is how undo rewinds it.
type stream struct {
	ring  [31]uint32
	front int // the slot of the next number
	drawn int
}

// newStream is srand(seed).
func newStream(seed uint32) stream {
	const multiplier, modulus = 16807, 1<<31 - 1
	s := stream{front: 3}
	s.ring[0] = max(seed, 1)
	for i := 1; i < len(s.ring); i++ {
		// glibc takes the seed as signed, which matters from 2^31 up.
		product := multiplier * int64(int32(s.ring[i-1]))
		s.ring[i] = uint32((product%modulus + modulus) % modulus)
	}
	for range 10 * len(s.ring) {
		s.next()
	}
	return s
}

func (s *stream) next() int {
	sum := s.ring[s.front] + s.ring[(s.front+28)%31]
	s.ring[s.front] = sum
	s.front = (s.front + 1) % 31
	s.drawn++
	return int(sum >> 1)
}

// rewind takes back draws until only the given number have been made.
func (s *stream) rewind(drawn int) {
	for ; s.drawn > drawn; s.drawn-- {
		s.front = (s.front + 30) % 31
		s.ring[s.front] -= s.ring[(s.front+28)%31]
	}
}
