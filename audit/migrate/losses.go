package migrate

import (
	"fmt"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// outcomeRules gather the old URLs' rows by their cause.
func outcomeRules() []rule {
	return []rule{{finding.Info{
		ID: string(NewlyBlocked), Severity: finding.Critical, Title: "Old URLs will be blocked",
		Explanation: "Search engines will not be allowed to read these pages, or to see where they have moved, so their rankings lapse.",
		Fix:         "Remove or narrow the rule. An old address must stay crawlable for its redirect to be seen.",
	}, withOutcome(NewlyBlocked)}, {finding.Info{
		ID: string(Missing), Severity: finding.Critical, Title: "Old URLs will be missing",
		Explanation: "Visitors and links meet an error, and search engines drop the page.",
		Fix:         "Redirect each to the page that replaces it.",
		Hint:        "For pages that are retired on purpose, use --exclude or set a limit.",
	}, withOutcome(Missing)}, {finding.Info{
		ID: idContentLost, Severity: finding.Critical, Title: "Pages will have lost their content",
		Explanation: "They answer, but without the text that they are found by. An import or a template has probably failed.",
		Fix:         "Open a few on the new site.",
		Hint:        "If they are meant to be so, pass --accept " + idContentLost + "=PATTERN.",
	}, reportedAs(idContentLost)}, {finding.Info{
		ID: string(Noindex), Severity: finding.Critical, Title: "Old URLs will have a noindex",
		Explanation: "The new page asks to be left out of search results.",
		Fix:         "Remove the robots meta tag or X-Robots-Tag header from these pages.",
	}, withOutcome(Noindex)}, {finding.Info{
		ID: string(BadRedirect), Severity: finding.Critical, Title: "Old URLs will be redirected badly",
		Explanation: "Search engines give up on loops and long chains, and treat a redirect to an unrelated page as a missing one.",
		Fix:         "Redirect each in one step to the page that replaces it.",
	}, withOutcome(BadRedirect)}, {finding.Info{
		ID: idWrongPage, Severity: finding.Critical, Title: "Old URLs will lead to the wrong page",
		Explanation: "The new site has the page, at another address. Search engines treat a redirect to an unrelated page as a missing one.",
		Fix:         "Redirect each to its own page. If a map did this, see whether its columns have slipped.",
	}, reportedAs(idWrongPage)}, {finding.Info{
		ID: idFunnel, Severity: finding.Critical, Title: "Many pages are redirected to one",
		Explanation: "Unless that page really replaces them all, search engines treat them as missing.",
		Fix:         "Redirect each to the page that replaces it.",
		Hint:        "If they are merged on purpose, pass --accept " + idFunnel + "=PATTERN.",
	}, reportedAs(idFunnel)}, {finding.Info{
		ID: idCanonical, Severity: finding.Critical, Title: "New pages name another page as canonical",
		Explanation: "An old URL arrives at a page that asks for a different one to be listed in its place.",
		Fix:         "Make each page its own canonical, or redirect the old URL to the page that is meant.",
	}, reportedAs(idCanonical)}, {finding.Info{
		ID: idOffSite, Severity: finding.Critical, Title: "Old URLs will lead to another site",
		Explanation: "Their visitors and their standing go to that site.",
		Fix:         "Redirect each to its page on the new site.",
		Hint:        "If they have moved there on purpose, pass --accept " + idOffSite + "=PATTERN.",
	}, reportedAs(idOffSite)}, {finding.Info{
		ID: string(Removed), Severity: finding.Critical, Title: "The map plans to remove pages",
		Explanation: "Search engines drop a page that is removed, and its clicks go with it.",
		Fix:         "Redirect those that have clicks to their nearest equivalent.",
		Hint:        "Say how much may be lost with --max-lost-clicks.",
	}, removals}, {finding.Info{
		ID: string(Unchecked), Severity: finding.Warning, Title: "Old URLs could not be checked",
		Explanation: "Nothing is known of what the launch does to these, so there can be no go.",
		Fix:         "Remove the cause, and check again.",
		Hint:        "To go without them, leave them out with --exclude.",
	}, withOutcome(Unchecked)}, {finding.Info{
		ID: string(NewlyExposed), Severity: finding.Warning, Title: "Pages that are kept out of search today will be exposed",
		Explanation: "They can start to appear in search results. It happens when pages move and their rule does not.",
		Fix:         "If they should stay out, carry the rule or the noindex over to their new address.",
	}, withOutcome(NewlyExposed)}, {finding.Info{
		ID: "temporary-redirect", Severity: finding.Warning, Title: "Redirects are temporary",
		Explanation: "Search engines may keep the old address in their results, and pass its standing on late.",
		Fix:         "Answer 301 or 308 instead.",
	}, arrivals(func(row *Row) bool { return row.Temporary }, "passes through a 302, 303 or 307")}, {finding.Info{
		ID: "redirect-to-home", Severity: finding.Warning, Title: "A few pages are redirected to the home page",
		Explanation: "Search engines treat that as a missing page, unless the home page really replaces it.",
		Fix:         "Redirect each to its nearest equivalent.",
	}, arrivals(func(row *Row) bool { return row.atStart }, "is sent to the home page")}, {finding.Info{
		ID: "title-changed", Severity: finding.Warning, Title: "Pages arrive at one with another title",
		Explanation: "No other page has the old title or heading, so each is taken to have been rewritten. Search engines rank a changed page anew.",
		Fix:         "Compare old_title with new_title in migration.csv, and redirect any that is not the same page to its nearest equivalent.",
	}, arrivals((*Row).isRetitled, "arrives at a page with another title")}, {finding.Info{
		ID: "title-lost", Severity: finding.Warning, Title: "Pages will have lost their titles",
		Explanation: "Search engines make up a title for a page that has none, and rank it anew. A template or an import has probably failed.",
		Fix:         "Give each its title back: old_title in migration.csv has it.",
	}, arrivals((*Row).losesTitle, "has a title today, and arrives at a page with none")}, {finding.Info{
		ID: idSoft404, Severity: finding.Warning, Title: "The new site answers for addresses that do not exist",
		Explanation: "A missing page then looks like a working one, to search engines and to this check, which can go only by how it looks.",
		Fix:         "Make unknown addresses answer 404.",
	}, soft404}}
}

func withOutcome(outcome Outcome) func(*judge) []check.Cause {
	return func(j *judge) []check.Cause {
		if outcome == Noindex && j.noindexedPages() != nil && !j.Options.accepts(idSiteNoindex) {
			return nil // the audit's site-noindex finding reports it
		}
		return j.causesOf(func(row *Row) bool { return row.Outcome == outcome && row.finding == "" })
	}
}

func reportedAs(id string) func(*judge) []check.Cause {
	return func(j *judge) []check.Cause { return j.causesOf(func(row *Row) bool { return row.finding == id }) }
}

func removals(j *judge) []check.Cause {
	harmless := j.causesOf(func(row *Row) bool { return row.Outcome == Removed && !row.IsLost() })
	for i := range harmless {
		harmless[i].Severity, harmless[i].Fix = finding.Notice, "These have no clicks that are known, so they count as no loss."
	}
	return append(j.causesOf(func(row *Row) bool { return row.Outcome == Removed && row.IsLost() }), harmless...)
}

// causesOf groups some rows by their results. A loss that is within the user's limits is only a warning.
func (j *judge) causesOf(matches func(*Row) bool) []check.Cause {
	var group check.Grouping[*URLResult]
	for _, row := range j.Rows {
		if matches(row) {
			group.Add(row.URLResult, row.affected())
		}
	}
	tolerated := j.excess() == ""
	return group.Causes(func(result *URLResult, urls []check.AffectedURL) check.Cause {
		cause := check.Cause{Summary: each(urls, result.Reason)}
		cause.Fix, cause.Hint = j.adviceFor(result)
		if result.rule != nil {
			cause.Origin, cause.Lines = j.listed(result.origin), []int{result.rule.Line}
		}
		if tolerated {
			cause.Severity = finding.Warning
		}
		return cause
	})
}

// each makes a sentence of a clause that holds for all the URLs, with the first as an example.
func each(urls []check.AffectedURL, clause string) string {
	subject := fmt.Sprintf("%.120s", urls[0].URL.Address.Target())
	if len(urls) > 1 {
		subject = words.Count(len(urls), "URL") + " such as " + subject
	}
	return subject + ": " + clause + "."
}

// sharedCause returns the one cause that some URLs have, or none if there are no URLs.
func sharedCause(urls []check.AffectedURL, clause string) []check.Cause {
	if len(urls) == 0 {
		return nil
	}
	return []check.Cause{{Summary: each(urls, clause), URLs: urls}}
}

// listed returns the new site's own origin in place of a form of it, so that reports name the file once.
func (j *judge) listed(origin *access.Origin) *access.Origin {
	if origin.Name == j.New.Site.Home.Name {
		return j.New.Site.Home
	}
	return origin
}

func (j *judge) adviceFor(result *URLResult) (fix, hint string) {
	switch {
	case result.origin != nil && result.origin.Name.Site() == j.Plan.OffLimits().Site() && j.OldRobots == nil:
		return "If the old domain redirects everything, its robots.txt is the new one too. Let it keep a file of its own that blocks nothing.",
			"Give the old domain's own file with --old-robots."
	case result.Outcome == Missing && j.isFolder() && j.Plan.Map.IsEmpty():
		return "", "A folder has only the redirects in its _redirects file. Give any others that the host will serve with --map."
	}
	return "", result.hint
}

func (r *Result) isFolder() bool { return r.New.Site.Run.Kind == store.Folder }

func (row *Row) affected() check.AffectedURL {
	return check.AffectedURL{URL: &site.URL{Address: row.URL, Clicks: row.Clicks, FoundIn: site.InList}}
}

func arrivals(matches func(*Row) bool, clause string) func(*judge) []check.Cause {
	return func(j *judge) []check.Cause {
		var urls []check.AffectedURL
		for _, row := range j.Rows {
			if row.arrives() && matches(row) {
				urls = append(urls, row.affected())
			}
		}
		return sharedCause(urls, "it "+clause)
	}
}

func soft404(j *judge) []check.Cause {
	switch address := j.CatchAll.String(); {
	case address == "":
		return nil
	case strings.Contains(address, crawl.MadeUpName):
		return []check.Cause{{Summary: "The made-up address " + address + " answers 200 OK.", Addresses: []string{address}}}
	default:
		return []check.Cause{{Summary: "A made-up address redirects to " + address + ".", Addresses: []string{address}}}
	}
}
