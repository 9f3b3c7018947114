package monitor

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// An edit is two versions of a file, and the known URLs that it governs.
type edit struct {
	*file
	earlier store.Robots
	urls    []*site.URL
	result  *audit.Result // nil before the first crawl
}

// reviewEdits compares each file with its normal version, which moves forward if nothing is wrong. The http,
// https and www forms of a site usually serve one file, and then its edit is one fault, for the URLs of all.
func (sc *siteCheck) reviewEdits(result *audit.Result) {
	sc.EditFaults, sc.blockedByEdit, sc.editedRules = nil, map[*site.URL]bool{}, nil
	for rest := sc.Files; len(rest) > 0; {
		first := rest[0]
		var alike []*file
		alike, rest = lists.Partition(rest, func(f *file) bool {
			return f == first || f.Own && first.Own && same(f.Normal, first.Normal) && same(f.Seen, first.Seen)
		})
		if !first.known() || same(first.Normal, first.Seen) && first.replaced == nil {
			continue
		}
		e := edit{first, first.Normal, urlsOn(result, alike), result}
		faults := sc.editFaults(e)
		sc.EditFaults = append(sc.EditFaults, faults...)
		sc.noteBlocks(e, faults)
		if first.replaced != nil {
			e.earlier, first.replaced = *first.replaced, nil
			sc.record(first, effectOf(sc.editFaults(e))...)
		}
		if !slices.ContainsFunc(faults, func(f incident.Fault) bool { return !sc.mutes(f.Kind) }) {
			for _, f := range alike {
				f.Normal = f.Seen
			}
		}
	}
}

func urlsOn(result *audit.Result, files []*file) (urls []*site.URL) {
	if result == nil {
		return nil
	}
	for u := range result.Site.URLs() {
		if slices.ContainsFunc(files, func(f *file) bool { return f.Origin == string(u.Ruling.Origin.Name) }) {
			urls = append(urls, u)
		}
	}
	return urls
}

func (sc *siteCheck) editFaults(e edit) []incident.Fault {
	faults := sc.verdictChanges(e)
	if isGone := isRealFile(e.earlier) && !isRealFile(e.Seen) && e.Seen.Outcome != store.RobotsSupplied; isGone && e.Own {
		faults = []incident.Fault{goneFault(e, faults)}
	} else if e.Own {
		faults = append(faults, sitemapLineFaults(e)...)
	}
	basis := fmt.Sprintf("%.8x", sha256.Sum256(e.Seen.Body))
	for i := range faults {
		faults[i].Origin, faults[i].Basis = sc.topicOrigin(e.file), basis
	}
	if len(faults) > 0 {
		first := &faults[0].Item
		first.Note = strings.TrimSpace(first.Note + e.pagesLeftBlank() + " " + sc.explain(e))
	}
	return faults
}

// isRealFile is false for a web page in the file's place, unless crawlers find rules in it.
func isRealFile(robots store.Robots) bool {
	isPage := strings.HasPrefix(http.DetectContentType(robots.Body), "text/html") && !slices.ContainsFunc(matcher.Parse(robots.Body).Lines, matcher.Line.IsRule)
	return robots.Outcome == store.RobotsFound && !isPage
}

// goneFault reports the lost file alone, and not each thing that follows from it.
func goneFault(e edit, effects []incident.Fault) incident.Fault {
	meaning := robotsfile.Meaning(e.Seen)
	if e.Seen.Outcome == store.RobotsFound {
		meaning = "It answers with a web page, which crawlers take to allow everything."
	}
	f := failureOf(notify.RobotsGone, finding.Warning, "robots.txt is gone", "robots.txt is back", e.address()+": "+meaning)
	f.Item.Details[0].Robots = e.address()
	for _, effect := range effects {
		if effect.Kind == notify.Allowed {
			f.Item.Details = append(f.Item.Details, effect.Item.Details...)
		}
	}
	return f
}

