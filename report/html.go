package report

import (
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/exposure"
	"robotaudit/audit/site"
	"robotaudit/audit/visits"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
	"robotaudit/templates"
)

// Every list in the page is cut at one of these, which keeps the file under
// 5 MB for any site. Totals stay exact, and the CSV files have the rest.
const (
	maxFirstSteps  = 3
	maxChanges     = 8
	maxObstacles   = 4
	maxMapSections = 9
	maxBlocks      = 50
	maxTemplates   = 12
	maxTextRunes   = 500
	maxURLRunes    = 200
)

// A page is a result as report.html draws it.
type page struct {
	*audit.Result
	Brand    Brand
	Listings []listing
	Explorer *explorer
	parts    parts
}

func writeHTML(w io.Writer, r *audit.Result, brand Brand) error {
	p := &page{Result: r, Brand: brand, Listings: listings(r), parts: partsOf(picturedPages(r.Site))}
	p.Explorer = p.explorer()
	return render(w, p, p.functions(), "report.html", "report-findings.html", "report-exposure.html", "report-rules.html", "report-explorer.html", "history.html", "treemap.html", "report-visits.html")
}

// render draws a page from the named templates, which may call its own functions and those that all reports share.
func render(w io.Writer, data any, own template.FuncMap, names ...string) error {
	functions := template.FuncMap{
		"text":     func(text string) string { return words.Clip(words.Plain(text), maxTextRunes) },
		"sentence": words.Sentence,
		"date":     view.Date,
		"sum":      func(a, b int) int { return a + b },
		"heat":     view.HeatOf,
		"join":     strings.Join,
	}
	maps.Copy(functions, own)
	document, err := templates.Page(functions, names...)
	if err != nil {
		return err
	}
	return document.Execute(w, data)
}

func (p *page) functions() template.FuncMap {
	return template.FuncMap{
		"number64":        words.Number[int64],
		"clicks":          func(n int64) string { return words.Count(n, "click") },
		"extent":          view.Extent,
		"agentGroups":     view.AgentGroups,
		"accessSentences": view.AccessSentences,
		"caveatSentences": view.CaveatSentences,
		"scriptsGist":     view.ScriptsGist,
		"notLive":         view.NotLive,
		"heatRows":        view.HeatRows,
		"preferences":     view.PreferencesOf,
		"suggestedFile":   func() string { return SuggestedFile },
		"allowedOfAll":    allowedOfAll,
		"violations":      view.Violations,
		"period":          visits.Period,
		"sectionName":     sectionName,
		"sectionCounts":   sectionCounts,
		"causes":          causesOf,
		"showCause":       p.showCause,
		"diffLines":       diffLines,
		"patchEffect":     p.patchEffect,
		"link":            p.link,
		"lineLink":        p.lineLink,
		"blockedFor":      p.blockedFor,
	}
}

// FirstSteps are the most severe findings that call for action.
func (p *page) FirstSteps() []check.Finding {
	return lists.First(p.Findings[:p.CountOf(finding.Critical)+p.CountOf(finding.Warning)], maxFirstSteps)
}

// Coverage says where the URLs came from, and how the run differs from a plain audit.
func (p *page) Coverage() []string {
	sitemaps := 0
	for _, sitemap := range p.Site.Sitemaps {
		if sitemap.Listed > 0 {
			sitemaps++
		}
	}
	listed := "No sitemap was found."
	if sitemaps > 0 {
		listed = words.Count(sitemaps, "sitemap") + words.Agree(sitemaps, " was", " were") + " read."
	}
	followed := "Links were followed"
	switch {
	case p.Site.Start == nil:
		followed = "Pages were not crawled"
	case !p.Complete:
		followed = "The first findings say why"
	case !p.Site.Run.Settings.FetchBlocked && p.Counts.Fetched < p.Counts.Pages:
		followed += " to the end; blocked pages were judged without being fetched"
	default:
		followed += " to the end"
	}
	return append([]string{followed + ".", listed}, view.Circumstances(p.Result)...)
}

// An outlookRow is a line of the table of what can be indexed.
type outlookRow struct {
	audit.Share
	Percent int // of the clicks, or with none of the pages
}

// OutlookRows say how many pages can be indexed, and then what stops the rest.
func (p *page) OutlookRows() []outlookRow {
	o := p.Outlook(maxObstacles)
	fine := audit.Share{Count: o.Indexable, Predicate: "can be indexed"}
	if p.Impact.Informed && p.Impact.Indirect > 0 {
		fine.Predicate += ", or lead to a page that can"
	}
	return lists.Map(append([]audit.Share{fine}, o.Obstacles...), func(share audit.Share) outlookRow {
		if o.All.Clicks > 0 {
			return outlookRow{share, int(100 * share.Clicks / o.All.Clicks)}
		}
		return outlookRow{share, 100 * share.Pages / max(o.All.Pages, 1)}
	})
}

