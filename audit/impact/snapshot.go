package impact

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// A Snapshot is the pages that could be indexed at an earlier time. The zero Snapshot knows of none.
type Snapshot struct {
	Published []weburl.URL // those that links or a sitemap led to, other than utility pages

	pages map[weburl.URL]earlierPage
	// meant are the paths that robots.txt then tried to block for search engines, in lower case.
	meant map[string]bool
}

type earlierPage struct {
	name       string
	textLength int32
	impaired   bool
}

// SnapshotOf keeps what later audits need of a site.
func SnapshotOf(s *site.Site) Snapshot {
	snapshot, names := Snapshot{pages: map[weburl.URL]earlierPage{}, meant: map[string]bool{}}, namerOf(s)
	for page := range s.Pages() {
		if s.Indexability(page) != site.Indexable {
			continue
		}
		snapshot.pages[page.Address] = earlierPage{names.of(page), page.Answer.TextLength, page.Answer.Lacks != nil}
		if page.FoundIn.Has(site.InSitemap|site.AsLink) && s.Owns(page) && !page.IsUtility() {
			snapshot.Published = append(snapshot.Published, page.Address)
		}
	}
	general := s.Home.Selection(s.Anyone).Groups
	for _, line := range s.Home.File.Lines {
		if line.Field != matcher.Allow && (line.Group == nil || slices.Contains(general, line.Group)) {
			snapshot.meant[looseForm(line.Value)] = true
		}
	}
	delete(snapshot.meant, "")
	return snapshot
}

func looseForm(rule string) string { return strings.ToLower(strings.TrimLeft(rule, "/")) }

// wants leaves out the pages that owners rightly take out of the index: filtered views,
// and those that only a faulty rule, now corrected, had left crawlable.
func (before Snapshot) wants(s *site.Site, page *site.URL) bool {
	if _, seen := before.pages[page.Address]; !seen || page.IsUtility() {
		return false
	}
	return !slices.ContainsFunc(page.Ruling.Blocks(s.Engines), func(block access.Decision) bool { return before.meant[looseForm(block.Rule.Value)] })
}

// A namer names pages by their titles and headings, without the parts that most share, such as a brand.
type namer struct{ shared map[string]bool }

var titleSeparator = regexp.MustCompile(`\s[-–—|:·•»/]+\s|\n`)

func partsOf(page *site.URL) []string {
	return lists.AppendNew(nil, titleSeparator.Split(strings.ToLower(page.Answer.Title+"\n"+page.Answer.Heading), -1)...)
}

func namerOf(s *site.Site) namer {
	const sample = 500
	counts, titles := map[string]int{}, map[string]bool{}
	for page := range s.Pages() {
		if len(titles) == sample {
			break
		}
		if page.IfAllowed == site.Indexable && !titles[page.Answer.Title+page.Answer.Heading] {
			titles[page.Answer.Title+page.Answer.Heading] = true
			for _, part := range partsOf(page) {
				counts[part]++
			}
		}
	}
	n := namer{map[string]bool{"": true}}
	for part, count := range counts {
		if count > 1 && 2*count > len(titles) {
			n.shared[part] = true
		}
	}
	return n
}

func (n namer) of(page *site.URL) string {
	return strings.Join(slices.DeleteFunc(partsOf(page), func(part string) bool { return n.shared[part] }), " ")
}
