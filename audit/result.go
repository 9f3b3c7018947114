package audit

import (
	"context"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/exposure"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// JudgeOptions say how to judge a stored run.
type JudgeOptions struct {
	Catalogue agents.Catalogue
	Agents    []agents.Agent
	Robots    []byte         // if not nil, replaces the site's own file
	Newer     []store.Robots // read since the run, and used in place of its own
	Policy    policy.Policy
}

// A Result is a judged run. Reports draw it and decide nothing.
type Result struct {
	Site *site.Site
	check.Results
	Counts   Counts
	Agents   []AgentTally // the chosen ones
	Blocks   []Block      // largest first
	Decided  map[*matcher.Rule]int
	Exposure exposure.Exposure
	Changes  *Changes      // nil for a site's first report
	History  store.History // empty unless the site is monitored
}

// Counts say how many URLs a run found.
type Counts struct {
	Pages   int `json:"pages"`
	Assets  int `json:"assets"`
	Fetched int `json:"fetched"`
}

// An AgentTally is one crawler's verdicts on the site's pages.
type AgentTally struct {
	Token string `json:"token"`
	access.Tally
}

// Judge reads a stored run and works out everything that reports say. It uses no network.
func Judge(ctx context.Context, db *store.Store, run store.Run, options JudgeOptions) (*Result, error) {
	load := site.Options{
		Catalogue: options.Catalogue, Agents: options.Agents, Also: exposure.Needs(options.Catalogue), Robots: options.Robots, Newer: options.Newer,
	}
	for _, statement := range options.Policy.Statements {
		load.Also = append(load.Also, statement.Agents...)
	}
	s, err := site.Load(ctx, db, run, load)
	if err != nil {
		return nil, err
	}
	result := &Result{Site: s, Results: check.Run(s, options.Policy), Exposure: exposure.Of(s)}
	for _, agent := range s.Agents {
		result.Agents = append(result.Agents, AgentTally{agent.Token, s.Tally(agent)})
	}
	result.countRules()
	result.countURLs()
	if result.History, err = db.History(ctx); err != nil {
		return nil, err
	}
	result.Changes, err = changesSince(ctx, db, result)
	return result, err
}
