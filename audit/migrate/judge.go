package migrate

import (
	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/impact"
	"robotaudit/audit/redirects"
	"robotaudit/audit/site"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// Facts are what is known about a migration.
type Facts struct {
	Plan *Plan
	Old  *OldSite // nil if only a list or a map was given
	New  *audit.Result
	Inspection
	MapFiles  []string // their names, which no report may take
	Rehearsed bool     // the old site is as a rehearsal recorded it

	Approved  []byte // the robots.txt to be launched; nil if that is the new site's own
	OldRobots []byte // the one that the old domain will keep; nil if it will redirect to the new one
}

// A Result is a judged migration. Reports draw it and decide nothing.
type Result struct {
	Facts
	Decision Decision
	Reasons  []string // why it is not a go

	Rows           []*Row // worst first: losses by their clicks, then what was not checked
	HasClicks      bool
	Total, Lost    Amount
	Excluded       Amount // by the user's patterns
	Unserved       int    // redirects that old URLs need, and that are not served yet
	Retitled       int    // old URLs that arrive at a page with another name
	ByOutcome      map[Outcome]Amount
	Crawlers       []CrawlerChange
	Sure, Doubtful []*Row // the lost URLs whose page was found on the new site, or may have been

	Findings, Accepted []check.Finding
	Robots             *whatif.Edit // from today's file to the launch's; nil if either is unknown
	Served             *whatif.Edit // from the approved file to the one served; nil before launch day
	Hints              []string     // for whoever ran it
	Notes              []string     // what the decision is based on

	failOn       finding.Severity
	awaitsRobots bool // the new site does not serve the supplied file yet
}

// An Amount is some old URLs and their clicks.
type Amount struct {
	URLs   int   `json:"urls"`
	Clicks int64 `json:"clicks"`
}

func (a Amount) plus(entry urllist.Entry) Amount { return Amount{a.URLs + 1, a.Clicks + entry.Clicks} }

// A CrawlerChange is how many old URLs the launch blocks and allows for a crawler.
type CrawlerChange struct {
	Token   string         `json:"token"`
	Purpose agents.Purpose `json:"purpose"`
	Blocked Amount         `json:"closed"`
	Allowed Amount         `json:"opened"`
}

// A judge holds what is needed only while a result is worked out.
type judge struct {
	*Result
	Options  Options
	launch   *launch
	template *impact.Template // of the new site
	others   []access.Agent   // than the search engines

	unseen        string // why no answer of the new site can be trusted
	catchAll      weburl.URL
	setAside      []string                   // acceptances that were for staging
	successors    map[*site.URL]bool         // the new pages that take over from one that counts today
	faultyToday   map[string]map[string]bool // the old paths that each finding concerns
	skipped       Amount                     // on other hosts
	newlyLacked   map[*site.URL]bool         // stylesheets and scripts
	mapTargets    map[string]redirects.Row   // by site
	disagreements []check.Cause              // between the map and the site

	// What many rows have in common is held once.
	results  map[URLResult]*URLResult
	unread   oldPage
	noChange SinceToday
}

func (j *judge) share(result URLResult) *URLResult {
	shared := j.results[result]
	if shared == nil {
		shared = new(result)
		j.results[result] = shared
	}
	return shared
}

// Judge follows every old URL and makes the decision. It uses no network.
func Judge(facts Facts, options Options) *Result {
	j := newJudge(facts, options)
	j.followAll()
	j.suggest()
	j.count()
	j.compareRobots()
	j.find()
	j.decide()
	j.Notes, j.Hints = j.notes(), j.hints()
	return j.Result
}

func newJudge(facts Facts, options Options) *judge {
	j := &judge{
		Result:     &Result{Facts: facts, HasClicks: facts.Plan.HasClicks(), ByOutcome: map[Outcome]Amount{}, failOn: options.FailOn},
		others:     facts.New.Site.Reported()[len(facts.New.Site.Engines):],
		successors: map[*site.URL]bool{}, faultyToday: map[string]map[string]bool{},
		newlyLacked: map[*site.URL]bool{}, results: map[URLResult]*URLResult{},
	}
	j.Options, j.setAside = options.forPlan(facts.Plan)
	if !facts.Plan.Staged { // the live site may have led to another form of its address
		facts.Plan.New = facts.New.Site.Home.Name
	}
	if !j.Options.accepts(idSoft404) {
		j.catchAll = facts.CatchAll
	}
	j.unseen, j.mapTargets = j.whyUnseen(), facts.Plan.targetSites()
	return j
}

// excusedSite returns the new site without the faults that the user has accepted as staging's own.
func (j *judge) excusedSite() *site.Site {
	var noindexed []*site.URL
	if j.Options.accepts(idSiteNoindex) {
		noindexed = j.noindexedPages()
	}
	if noindexed == nil && !j.Options.accepts(idSoft404) {
		return j.New.Site
	}
	return j.New.Site.Excusing(noindexed, j.Options.accepts(idSoft404))
}

// noindexedPages returns the new site's pages with a noindex, if the audit found that to be nearly all. The start
// page must be one, since the audit was given every old URL as a page that matters, and most of a wiki's do not.
func (j *judge) noindexedPages() (pages []*site.URL) {
	if start := j.New.Site.Landing(); start == nil || !start.Noindex(j.New.Site.Engines) {
		return nil
	}
	for _, f := range j.New.Findings {
		if f.ID != idSiteNoindex || f.Count < 2 {
			continue
		}
		for _, affected := range f.Causes[0].URLs {
			if page := affected.URL; page.OK() && page.Noindex(j.New.Site.Engines) {
				pages = append(pages, page)
			}
		}
	}
	return pages
}

// whyUnseen says why the new site could not be seen, or "" if it could. A start page that
// is missing or loops, on a site that otherwise works, is only a loss like any other.
func (j *judge) whyUnseen() string {
	s := j.New.Site
	if robots := s.Home.Robots; robots.Outcome == store.RobotsMissing && !isGone(robots.Status) && !j.New.Failed {
		return "The new site's robots.txt could not be read: " + robots.Detail + "."
	}
	if !j.New.Failed || j.New.NotSeenReason == "" {
		return ""
	}
	landing := s.Landing()
	startFails := landing != nil && (s.Start.Loops() || landing.Answer != nil && isGone(landing.Answer.Status))
	if s.Home.Known() && startFails && s.AnyPage(func(page *site.URL) bool { return page.OK() && s.Owns(page) && !page.IsLogin() }) {
		return ""
	}
	return j.New.NotSeenReason
}

func (j *judge) count() {
	blocked, allowed := map[string]Amount{}, map[string]Amount{}
	for _, row := range j.Rows {
		j.Total, j.ByOutcome[row.Outcome] = j.Total.plus(row.Entry), j.ByOutcome[row.Outcome].plus(row.Entry)
		if row.IsLost() {
			j.Lost = j.Lost.plus(row.Entry)
		}
		if row.isRetitled() {
			j.Retitled++
		}
		for _, token := range row.BlockedFor {
			blocked[token] = blocked[token].plus(row.Entry)
		}
		for _, token := range row.AllowedFor {
			allowed[token] = allowed[token].plus(row.Entry)
		}
	}
	for _, crawler := range j.others {
		if change := (CrawlerChange{crawler.Token, crawler.Purpose, blocked[crawler.Token], allowed[crawler.Token]}); change.Blocked.URLs+change.Allowed.URLs > 0 {
			j.Crawlers = append(j.Crawlers, change)
		}
	}
}
