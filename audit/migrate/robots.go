package migrate

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

func robotsRules() []rule {
	return []rule{{finding.Info{
		ID: "robots-differs", Severity: finding.Critical, Title: "The robots.txt being served is not the approved one",
		Explanation: "The two files treat some URLs differently. Staging's file may have been deployed, or a CDN may have added rules of its own.",
		Fix:         "Deploy the approved file, and turn off any robots.txt feature of the CDN. If the change is wanted, approve the new file.",
	}, servedDiffers}}
}

func (j *judge) compareRobots() {
	launch := robotsfile.Stored(j.New.Site.Home.Robots)
	if j.unseen != "" {
		return
	}
	if j.Old != nil && j.Old.Site.Home.Known() {
		j.Robots = whatif.Compare(j.New.Site.Catalogue, robotsfile.Stored(j.Old.Site.Home.Robots), launch, nil)
	}
	if !j.Plan.Verify && j.Approved != nil && j.Own.Outcome.Known() {
		j.awaitsRobots = compare.Files(j.New.Site.Catalogue, matcher.Parse(j.Own.Body), launch.File).Outcome != compare.Equivalent
	}
	if j.Plan.Verify && j.Approved != nil {
		j.Served = whatif.Compare(j.New.Site.Catalogue, robotsfile.Given("approved", j.Approved), launch, nil)
	}
}

func servedDiffers(j *judge) (causes []check.Cause) {
	if j.Served == nil {
		return nil
	}
	for _, change := range j.Served.Changes {
		cause := check.Cause{Origin: j.New.Site.Home, Summary: fmt.Sprintf("%.120s is %s for %s, where the approved file has it %s.",
			change.Example, access.VerdictOf(change.New), crawlerNames(change.Agents), access.VerdictOf(change.Old))}
		if line := change.New.Line(); line > 0 {
			cause.Lines = []int{line}
		}
		causes = append(causes, cause)
	}
	for _, note := range j.Served.Notes {
		causes = append(causes, check.Cause{Severity: finding.Warning, Origin: j.New.Site.Home, Summary: fmt.Sprintf(
			"%s is %.120s, where the approved file has %.120s.", note.Field, cmp.Or(note.New, "not given"), cmp.Or(note.Old, "none"))})
	}
	return causes
}

func crawlerNames(tokens []string) string {
	names := slices.Clone(tokens)
	if i := slices.Index(names, matcher.Star); i >= 0 {
		names[i] = "every crawler with no group of its own"
	}
	return words.List(names)
}

// whichRobots says which of the three files the verdicts are by.
func (j *judge) whichRobots() string {
	switch {
	case j.Plan.Verify:
		return "Verdicts are by the robots.txt that is being served."
	case j.Approved == nil:
		return "Verdicts are by the new site's own robots.txt."
	}
	text := "Verdicts are by the supplied robots.txt."
	switch {
	case !j.awaitsRobots:
		return text
	case compare.BlocksAll(matcher.Parse(j.Own.Body).Select(j.New.Site.Engines[0].Crawler)):
		return text + " The new site's own file blocks everything, and must be replaced at launch."
	}
	return text + " The new site does not serve that yet."
}
