package monitor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A loss is the pages of the normal that one cause now costs.
type loss struct {
	impact.Cause
	pages  []*site.URL // those with most clicks first
	likely []*site.URL // those that a sample suggests it costs too
}

func (l loss) kind() notify.Kind {
	switch {
	case l.Reason == impact.Blocked:
		return notify.Blocked
	case l.Reason == impact.Noindex, l.Reason == impact.Expired:
		return notify.Noindex
	case l.Reason == impact.Failing, l.IsRefusal():
		return notify.PagesFailing
	}
	return notify.PagesLost
}

// losses leaves out the pages that have retired, and those for which a finding is accepted.
func (e *evaluation) losses() (losses []loss) {
	counts := maps.Clone(e.regressed)
	maps.DeleteFunc(counts, func(page *site.URL, _ bool) bool { return e.normal.IsRetired(page) })
	for _, accepted := range e.Accepted {
		for _, cause := range accepted.Causes {
			for _, page := range cause.Lost() {
				counts[page] = counts[page] && accepted.Acceptance.URLs == nil
			}
		}
	}
	shells := &impact.Loss{Cause: impact.Cause{Reason: impact.Emptied}}
	for page := range e.Site.Pages() {
		if e.Impact.BecameShell(page) && !counts[page] {
			shells.Pages, counts[page] = append(shells.Pages, page), true
		}
	}
	for _, all := range append(slices.Clone(e.Impact.Losses), shells) {
		if pages, _ := lists.Partition(all.Pages, func(page *site.URL) bool { return counts[page] }); pages != nil {
			slices.SortStableFunc(pages, func(a, b *site.URL) int { return cmp.Compare(b.Clicks, a.Clicks) })
			losses = append(losses, loss{all.Cause, pages, e.likelyToo(pages)})
		}
	}
	return losses
}

// likelyToo extends a loss over each section in which it holds for most of the pages that were asked for.
func (e *evaluation) likelyToo(lost []*site.URL) (likely []*site.URL) {
	const leastSample = 3
	failed := map[string]int{}
	for _, page := range lost {
		if e.wasSighted(page) {
			failed[sectionOf(page)]++
		}
	}
	if len(failed) == 0 {
		return nil
	}
	for _, section := range e.sections() {
		asked, rest := lists.Partition(section.pages, e.wasSighted)
		rest = slices.DeleteFunc(rest, func(page *site.URL) bool { return !e.isHealthy(page) })
		if n := failed[section.name]; n >= leastSample && 2*n > len(asked) {
			likely = append(likely, spread(rest, len(rest)*min(n, len(asked))/max(len(asked), 1))...)
		}
	}
	return likely
}

func allPages(losses []loss) (pages []*site.URL) {
	for _, l := range losses {
		pages = append(append(pages, l.pages...), l.likely...)
	}
	return pages
}

// pageFaults makes a fault of each kind of loss. What an edit to robots.txt costs is that edit's fault.
func (e *evaluation) pageFaults(losses []loss) (faults []incident.Fault) {
	var byKind lists.Groups[notify.Kind, []loss]
	losses = slices.DeleteFunc(slices.Clone(losses), e.followsFromEdit)
	for _, l := range losses {
		*byKind.At(l.kind(), nil) = append(*byKind.At(l.kind(), nil), l)
	}
	for n, kind := range byKind.Keys {
		faults = append(faults, e.pageFault(kind, byKind.Values[n]))
	}
	lasting := slices.DeleteFunc(losses, func(l loss) bool { return l.kind() == notify.PagesFailing })
	if at := slices.IndexFunc(faults, func(f incident.Fault) bool { return f.Kind != notify.PagesFailing }); at >= 0 && !hasCritical(faults) {
		faults[at].Item.Severity = e.Impact.Harm(allPages(lasting))
	}
	for _, earlier := range e.SiteFaults {
		if !slices.Contains(byKind.Keys, earlier.Kind) && slices.ContainsFunc(e.troubled(earlier.Kind), e.isInDoubt) && earlier.Kind != notify.Blocked && earlier.Kind != notify.NotChecked {
			faults = append(faults, keptOpen(earlier))
		}
	}
	return faults
}

// withheld returns the pages that have gone blank, where it cannot be known whether they have for Googlebot too.
func (e *evaluation) withheld() (pages []*site.URL) {
	for page := range e.Site.Pages() {
		if e.Impact.BecameWithheld(page) && !e.regressed[page] {
			pages = append(pages, page)
		}
	}
	return pages
}

func (e *evaluation) withheldFaults(pages []*site.URL) []incident.Fault {
	if pages == nil || e.Impact.Harm(pages) < finding.Critical {
		return nil
	}
	why := pages[0].Address.Target() + " had its content and now lacks it. That may be the site's fault, or because it went without " + pages[0].Doubt() + "."
	return []incident.Fault{failureOf(notify.NotChecked, finding.Warning, words.Count(len(pages), "page")+" can no longer be judged", "The pages have their content again", e.site.Conceal(why))}
}

func hasCritical(faults []incident.Fault) bool {
	return slices.ContainsFunc(faults, func(f incident.Fault) bool { return f.Item.Severity == finding.Critical })
}