// RecentChanges are what changed since the last audit.
func (p *page) RecentChanges() []string {
	changes := view.ChangeSentences(p.Result)
	if len(changes) > maxChanges {
		return append(changes[:maxChanges-1], "And "+words.Count(len(changes)-maxChanges+1, "more change")+".")
	}
	return changes
}

// A hint is something that whoever ran robotaudit can do, and what it is about, if anything.
type hint struct{ About, Text string }

func hintsFor(findings []check.Finding, general []string) (hints []hint) {
	for _, f := range findings {
		hints = append(hints, lists.Map(f.Hints(), func(text string) hint { return hint{f.Title, text} })...)
	}
	for _, text := range general {
		if text != "" && !slices.ContainsFunc(hints, func(h hint) bool { return h.Text == text }) {
			hints = append(hints, hint{Text: text})
		}
	}
	return hints
}

// Hints are all that the report has to say of flags.
func (p *page) Hints() []hint {
	general := append(lists.Map(p.NotChecked, check.Skipped.Hint), p.Site.Obstacle().Hint())
	if p.Visits != nil {
		general = append(general, lists.Map(view.VisitCaveats(p.Visits), func(c view.Caveat) string { return c.Hint })...)
		if len(p.Visits.UnknownBots) > 0 {
			general = append(general, "Add the bots that the catalogue lacks with --catalog.")
		}
	}
	return hintsFor(p.Findings, general)
}

// MapSections are the heat map's columns.
func (p *page) MapSections() []site.Section { return site.Fold(p.Exposure.Sections, maxMapSections) }

// ShownTemplates are the kinds of page that leave anything to scripts, the most first.
func (p *page) ShownTemplates() lists.Excerpt[exposure.Template] {
	scripted, _ := lists.Partition(p.Exposure.Scripts.Templates, func(t exposure.Template) bool { return t.Text+t.Links > 0 })
	return lists.ExcerptOf(scripted, maxTemplates)
}

// ShownBlocks are the rules that block the most URLs.
func (p *page) ShownBlocks() []audit.Block { return lists.First(p.Blocks, maxBlocks) }

// A link is text, and where it leads if anywhere.
type link struct{ Text, Href string }

// link shows a URL of the site's home by its path alone.
func (p *page) link(address weburl.URL) link { return linkOn(p.Site.Home.Name, address) }

func linkOn(home weburl.Origin, address weburl.URL) link {
	text := view.ShownOn(home, address)
	if len(text) > maxURLRunes {
		return link{Text: words.Clip(text, maxURLRunes)}
	}
	return link{text, address.String()}
}

// lineLink names a line of an origin's robots.txt, and leads to it if it is listed.
func (p *page) lineLink(origin *access.Origin, number int) link {
	line := link{Text: "Line " + strconv.Itoa(number)}
	if origin != p.Site.Home {
		line.Text += " on " + origin.Name.Host()
	}
	for _, listing := range p.Listings {
		at, found := slices.BinarySearchFunc(listing.Lines, number, func(l listedLine, n int) int { return l.Number - n })
		if found && listing.origin == origin {
			line.Href = "#" + listing.Lines[at].Anchor
		}
	}
	return line
}

func (p *page) blockedFor(tokens []string) string {
	if len(tokens) == len(p.Site.Agents) && len(tokens) > 3 {
		return "All " + words.Count(len(tokens), "crawler")
	}
	return words.List(tokens)
}

// allowedOfAll says how many of a purpose's crawlers may crawl the site.
func allowedOfAll(use exposure.Use) string {
	allowed, unknown := use.Reach()
	if unknown == len(use.Rows) {
		return "unknown"
	}
	return strconv.Itoa(allowed) + " of " + strconv.Itoa(len(use.Rows))
}

func sectionName(name string) string {
	switch name {
	case site.TopLevel:
		return "top level"
	case site.OtherSections:
		return "the rest"
	}
	return words.Clip(name, 18)
}

func sectionCounts(sections []audit.SectionCount) string {
	names := make([]string, len(sections))
	for i, section := range sections {
		names[i] = sectionName(section.Name)
		if len(sections) > 1 {
			names[i] += " (" + words.Number(section.Pages) + ")"
		}
	}
	return words.List(names)
}
