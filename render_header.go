package main

// A freeStretch is the part of a row that has not been written yet.
type freeStretch struct {
	*canvas
	y        int
	from, to int
}

// drawHeader has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func drawHeader(c *canvas, v *view, l layout) {
	words := &c.words
	from, to := l.edges()
	if l.narrow() {
		to = min(max(to, from+minColumns), c.width) // the scores need as much
	}
	upper, lower := freeStretch{c, 0, from, to}, freeStretch{c, 1, from, to}
	best, bestStyle := words.best+decimal(v.best), plain
	if v.newBest && c.fullScreen {
		best, bestStyle = words.newBest+decimal(v.best), bold
	}
	if v.replaying {
		best = words.replay + decimal(v.replayed) + "/" + decimal(v.replayLength)
	}
	lower.putLeft(plain, words.score+decimal(v.score))
	if !l.narrow() {
		remarks := v.rules
		if v.helped {
			remarks = remarks + words.comma + words.helped
		}
		if v.unsaved {
			remarks = remarks + words.comma + words.notSaved
		}
		upper.putLeft(bold, "2048")
		lower.putRight(bestStyle, best)
		upper.putRight(plain, remarks)
	} else {
		upper.putLeft(bestStyle, best)
		if v.helped {
			putRemark(words.helped, &upper, &lower)
		}
		if v.unsaved {
			putRemark(words.notSaved, &lower, &upper)
		}
	}
	if v.points > 0 {
		lower.putLeft(plain, " +"+decimal(v.points))
	}
}

// putRemark writes s in the second row if the first has no room.
func putRemark(s string, first, second *freeStretch) {
	if done := first.putRight(plain, s); !done {
		second.putRight(plain, s)
	}
}

// putLeft writes s after what is on the left, if it fits.
func (r *freeStretch) putLeft(pen style, s string) {
	if r.from+textWidth(s) <= r.to {
		r.from = r.put(r.from, r.y, pen, s)
	}
}

// putRight writes s at the right with a space before it, and reports whether it did fit.
func (r *freeStretch) putRight(pen style, s string) bool {
	space := r.to - textWidth(s) - 1
	if space < r.from {
		return false
	}
	r.put(space+1, r.y, pen, s)
	r.to = space
	return true
}
