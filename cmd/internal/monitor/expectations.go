package monitor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/policy"
	"robotaudit/matcher/agents"
)

func (sc *siteCheck) known() agents.Catalogue { return sc.site.Settings.Catalogue }

// statements returns the site's policy without the crawlers that an upgrade has added
// to the catalogue since. The site has not changed, so they are no cause for alarm.
func (sc *siteCheck) statements() (statements []policy.Statement) {
	isNewcomer := func(a agents.Agent) bool { return a.Purpose != "" && !slices.Contains(sc.Catalogue, a.Token) }
	for _, statement := range sc.site.Settings.Policy.Statements {
		if known := slices.DeleteFunc(slices.Clone(statement.Agents), isNewcomer); len(known) > 0 {
			statement.Agents = known
		}
		statements = append(statements, statement)
	}
	return statements
}

// expectations returns a digest that changes when the user edits what the site is judged by.
func (sc *siteCheck) expectations() string {
	digest := sha256.New()
	for _, statement := range sc.statements() {
		fmt.Fprintln(digest, agents.Tokens(statement.Agents), statement.Paths, statement.Expect)
	}
	for _, acceptance := range sc.site.Settings.Policy.Accept {
		fmt.Fprintln(digest, acceptance.ID+strings.Join(acceptance.URLs, " "), acceptance.Until.Unix())
	}
	fmt.Fprintln(digest, sc.site.Settings.Agents, sc.site.Settings.Monitor.Mute, sc.site.Settings.Monitor.KeyPages)
	return fmt.Sprintf("%x", digest.Sum(nil))
}