// explain names a new slip in the file that makes crawlers read it otherwise than it looks.
func (sc *siteCheck) explain(e edit) string {
	before := lint.File(sc.known(), matcher.Parse(e.earlier.Body))
	for _, p := range lint.File(sc.known(), matcher.Parse(e.Seen.Body)) {
		isSlip := slices.Contains([]string{lint.GroupJoined, lint.GroupDropsRules, lint.AllowCancelsBlock, lint.MisspeltField, lint.RuleOutsideGroup}, p.ID)
		if isSlip && !slices.ContainsFunc(before, func(old lint.Problem) bool { return old.ID == p.ID }) {
			return "The likely cause, at line " + words.Number(max(p.Line, 1)) + ": " + p.Message + " " + p.Fix
		}
	}
	return ""
}

// noteBlocks remembers what an edit's block costs, so that it is not told again as a loss or a finding.
func (sc *siteCheck) noteBlocks(e edit, faults []incident.Fault) {
	if e.result == nil || sc.mutes(notify.Blocked) || !slices.ContainsFunc(faults, func(f incident.Fault) bool { return f.Kind == notify.Blocked }) {
		return
	}
	blocked := e.newlyBlocked()
	for _, page := range e.costOf(blocked) {
		sc.blockedByEdit[page] = true
	}
	for _, u := range blocked {
		for _, block := range u.Ruling.Blocks(e.result.Site.Engines) {
			sc.editedRules = lists.AppendNew(sc.editedRules, block.Rule)
		}
	}
}

// newlyBlocked returns the known URLs that the edit blocks for a search engine.
func (e edit) newlyBlocked() (blocked []*site.URL) {
	s := e.result.Site
	before := s.OriginWith(e.earlier)
	for _, u := range e.urls {
		if s.Blocks(u) && enginesBlocked(s, u.Ruling) > enginesBlocked(s, before.Judge(u.Address.Target())) {
			blocked = append(blocked, u)
		}
	}
	return blocked
}

func enginesBlocked(s *site.Site, ruling *access.Ruling) int {
	blocked, _ := lists.Partition(s.Engines, func(engine access.Agent) bool { return ruling.Verdict(engine) == access.Blocked })
	return len(blocked)
}

// costOf returns some blocked URLs, and the pages that load them or lead to them.
func (e edit) costOf(blocked []*site.URL) []*site.URL {
	i := e.result.Impact
	return slices.Concat(blocked, i.Dependants(impact.Itself, blocked...), i.Dependants(impact.ByRedirect, blocked...), i.Dependants(impact.ByCanonical, blocked...))
}

// pagesLeftBlank says, after a space, what rendering has shown the edit's block to cost, if anything.
func (e edit) pagesLeftBlank() string {
	if e.result == nil {
		return ""
	}
	s := e.result.Site
	pages := s.CostOf(e.newlyBlocked()...).Undrawn
	if len(pages) == 0 {
		return ""
	}
	return " Without those files, " + words.Count(len(pages), "page") + words.Agree(len(pages), " is", " are") + " nearly blank for Google, such as " + pages[0].Address.Target() + "."
}

// harm says how severe the edit's block is for the search engines.
func (e edit) harm() finding.Severity {
	if e.result == nil { // nothing says that it is harmless
		return finding.Critical
	}
	blocked, least := e.newlyBlocked(), finding.Notice
	switch {
	case slices.ContainsFunc(blocked, func(u *site.URL) bool { return u.FoundIn.Has(site.InSitemap) && e.result.Impact.Wants(u) }):
		return finding.Critical
	case blocked == nil, slices.ContainsFunc(blocked, func(u *site.URL) bool { return u.Type == site.Asset }):
		least = finding.Warning
	}
	return max(least, e.result.Impact.Harm(e.costOf(blocked)))
}

// effectOf describes an edit for the site's history.
func effectOf(faults []incident.Fault) (sentences []string) {
	for _, f := range faults {
		var rules []string
		for _, detail := range f.Item.Details {
			if detail.Rule != "" {
				rules = lists.AppendNew(rules, detail.Rule)
			} else if detail.Was != "" {
				rules = lists.AppendNew(rules, "was "+detail.Was)
			}
		}
		if f.Item.IsCut {
			rules = append(rules, "and more")
		}
		if rules != nil {
			f.Item.Title += " (" + strings.Join(rules, "; ") + ")"
		}
		if f.Evidence != incident.Secondary {
			sentences = append(sentences, words.Plain(f.Item.Title)+".")
		}
	}
	if sentences == nil {
		return []string{"No verdict changed for the crawlers that are watched."}
	}
	return sentences
}
