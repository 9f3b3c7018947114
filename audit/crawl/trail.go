package crawl

import (
	"regexp"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A trail describes the last few steps by which links led to a URL. A trap
// shows in how its URLs are reached, more than in how they look.
type trail struct {
	counting  uint8 // steps in a row that only changed a number and found nothing else
	nesting   uint8 // steps in a row that appended to a folder what its parent also has
	redirects uint8
}

// A step is the move from one fetched page to the new pages that it names.
type step struct {
	frontier *frontier
	from     *entry
	series   series
	barren   bool // the page leads only to more of its own series
}

func (f *frontier) stepFrom(from *entry, found []store.URLID) step {
	s := step{frontier: f, from: from}
	if len(found) == 0 {
		return s
	}
	s.series = seriesOf(from.url)
	s.barren = s.series.stem != ""
	for _, id := range found {
		s.barren = s.barren && seriesOf(f.entries[id].url) == s.series
	}
	return s
}

func (s step) trailTo(to weburl.URL, redirected bool) (next trail) {
	longer := func(steps uint8) uint8 { return min(steps, 100) + 1 }
	if s.barren {
		next.counting = longer(s.from.trail.counting)
	}
	if s.nests(to) {
		next.nesting = longer(s.from.trail.nesting)
	}
	if redirected {
		next.redirects = longer(s.from.trail.redirects)
	}
	return next
}

// nests reports whether to is a known page again, one folder down: /a/ links to
// /a/b/ and /b/ exists. Relative links on a catch-all page do that without end.
func (s step) nests(to weburl.URL) bool {
	here := s.from.url.Path()
	for _, folder := range []string{here + "/", here[:strings.LastIndexByte(here, '/')+1]} {
		rest, inside := strings.CutPrefix(to.Target(), folder)
		if !inside || folder != here && folder != here+"/" && !strings.Contains(rest, "/") {
			continue
		}
		// The link that led here may itself have been several folders long.
		for range 3 {
			if folder == "/" {
				break
			}
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
			if twin := s.frontier.ids[to.Origin().At(folder+rest)]; s.frontier.entries[twin].state != recorded {
				return true
			}
		}
	}
	return false
}

// A series is URLs that are alike up to their first number.
type series struct {
	stem  string // empty for a URL with no number
	dated bool
}

var endsInDate = regexp.MustCompile(`(19|20)\d\d([-/]\d\d?){1,2}/?([?&]|$)|=(19|20)\d\d(&|$)`)

func seriesOf(address weburl.URL) series {
	target := address.Target()
	number := strings.IndexAny(target, "0123456789")
	if number < 0 {
		return series{}
	}
	return series{stem: strings.TrimSuffix(target[:number], "-"), dated: endsInDate.MatchString(target[number-1:])}
}
