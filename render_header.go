package main

// drawHeader has a title above a board of full width. Above a narrower one the
// scores take both rows, and the remarks go where they fit.
func drawHeader(c *canvas, v *view, l layout, x int) {
	t := &c.words
	best, remarks := t.best+decimal(v.best), v.rules
	if v.replaying {
		best = t.replay + decimal(v.replayed) + "/" + decimal(v.replayLength)
	}
	if v.helped {
		remarks = remarks + t.comma + t.helped
	}
	if v.unsaved {
		remarks = remarks + t.comma + t.notSaved
	}
	afterScore, limit := c.put(x, 1, plain, t.score+decimal(v.score)), c.width+1
	if l.pitch == fullPitch {
		c.put(x, 0, bold, "2048")
		c.putBefore(x+l.width(), 0, remarks)
		limit = c.putBefore(x+l.width(), 1, best)
	} else {
		afterBest, room := c.put(x, 0, plain, best), c.width-textWidth(t.notSaved)
		if v.helped {
			c.putBefore(c.width, 0, t.helped)
		}
		if v.unsaved && afterScore < room {
			limit = c.putBefore(c.width, 1, t.notSaved)
		} else if v.unsaved && !v.helped && afterBest < room {
			c.putBefore(c.width, 0, t.notSaved)
		}
	}
	if points := " +" + decimal(v.points); v.points > 0 && afterScore+len(points) < limit {
		c.put(afterScore, 1, plain, points)
	}
}
