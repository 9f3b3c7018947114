package check

import (
	"cmp"
	"slices"
	"sort"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func lossChecks() []Check {
	return []Check{{
		Info: finding.Info{
			ID: PageNotIndexable, Severity: finding.Critical,
			Title: "Pages that matter cannot be indexed",
			Pass:  "the start page and the pages that bring visits have no other fault",
			Explanation: "The start page, pages with clicks and pages that could be indexed before are what brings visits. " +
				"Search engines drop those that fail, and the visits go with them.",
			Fix: "Restore each page, or redirect it to the page that replaces it.",
		},
		requires: []need{needPages}, needs: []need{needSiteSeen, needFinish, needWantedPages}, run: lostPages,
	}, {
		Info: finding.Info{
			ID: "soft-404", Severity: finding.Warning,
			Title: "Addresses that do not exist answer as if they did",
			Pass:  "a made-up address is not answered as a page",
			Explanation: "Search engines must guess which pages are gone. They spend visits on dead addresses, " +
				"and may take a real page that looks similar for one of them.",
			Fix: "Answer 404 or 410 for an address that has no page.",
		},
		requires: []need{needPages, needMadeUp}, run: soft404,
	}}
}

// costs gives a cause the severity of losing some pages.
func (s *subject) costs(cause Cause, lost []*site.URL) Cause {
	cause.Severity, cause.lost = s.Harm(lost), lost
	return cause
}

// weighTogether makes the largest losses critical, if none is by itself and all of them together are.
func (s *subject) weighTogether(findings []Finding) {
	var losses []*Cause
	for _, f := range findings {
		for i, cause := range f.Causes {
			if cause.lost != nil && cause.Severity == finding.Critical {
				return
			}
			if cause.lost != nil {
				losses = append(losses, &f.Causes[i])
			}
		}
	}
	slices.SortStableFunc(losses, func(a, b *Cause) int { return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), len(b.lost)-len(a.lost)) })
	enough := sort.Search(len(losses), func(last int) bool {
		return s.Harm(slices.Concat(lists.Map(losses[:last+1], func(c *Cause) []*site.URL { return c.lost })...)) == finding.Critical
	})
	if enough == len(losses) {
		return
	}
	for _, cause := range losses[:enough+1] {
		cause.Severity = finding.Critical
	}
	for i, f := range findings {
		findings[i] = NewFinding(f.Info, f.Causes)
	}
}

// faults returns the losses that are no matter of robots.txt, and that no other check reports.
func (s *subject) faults() []*impact.Loss {
	return slices.DeleteFunc(slices.Clone(s.Losses), func(loss *impact.Loss) bool {
		return loss.Reason == impact.Blocked || loss.Reason.IsLack() || loss.Reason == impact.Loop || s.isAuditRefused(loss.Cause)
	})
}

// isAuditRefused reports whether a fault says only that the audit was kept out.
func (s *subject) isAuditRefused(cause impact.Cause) bool {
	return s.NotSeenReason != "" && (cause.IsRefusal() || cause.Reason == impact.Login)
}

// isCriticalLoss reports whether a loss is more than a fault of the sitemap, so that accepting the one never hides the other.
func (s *subject) isCriticalLoss(loss *impact.Loss) bool {
	return slices.ContainsFunc(loss.Pages, s.IsProven) && s.Harm(loss.Pages) == finding.Critical
}

func lostPages(s *subject) []Cause {
	var group Grouping[impact.Cause]
	reported := s.reportedBy(siteNoindexed)
	if s.Failed && s.NotSeenReason != "" { // the start page's trouble is why
		reported[s.Start], reported[s.Landing()] = true, true
	}
	for _, loss := range s.faults() {
		whole := s.isCriticalLoss(loss)
		for _, page := range loss.Pages {
			if (whole || !page.FoundIn.Has(site.InSitemap)) && !reported[page] {
				group.Add(loss.Cause, affected(page))
			}
		}
	}
	causes := group.Causes(func(why impact.Cause, urls []AffectedURL) Cause { return s.lossCause(why, urls, "page") })
	unlisted := func(u *site.URL, _ block) bool { return !u.IsListed() && s.Wants(u) }
	causes = append(causes, s.byBlock(unlisted).Causes(func(b block, urls []AffectedURL) Cause {
		return s.costs(s.wronglyBlocking(b, urls, s.countOf(urls, "page")), urlsOf(urls))
	})...)
	if s.causesOf(siteNoindexed) != nil {
		causes = append(causes, Cause{reportedUnder: siteNoindexed})
	}
	return causes
}

