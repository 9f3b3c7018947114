package view

import (
	"fmt"
	"slices"

	"robotaudit/audit/migrate"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// MigrationName names the site, or the two of them.
func MigrationName(r *migrate.Result) string {
	if before, after := r.Plan.Old.Host(), r.Plan.New.Host(); before != after {
		return before + " → " + after
	}
	return r.Plan.New.Host()
}

// Outcomes returns those that some old URL has, worst first.
func Outcomes(r *migrate.Result) []migrate.Outcome {
	return slices.DeleteFunc(migrate.Outcomes(), func(outcome migrate.Outcome) bool { return r.ByOutcome[outcome].URLs == 0 })
}

// RobotsSentences compare the robots.txt files of a migration.
func RobotsSentences(r *migrate.Result) (sentences []string) {
	if r.Robots != nil {
		sentences = append(sentences, "The launch's robots.txt "+comparisonClause(r.Robots, "today's")+".")
	}
	if r.Served != nil {
		sentences = append(sentences, "The robots.txt being served "+comparisonClause(r.Served, "the approved one")+".")
	}
	return sentences
}

func comparisonClause(edit *whatif.Edit, other string) string {
	switch edit.Outcome {
	case compare.Equivalent:
		return "treats every URL and crawler as " + other + " does"
	case compare.Undecided:
		return "is too intricate to compare with " + other
	}
	changes := words.Count(len(edit.Changes), "way")
	if edit.Partial {
		changes = "at least " + changes
	}
	return "differs from " + other + " in " + changes
}

// A CrawlerGroup is the crawlers whose access changes alike.
type CrawlerGroup struct {
	Tokens           []string
	Blocked, Allowed migrate.Amount
}

// CrawlerGroups returns the crawlers whose access changes.
func CrawlerGroups(r *migrate.Result) []CrawlerGroup {
	var groups lists.Groups[[2]migrate.Amount, CrawlerGroup]
	for _, change := range r.Crawlers {
		group := groups.At([2]migrate.Amount{change.Blocked, change.Allowed}, CrawlerGroup{Blocked: change.Blocked, Allowed: change.Allowed})
		group.Tokens = append(group.Tokens, change.Token)
	}
	return groups.Values
}

// CrawlerSentences say how their access changes.
func CrawlerSentences(r *migrate.Result) (sentences []string) {
	for _, g := range CrawlerGroups(r) {
		sentences = append(sentences, "For "+words.List(g.Tokens)+", the launch "+blocksAndAllows(g.Blocked.URLs, g.Allowed.URLs, "old URL")+".")
	}
	return sentences
}

// SuggestedFile names the map of sure matches.
func SuggestedFile(r *migrate.Result) string { return freeName(r, "redirects.suggested") }

// DoubtfulFile names the map of the others.
func DoubtfulFile(r *migrate.Result) string { return freeName(r, "redirects.doubtful") }

// freeName numbers a name that one of the user's maps has, since they may have edited that file.
func freeName(r *migrate.Result, stem string) string {
	name := stem + ".csv"
	for n := 2; slices.Contains(r.MapFiles, name); n++ {
		name = fmt.Sprintf("%s.%d.csv", stem, n)
	}
	return name
}

// SuggestionSentences say which lost pages were found on the new site.
func SuggestionSentences(r *migrate.Result) (sentences []string) {
	if n := len(r.Sure); n > 0 {
		sentences = append(sentences, fmt.Sprintf("The new address of %s is in %s.",
			words.Count(n, "lost URL"), SuggestedFile(r)))
	}
	if n := len(r.Doubtful); n > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s a possible match, for you to check, in %s.", words.Count(n, "lost URL"), words.Agree(n, "has", "have"), DoubtfulFile(r)))
	}
	return sentences
}