func (e *evaluation) followsFromEdit(l loss) bool {
	isByBlock := l.Reason == impact.Blocked || l.Reason.IsLack() && slices.ContainsFunc(impact.Follow(e.Site, l.pages[0]).End.Answer.Lacks, e.Site.Blocks)
	return isByBlock && slices.ContainsFunc(l.pages, func(page *site.URL) bool { return e.blockedByEdit[page] })
}

// isInDoubt reports whether a page that was lost has yet to be seen well. Another fault in place of the first is no recovery.
func (e *evaluation) isInDoubt(page *site.URL) bool {
	return (e.leadsOutOfSight(page) || e.regressed[page]) && !e.normal.IsRetired(page) && e.Impact.Wants(page)
}

func (e *evaluation) leadsOutOfSight(page *site.URL) bool {
	f := impact.Follow(e.Site, page)
	return f.Unchecked && !e.Impact.IsOnlyShell(f.End)
}

func (e *evaluation) isHealthy(page *site.URL) bool {
	return e.Site.Indexability(page) == site.Indexable || e.Impact.IsOnlyShell(page) && !e.Site.Blocks(page)
}

func (e *evaluation) pageFault(kind notify.Kind, losses []loss) incident.Fault {
	pages := allPages(losses)
	f := incident.Fault{Topic: incident.Topic{Kind: kind}, Size: len(pages)}
	count, isEstimate := words.Count(len(pages), "page"), slices.ContainsFunc(losses, func(l loss) bool { return l.likely != nil })
	if isEstimate {
		count = "About " + count
	}
	item := notify.Item{Severity: e.Impact.Harm(pages), Title: count + " can no longer be indexed"}
	counted := count
	if len(pages) == 1 && pages[0] == e.Site.Start {
		count, counted = "The start page", "The start page is"
	}
	if len(losses) == 1 {
		item.Title = count + " " + losses[0].Predicate(len(pages))
	}
	switch f.Recovery = "The pages can be indexed again"; kind {
	case notify.Noindex:
		item.Title, f.Recovery = counted+" newly noindex", "No page is newly noindex any more"
	case notify.PagesFailing:
		f.Recovery = "The pages answer again"
	case notify.Blocked:
		item.Title, f.Recovery = counted+" newly blocked for search", blockLifted
	}
	f.Item, f.Evidence = withDetails(item, lists.Map(losses, e.lossDetail)), e.evidence(kind, item.Severity, losses)
	for _, l := range losses {
		f.Causes = append(f.Causes, l.causes()...)
	}
	return f
}

// evidence trusts a crawl that began in this check. What a key page or an older crawl shows is looked at again, by a crawl or by the next check.
func (e *evaluation) evidence(kind notify.Kind, severity finding.Severity, losses []loss) incident.Evidence {
	isLasting := func(l loss) bool {
		return !slices.Contains([]impact.Reason{impact.NotFound, impact.SoftNotFound, impact.Merged, impact.Replaced}, l.Reason)
	}
	switch isFailure := kind == notify.PagesFailing; {
	case e.occasion == crawled && e.isCrawlFresh() && !isFailure, kind == notify.Blocked:
		return incident.Certain
	case e.occasion == crawled:
		return incident.Passing
	case !slices.ContainsFunc(allPages(losses), e.wasSighted):
		return incident.Secondary
	case !isFailure && severity < finding.Critical && !slices.ContainsFunc(losses, isLasting): // only a crawl can tell whether they have retired
		return incident.Secondary
	}
	return incident.Passing
}

// causes names each page while there are few, so that one more is news, and then their section.
func (l loss) causes() (causes []string) {
	const few = 10
	var bySection lists.Groups[string, []string]
	for _, page := range slices.Concat(l.pages, l.likely) {
		section := fmt.Sprintf("%d %s ", l.Reason, sectionOf(page))
		if named := bySection.At(section, nil); len(*named) <= few {
			*named = append(*named, section+page.Address.Target()+" ")
		}
	}
	for n, named := range bySection.Values {
		if len(named) > few {
			named = []string{bySection.Keys[n]}
		}
		causes = append(causes, named...)
	}
	const most = 100 // beyond which only a fault's size is followed
	if len(causes) > most {
		return []string{fmt.Sprintf("%d ", l.Reason)}
	}
	return causes
}

func (e *evaluation) lossDetail(l loss) notify.Detail {
	who := words.Count(len(l.pages), "page") + " that could be indexed now "
	if len(l.pages) == 1 && l.pages[0] == e.Site.Start {
		who = "The start page now "
	}
	detail := notify.Detail{Summary: e.site.Conceal(who + l.Predicate(len(l.pages)) + "."), URLs: len(l.pages)}
	if l.likely != nil {
		detail.Summary += " They are a sample, so about " + words.Number(len(l.likely)) + " more like them probably do too."
	}
	for _, page := range l.pages {
		detail.Clicks += page.Clicks
	}
	detail.Examples = lists.Map(lists.First(l.pages, maxExamples), func(page *site.URL) string { return page.Address.String() })
	return detail
}