// reportedBy returns the URLs that another check's finding names.
func (s *subject) reportedBy(id string) map[*site.URL]bool {
	reported := map[*site.URL]bool{}
	for _, cause := range s.causesOf(id) {
		for _, a := range cause.URLs {
			reported[a.URL] = true
		}
	}
	return reported
}

// countOf reads as "3 pages", or "the start page".
func (s *subject) countOf(urls []AffectedURL, noun string) string {
	if len(urls) == 1 && urls[0].URL == s.Start {
		return "the start page"
	}
	return words.Count(len(urls), noun)
}

func (s *subject) lossCause(why impact.Cause, urls []AffectedURL, noun string) Cause {
	summary := words.Sentence(s.countOf(urls, noun) + " " + why.Predicate(len(urls)))
	switch end := impact.Follow(s.Site, urls[0].URL).End; {
	case why.Reason == impact.Broken:
		summary += " For example, " + end.Answer.Rendered.Failure + "."
	case why.Reason == impact.Noindex && allURLs(urls, s.hasNoindexByScript):
		summary += " A script adds it, so it is not in the page's source."
	}
	return s.costs(Cause{Summary: summary, Fix: adviceFor(why)}, urlsOf(urls))
}

func adviceFor(why impact.Cause) string {
	const unlist = " If not, keep them out of the sitemap, or accept the finding for them."
	switch {
	case why.IsRefusal():
		return "Find out whether search engines are refused too, as with Search Console's URL inspection. If so, serve these pages to everyone."
	case why.Via == impact.ByCanonical && why.Reason == impact.LeavesSite:
		return "Make each page name itself as canonical: search engines credit the other host with it. If it is syndicated, accept the finding for it."
	case why.Via == impact.ByCanonical && why.Reason != 0:
		return "Make each page name itself as canonical, or else a working copy of the same page."
	}
	return map[impact.Reason]string{
		impact.Failing:      "Find the error in the server's logs. Search engines slow down at once, and drop a page that fails for days.",
		impact.NotFound:     "Restore each page, or redirect it to the page that replaces it. If it is gone for good, remove it from the sitemap and from links.",
		impact.SoftNotFound: "Restore each page, or redirect it to the page that replaces it. Search engines treat these as missing.",
		impact.Noindex:      "If these should be found, remove the noindex from the meta tag or the X-Robots-Tag header." + unlist,
		impact.Expired:      "If these should be found, remove the unavailable_after directive, or move its date." + unlist,
		impact.Empty:        "Find out why the server sends no content, often a template or a plugin that fails. Search engines treat a blank page as missing.",
		impact.Broken:       "Open one of these pages with a browser's developer tools, and fix what fails. Search engines treat a blank page as missing.",
		impact.Emptied:      "Find out why the content is missing, often a database or a template that fails. Search engines treat such a page as missing.",
		impact.Holding:      "Put the start page back. For maintenance, answer 503 instead.",
		impact.Uniform:      "See whether these pages still have their own content, and not only their titles.",
		impact.NotAPage:     "Serve these as HTML again. A server that has stopped running PHP sends its source as a download.",
		impact.Login:        "If these should be found, serve them without a login." + unlist,
		impact.LeavesSite:   "If these should be found on this site, serve them here." + unlist,
		impact.Merged:       "Restore each page, or redirect it to its own replacement. Search engines treat many pages sent to one as missing.",
		impact.Alike:        "Give each page its own content back. For maintenance, answer 503 instead.",
		impact.Replaced:     "Make each address show its own content, or redirect to the page that has it.",
	}[why.Reason]
}

func soft404(s *subject) []Cause {
	if s.MadeUp.Status/100 != 2 || s.DisownsMadeUp || s.NotSeenReason != "" {
		return nil
	}
	summary := "A made-up address answers " + fetch.StatusText(s.MadeUp.Status)
	if s.MadeUp.Title != "" {
		summary += ", with the page " + quote(s.MadeUp.Title)
	}
	cause := Cause{Summary: summary + ".", Addresses: []string{crawl.MadeUpAddress(s.Start.Address, s.Home.Name).String()}}
	if s.Landing().ScriptsDo(store.SuppliesText) {
		cause.Fix = "If the server cannot tell which addresses exist, have the app add a noindex to its \"Not found\" view."
	}
	return []Cause{cause}
}
