package report

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// Whatever the site, each page is in one part, and the tiles fill the picture without overlapping.
func TestTilesCoverThePictureOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfN(rapid.StringMatching(`(/[a-t]){0,3}/?`), 1, 200).Draw(t, "paths")
		addresses := lists.Map(paths, func(path string) weburl.URL { return weburl.NoOrigin.At(cmp.Or(path, "/")) })
		parts := partsOf(func(yield func(weburl.URL, int64) bool) {
			for _, address := range addresses {
				yield(address, 0)
			}
		})
		fills := [][]fill{{{Label: "fine"}}}
		areas := parts.areas(fills)
		for _, address := range addresses {
			if name := parts.names[parts.at(address)]; name != site.OtherSections && !strings.HasPrefix(address.Path(), name) {
				t.Fatalf("%s is in %s", address, name)
			}
			areas[parts.at(address)].Views[0][0].add(tally{pages: 1})
		}
		tiles, covered := newTreemap(areas, fills, byNumber("pages", "page")).Tiles, 0.0
		for i, a := range tiles {
			covered += a.Width * a.Height
			for _, b := range tiles[:i] {
				if min(a.X+a.Width, b.X+b.Width)-max(a.X, b.X) > 1e-6 && min(a.Y+a.Height, b.Y+b.Height)-max(a.Y, b.Y) > 1e-6 {
					t.Fatalf("%v overlaps %v", a.box, b.box)
				}
			}
		}
		if len(tiles) != len(areas) || len(tiles) > maxParts || math.Abs(covered-100*100) > 1e-6 {
			t.Fatalf("%d tiles for %d parts cover %f", len(tiles), len(areas), covered)
		}
	})
}
