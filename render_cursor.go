package main

// A cursor follows the terminal's, to find the shortest way to each place.
type cursor struct {
	originX, originY int  // where the canvas sits in the window
	x, y             int  // on the canvas
	adrift           bool // the terminal's may be elsewhere
}

// An axis has the codes that move the cursor along it. A single byte can step
// only one way: down, or left.
type axis struct {
	step                  byte
	withStep, againstStep byte // the last bytes of the sequences that go further
}

var (
	vertical   = axis{step: '\n', withStep: 'B', againstStep: 'A'}
	horizontal = axis{step: '\b', withStep: 'D', againstStep: 'C'}
)

func (c *cursor) appendMove(out []byte, x, y int) []byte {
	out = c.appendRoute(out, x, y)
	c.x, c.y = x, y
	c.adrift = false
	return out
}

// distance is how many bytes it takes to reach a place.
func (c *cursor) distance(x, y int) int {
	var scratch [16]byte
	return len(c.appendRoute(scratch[:0], x, y))
}

// appendRoute appends the shorter way to a place: by its address, or from the cursor.
func (c *cursor) appendRoute(out []byte, x, y int) []byte {
	var scratch [2][16]byte
	absolute := appendSequence(scratch[0][:0], c.originY+y+1, ';')
	absolute = append(absolute, decimal(c.originX+x+1)...)
	absolute = append(absolute, 'H')
	relative := vertical.appendShift(scratch[1][:0], y-c.y)
	relative = horizontal.appendShift(relative, c.x-x)
	if c.adrift || len(absolute) <= len(relative) {
		return append(out, absolute...)
	}
	return append(out, relative...)
}

// appendShift moves n steps, or back if n is negative.
func (a axis) appendShift(out []byte, n int) []byte {
	const mostSteps = 3 // beyond which a sequence is no longer
	switch {
	case n == -1:
		return append(out, '\x1b', '[', a.againstStep)
	case n < 0:
		return appendSequence(out, -n, a.againstStep)
	case n > mostSteps:
		return appendSequence(out, n, a.withStep)
	}
	for range n {
		out = append(out, a.step)
	}
	return out
}

// appendSequence appends ESC [, a number and a last byte.
func appendSequence(out []byte, n int, last byte) []byte {
	out = append(out, "\x1b["...)
	out = append(out, decimal(n)...)
	return append(out, last)
}
