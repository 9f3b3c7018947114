package audit

import (
	"context"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/exposure"
	"robotaudit/audit/impact"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/audit/visits"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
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
	Policy       policy.Policy // that it was judged by
	Counts       Counts
	Indexability [site.States]impact.Count // of all the pages
	Agents       []AgentTally              // the chosen ones
	Blocks       []Block                   // largest first
	Decided      map[*matcher.Rule]int
	Exposure     exposure.Exposure
	Visits       *visits.Visits // nil unless access logs were imported
	Changes      *Changes       // nil for a site's first report
	History      store.History  // empty unless the site is monitored
}

// Counts say how many URLs a run found.
type Counts struct {
	Pages    int `json:"pages"`
	Assets   int `json:"assets"`
	Fetched  int `json:"fetched"`
	Rendered int `json:"rendered"`
}

// An AgentTally is one crawler's verdicts on the site's pages.
type AgentTally struct {
	Token string `json:"token"`
	access.Tally
}

// Judge reads a stored run and works out everything that reports say. It uses no network.
func Judge(ctx context.Context, db *store.Store, run store.Run, options JudgeOptions) (*Result, error) {
	past, err := pastOf(ctx, db, run, options.Catalogue)
	if err != nil {
		return nil, err
	}
	load := options.forLoading()
	s, err := site.Load(ctx, db, run, load)
	if err != nil {
		return nil, err
	}
	logged, err := visits.Load(ctx, db, s)
	if err != nil {
		return nil, err
	}
	result := &Result{Site: s, Visits: logged, Policy: options.Policy, Results: check.Run(s, past.snapshot, logged, options.Policy)}
	err = result.Suggest(func(robots []byte) (check.Results, error) {
		edited, err := site.Load(ctx, db, run, site.Options{Catalogue: load.Catalogue, Agents: load.Agents, Also: load.Also, Newer: filesWith(s, robots)})
		if err != nil {
			return check.Results{}, err
		}
		return check.Run(edited, past.snapshot, nil, options.Policy), nil
	})
	if err != nil {
		return nil, err
	}
	for _, agent := range s.Agents {
		result.Agents = append(result.Agents, AgentTally{agent.Token, s.Tally(agent)})
	}
	sections := s.Sections()
	result.Exposure = exposure.Of(s, sections)
	result.countRules(sections)
	result.countURLs()
	result.Counts.Rendered = s.Rendered
	if result.History, err = db.History(ctx); err != nil {
		return nil, err
	}
	result.Changes, err = past.changes(ctx, db, result)
	return result, err
}

func (o JudgeOptions) forLoading() site.Options {
	load := site.Options{Catalogue: o.Catalogue, Agents: o.Agents, Also: exposure.Needs(o.Catalogue), Robots: o.Robots, Newer: o.Newer}
	for _, statement := range o.Policy.Statements {
		load.Also = append(load.Also, statement.Agents...)
	}
	return load
}

// filesWith returns a site's robots.txt files as they would be with another text at its home.
func filesWith(s *site.Site, robots []byte) []store.Robots {
	return lists.Map(s.Origins, func(origin *access.Origin) store.Robots {
		file := origin.Robots
		if s.SharesHomeFile(origin) {
			file.Body = robots
		}
		return file
	})
}
