package crawl

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"robotaudit/audit/render"
	"robotaudit/store"
)

// However templates grow and whichever matter, each is sampled, none is rendered twice, and the most clicked come before the limit.
func TestChoiceOfPagesToRender(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts, matters := newTemplates(), map[string]bool{}
		var id store.URLID
		for n := range rapid.IntRange(1, 8).Draw(t, "templates") {
			shape := fmt.Sprint("/", n, "/*")
			matters[shape] = rapid.Bool().Draw(t, "matters")
			for range rapid.IntRange(1, 400).Draw(t, "pages") {
				id++
				ts.clicks[id] = int64(id) * 7919 % 1000
				ts.add(templateKey{shape: shape}, &store.Response{URL: id}, false)
			}
		}
		for pages := ts.next(render.Auto); pages != nil; pages = ts.next(render.Auto) {
			for _, page := range pages {
				if ts.isDone(page) {
					t.Fatalf("page %d is rendered twice", page)
				}
				ts.take(&store.Rendering{Response: store.Response{URL: page}, Effects: map[bool]store.Effects{true: store.AddsLinks}[matters[ts.members[page].Pattern]]})
			}
		}
		for i, row := range ts.rows(render.Auto) {
			tried, isCut := ts.all[i].tried, ts.all[i].tried < len(row.Pages) && matters[row.Pattern]
			if tried == 0 || !matters[row.Pattern] && tried > maxSamples || isCut != (row.Obstacle != "") || isCut && ts.rendered != MaxRendered || ts.rendered > MaxRendered {
				t.Fatalf("%s: %d of %d, and %d in all: %q", row.Pattern, tried, len(row.Pages), ts.rendered, row.Obstacle)
			}
			left := slices.DeleteFunc(slices.Clone(row.Pages), ts.isDone)
			if slices.ContainsFunc(left, func(page store.URLID) bool { return ts.clicks[page] > ts.clicks[ts.all[i].mostClicked] }) {
				t.Fatalf("%s: the most clicked page was left", row.Pattern)
			}
		}
	})
}
