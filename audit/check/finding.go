package check

import (
	"cmp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A Finding is everything that one check found.
type Finding struct {
	finding.Info         // with the Severity of its most severe cause
	Count        int     // distinct URLs or lines
	Clicks       int64   // their clicks
	Causes       []Cause // most severe first, then by clicks and size
	Acceptance   policy.Acceptance
}

// A Cause is one thing to fix, such as one rule, with all that it affects.
type Cause struct {
	Severity finding.Severity
	Strict   finding.Severity // the least that it has where nothing may be lost, as in a migration
	Summary  string
	Fix      string // when there is more to say than the check's own
	Hint     string // likewise

	Origin *access.Origin // whose robots.txt Lines are in
	Lines  []int          // the deciding line first

	// What it concerns: rows of the audit, other addresses such as a sitemap's,
	// or with neither, its Lines.
	URLs      []AffectedURL // those with most clicks and links first
	Addresses []string
	Unlisted  int // further URLs that were only counted
	Clicks    int64

	Cost site.Cost // of blocked files, as far as rendering showed it

	Comment    string // the deciding line's own, which may say why it is there
	Patch      *Patch // its lines of the suggested robots.txt
	WhyNoPatch string // what is left to decide, if every edit that was tried is unsafe

	lost          []*site.URL               // the wanted pages that it costs, if its severity follows from them
	describe      func([]AffectedURL) Cause // makes the cause for some of its URLs
	repair        *repair
	reportedUnder string // the check that reports this cause better, so that it is left out here
}

// An AffectedURL is a URL that a cause concerns, and the page that leads to it.
type AffectedURL struct {
	URL, Via  *site.URL
	inherited int64 // clicks of the pages that redirect to it or name it as canonical
}

// Clicks returns the clicks that are at stake on the URL.
func (a AffectedURL) Clicks() int64 { return a.URL.Clicks + a.inherited }

// Count returns how many URLs or lines the cause concerns.
func (c Cause) Count() int {
	return cmp.Or(len(c.URLs)+len(c.Addresses)+c.Unlisted, len(c.Lines), 1)
}

// Lost returns the wanted pages that the cause costs, if its severity follows from them.
func (c Cause) Lost() []*site.URL { return c.lost }

// AboutLines reports whether the cause concerns a file's lines and no URL.
func (c Cause) AboutLines() bool { return len(c.URLs)+len(c.Addresses)+c.Unlisted == 0 }

// LinesOrFile returns the cause's lines, or line 0 when it is about a whole file.
func (c Cause) LinesOrFile() []int {
	if len(c.Lines) == 0 {
		return []int{0}
	}
	return c.Lines
}

// Extent returns the finding's count with its unit, such as "7 URLs".
func (f Finding) Extent() string {
	switch {
	case !f.Causes[0].AboutLines():
		return words.Count(f.Count, "URL")
	case len(f.Causes[0].Lines) > 0:
		return words.Count(f.Count, "line")
	}
	return words.Count(f.Count, "file")
}

// Hints returns what whoever ran robotaudit can do about a finding, each once.
func (f Finding) Hints() (hints []string) {
	for _, cause := range f.Causes {
		if hint := cmp.Or(cause.Hint, f.Hint); hint != "" {
			hints = lists.AppendNew(hints, hint)
		}
	}
	return hints
}

// downgrade makes a cause a notice, which has its own advice and no patch.
func (c *Cause) downgrade(fix string) { c.Severity, c.Fix, c.lost = finding.Notice, fix, nil }

// NewFinding puts a check's causes in order, and counts them.
func NewFinding(check finding.Info, causes []Cause) Finding {
	for i := range causes {
		cause := &causes[i]
		cause.Severity, cause.Clicks, cause.Comment = cmp.Or(cause.Severity, check.Severity), 0, cause.ruleComment()
		for _, a := range cause.URLs {
			cause.Clicks += a.Clicks()
		}
		slices.SortStableFunc(cause.URLs, func(a, b AffectedURL) int {
			return cmp.Or(cmp.Compare(b.Clicks(), a.Clicks()), cmp.Compare(b.URL.Inlinks, a.URL.Inlinks))
		})
	}
	slices.SortStableFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Clicks, a.Clicks), len(b.URLs)-len(a.URLs))
	})
	f := Finding{Info: check, Causes: causes}
	f.Severity = causes[0].Severity
	f.countDistinct()
	return f
}

// countDistinct counts a URL once though two rules block it, one for each engine.
func (f *Finding) countDistinct() {
	type line struct {
		origin *access.Origin
		number int
	}
	urls, addresses, lines := map[*site.URL]bool{}, map[string]bool{}, map[line]bool{}
	for _, cause := range f.Causes {
		f.Count += cause.Unlisted
		for _, a := range cause.URLs {
			if !urls[a.URL] {
				urls[a.URL] = true
				f.Clicks += a.Clicks()
			}
		}
		for _, address := range cause.Addresses {
			addresses[address] = true
		}
		if cause.AboutLines() {
			for _, number := range cause.LinesOrFile() {
				lines[line{cause.Origin, number}] = true
			}
		}
	}
	f.Count += len(urls) + len(addresses) + len(lines)
}

// ruleComment returns the comment on the deciding rule's line, or else on the line above it.
func (c Cause) ruleComment() string {
	if len(c.Lines) == 0 || !c.Origin.File.Lines[c.Lines[0]-1].IsRule() {
		return ""
	}
	lines := c.Origin.File.Lines[:c.Lines[0]]
	_, comment, found := strings.Cut(lines[len(lines)-1].Text, "#")
	if !found && len(lines) > 1 {
		if above, isComment := strings.CutPrefix(strings.TrimSpace(lines[len(lines)-2].Text), "#"); isComment {
			comment = above
		}
	}
	return words.Clip(strings.Trim(comment, "# \t"), 200)
}

func urlsOf(affected []AffectedURL) []*site.URL {
	return lists.Map(affected, func(a AffectedURL) *site.URL { return a.URL })
}

func affected(u *site.URL) AffectedURL { return AffectedURL{URL: u, Via: u.FoundOn} }

// quoteRule names a rule, and its file when that is another site's.
func quoteRule(origin *access.Origin, rule *matcher.Rule) string {
	if origin.Own {
		return quote(rule.String())
	}
	return quote(rule.String()) + " on " + origin.Name.Host()
}

func quote(text string) string {
	const longest = 120
	return `"` + words.Clip(text, longest) + `"`
}

func anyURL(urls []AffectedURL, matches func(*site.URL) bool) bool {
	return slices.ContainsFunc(urls, func(a AffectedURL) bool { return matches(a.URL) })
}

func allURLs(urls []AffectedURL, matches func(*site.URL) bool) bool {
	return !anyURL(urls, func(u *site.URL) bool { return !matches(u) })
}
