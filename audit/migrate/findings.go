package migrate

import (
	"cmp"
	"slices"

	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
)

// The findings that other code refers to.
const (
	idNewUnseen   = "new-site-unseen"
	idOldUnseen   = "old-site-incomplete"
	idSoft404     = "soft-404"
	idStagingHost = "staging-host"
	idCanonical   = "canonical-elsewhere"
	idFunnel      = "redirect-funnel"
	idWrongPage   = "wrong-page"
	idOffSite     = "redirect-off-site"
	idContentLost = "content-lost"

	// The audit's.
	idSiteNoindex  = "site-noindex"
	idAssetMissing = "asset-missing"
	idAssetBlocked = "asset-blocked"
)

// A rule is a check that only a migration has.
type rule struct {
	finding.Info
	run func(*judge) []check.Cause
}

func rules() []rule {
	return slices.Concat(coverageRules(), robotsRules(), outcomeRules(), hostRules(), mapRules())
}

func (j *judge) find() {
	for _, rule := range rules() {
		if j.unseen == "" || rule.ID == idNewUnseen {
			j.report(rule.Info, rule.run(j))
		}
	}
	for _, f := range j.New.Findings {
		if j.unseen == "" {
			j.report(f.Info, j.fromAudit(f))
		}
	}
	slices.SortStableFunc(j.Findings, func(a, b check.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Clicks, a.Clicks))
	})
}

// report makes findings of some causes, and sets aside those that the user has accepted.
func (j *judge) report(info finding.Info, causes []check.Cause) {
	if len(causes) == 0 {
		return
	}
	var expected policy.Policy
	if info.ID != idNewUnseen {
		expected.Accept = j.Options.Accept
	}
	open, accepted := check.Accept(info, causes, expected)
	j.Findings, j.Accepted = append(j.Findings, open...), append(j.Accepted, accepted...)
}

// fromAudit returns the causes that bear on a launch, of a finding of the new site's audit.
func (j *judge) fromAudit(f check.Finding) []check.Cause {
	if f.ID == idSiteNoindex && j.noindexedPages() == nil {
		return nil // the rows say which pages it costs
	}
	var causes []check.Cause
	for _, cause := range f.Causes {
		cause = forLaunch(f.ID, cause)
		switch {
		case cause.Severity == finding.Notice && !j.impairs(cause.URLs), isAnOutcome(f.ID, cause):
			continue
		case f.AboutCoverage(): // any old URL that it affects is reported as unchecked
			cause.Severity, cause.Fix, cause.Hint = finding.Warning, "", ""
		case f.ID == idAssetMissing, f.ID == idAssetBlocked:
			cause = j.weighAssets(f.ID, cause)
		case j.impairs(cause.URLs):
			cause.Severity = finding.Critical
		case j.existsToday(f.ID, cause):
			cause.Severity = lessSevere(cause.Severity)
			cause.Summary += existsTodayNote
		}
		causes = append(causes, cause)
	}
	return causes
}

const existsTodayNote = " The old site has this fault too."

// lessSevere is the severity of a fault that the launch adds nothing to.
func lessSevere(severity finding.Severity) finding.Severity { return min(severity-1, finding.Warning) }

// forLaunch undoes the audit's weighing by harm: a launch may impair no page, and its losses have limits of their own.
func forLaunch(id string, cause check.Cause) check.Cause {
	cause.Severity = max(cause.Severity, cause.Strict)
	if id == "sitemap-url-not-indexable" {
		cause.Severity = finding.Warning
	}
	return cause
}

// isAnOutcome reports whether a cause only repeats what the old URLs' rows or the migration's own rules say.
// The audit was given those as its list.
func isAnOutcome(id string, cause check.Cause) bool {
	listed := func(u check.AffectedURL) bool { return u.URL.FoundIn.Has(site.InList) }
	return slices.Contains([]string{"listed-url-blocked", "redirect-blocked", check.PageNotIndexable, "list-mismatch", idSoft404}, id) ||
		id == "redirect-loop" && slices.ContainsFunc(cause.URLs, listed)
}

// existsToday reports whether the launch adds nothing to a fault. A site that is
// blocked or noindexed as a whole always counts as a new fault.
func (j *judge) existsToday(id string, cause check.Cause) bool {
	if j.Old == nil || id == idSiteNoindex || id == lint.BlocksEverything {
		return false
	}
	i := slices.IndexFunc(j.Old.Findings, func(f check.Finding) bool { return f.ID == id })
	if i < 0 {
		return false
	}
	earlier := j.Old.Findings[i].Causes
	if len(cause.URLs) == 0 {
		return slices.ContainsFunc(earlier, func(c check.Cause) bool { return c.Summary == cause.Summary })
	}
	if j.faultyToday[id] == nil {
		j.faultyToday[id] = map[string]bool{}
		for _, c := range earlier {
			for _, affected := range c.URLs {
				j.faultyToday[id][affected.URL.Address.Target()] = true
			}
		}
	}
	return !slices.ContainsFunc(cause.URLs, func(u check.AffectedURL) bool { return !j.faultyToday[id][u.URL.Address.Target()] })
}
