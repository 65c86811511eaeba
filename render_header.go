package main

// A headerRow is the stretch of a row that is still free.
type headerRow struct {
	*canvas
	y           int
	left, right int
}

// drawHeader has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func drawHeader(c *canvas, v *view, l layout) {
	words := &c.words
	left, right := l.edges()
	if l.narrow() {
		right = min(max(right, left+minColumns), c.width) // the scores need as much
	}
	upper, lower := headerRow{c, 0, left, right}, headerRow{c, 1, left, right}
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
		if v.helped && !upper.putRight(plain, words.helped) {
			lower.putRight(plain, words.helped)
		}
		if v.unsaved && !lower.putRight(plain, words.notSaved) {
			upper.putRight(plain, words.notSaved)
		}
	}
	if v.points > 0 {
		lower.putLeft(plain, " +"+decimal(v.points))
	}
}

// putLeft writes s after what is on the left, if it fits.
func (r *headerRow) putLeft(st style, s string) {
	if r.left+textWidth(s) <= r.right {
		r.left = r.put(r.left, r.y, st, s)
	}
}

// putRight writes s at the right with a space before it, and reports whether it did fit.
func (r *headerRow) putRight(st style, s string) bool {
	space := r.right - textWidth(s) - 1
	if space < r.left {
		return false
	}
	r.put(space+1, r.y, st, s)
	r.right = space
	return true
}
