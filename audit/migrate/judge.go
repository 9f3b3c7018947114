package migrate

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// Facts are what is known about a migration.
type Facts struct {
	Plan     *Plan
	Old, New *audit.Result // Old is nil if only a list or a map was given
	Inspection

	Approved  []byte // the robots.txt to be launched; nil if that is the new site's own
	OldRobots []byte // the one that the old domain will keep; nil if it will redirect to the new one
}

// A Result is a judged migration. Reports draw it and decide nothing.
type Result struct {
	Facts
	Decision Decision
	Reasons  []string // why it is not a go

	Rows        []Row // worst first: losses by their clicks, then what was not checked
	HasClicks   bool
	Total, Lost Amount
	ByOutcome   map[Outcome]Amount
	Crawlers    []CrawlerChange

	Findings, Accepted []check.Finding
	Robots             *whatif.Edit // from today's file to the launch's; nil if either is unknown
	Served             *whatif.Edit // from the approved file to the one served; nil before launch day
	Notes              []string     // what the decision is based on

	failOn finding.Severity
}

// An Amount is some old URLs and their clicks.
type Amount struct {
	URLs   int   `json:"urls"`
	Clicks int64 `json:"clicks"`
}

func (a Amount) plus(row Row) Amount { return Amount{a.URLs + 1, a.Clicks + row.Clicks} }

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
	Options         Options
	today, launch   *snapshot
	engines, others []access.Agent

	unseen            string // why no answer of the new site can be trusted
	catchAll          *CatchAll
	blanketNoindex    int // how many noindex directives every page has, if that is accepted
	successors        map[string]map[*site.URL]bool
	faultyToday       map[string]map[string]bool // the old paths that each finding concerns
	skipped, excluded Amount                     // on other hosts, and by the user's patterns
}

// Judge follows every old URL and makes the decision. It uses no network.
func Judge(facts Facts, options Options) *Result {
	j := newJudge(facts, options)
	j.followAll()
	j.count()
	j.compareRobots()
	j.find()
	j.decide()
	j.Notes = j.notes()
	return j.Result
}

func newJudge(facts Facts, options Options) *judge {
	j := &judge{
		Result:  &Result{Facts: facts, HasClicks: facts.Plan.HasClicks(), ByOutcome: map[Outcome]Amount{}, failOn: options.FailOn},
		Options: options, successors: map[string]map[*site.URL]bool{}, faultyToday: map[string]map[string]bool{},
	}
	if !facts.Plan.Staged { // the live site may have led to another form of its address
		facts.Plan.New = facts.New.Site.Home.Name
	}
	var crawlers []agents.Agent
	for _, agent := range facts.New.Site.Reported() {
		crawlers = append(crawlers, agent.Agent)
	}
	indexed, engines := access.Index(crawlers), len(facts.New.Site.Engines)
	j.engines, j.others = indexed[:engines], indexed[engines:]

	j.today, j.launch = newSnapshot(&Plan{}, nil, indexed), newSnapshot(facts.Plan, facts.New.Site, indexed)
	if facts.Old != nil {
		j.today = newSnapshot(&Plan{}, facts.Old.Site, indexed)
	}
	j.launch.oldFile = facts.OldRobots
	if facts.OldRobots == nil {
		j.launch.oldFile = facts.New.Site.Home.Robots.Body
	}
	j.unseen = j.whyUnseen()
	if !options.accepts(idSoft404) {
		j.catchAll = facts.CatchAll
	}
	if options.accepts(idSiteNoindex) {
		j.blanketNoindex = j.noindexesOnEveryPage()
	}
	return j
}

// whyUnseen says why the new site could not be seen, or "" if it could. A start page that
// is missing or loops, on a site that otherwise works, is only a loss like any other.
func (j *judge) whyUnseen() string {
	s := j.New.Site
	if robots := s.Home.Robots; robots.Outcome == store.RobotsMissing && !isGone(robots.Status) && !j.New.Failed {
		return "The new site's robots.txt could not be read: " + robots.Detail + ". Give the file that will go live with --robots."
	}
	if !j.New.Failed || j.New.NotSeenReason == "" {
		return ""
	}
	landing := j.launch.landing
	startFails := landing != nil && (s.Start.Loops() || landing.Answer != nil && isGone(landing.Answer.Status))
	if s.Home.Known() && startFails && s.AnyPage(func(page *site.URL) bool { return page.OK() && s.Owns(page) && !page.IsLogin() }) {
		return ""
	}
	return j.New.NotSeenReason
}

func isGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// noindexedSite returns the new site's pages with a noindex, if the audit found that to be nearly all.
func (j *judge) noindexedSite() []check.AffectedURL {
	for _, f := range j.New.Findings {
		if f.ID == idSiteNoindex && f.Count > 1 {
			return f.Causes[0].URLs
		}
	}
	return nil
}

func (j *judge) noindexesOnEveryPage() int {
	pages := j.noindexedSite()
	if pages == nil {
		return 0
	}
	least := math.MaxInt
	for _, page := range pages {
		least = min(least, noindexCount(page.URL, j.engines[0]))
	}
	return least
}

func (j *judge) followAll() {
	j.Rows = make([]Row, 0, len(j.Plan.URLs))
	sentHome := 0
	excludes := crawl.Matching(j.Options.Exclude)
	for _, entry := range j.Plan.URLs {
		if excludes(entry.URL) {
			j.excluded = j.excluded.plus(Row{Entry: entry})
			continue
		}
		if j.Options.SkipOtherHosts && !j.Plan.covers(entry.URL) {
			j.skipped = j.skipped.plus(Row{Entry: entry})
			continue
		}
		row := j.row(entry)
		j.Rows = append(j.Rows, row)
		if row.toHome {
			sentHome++
		}
	}
	for i, row := range j.Rows {
		if row.toHome && sentHome > j.Options.MaxToHome {
			j.Rows[i].URLResult = URLResult{Outcome: BadRedirect, Reason: "it is sent to the home page, as many are"}
		}
	}
	rank := func(row Row) int { return max(row.Outcome.rank(), BadRedirect.rank()) } // all losses rank equally
	slices.SortStableFunc(j.Rows, func(a, b Row) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Clicks, a.Clicks)) })
}

func (j *judge) count() {
	blocked, allowed := map[string]Amount{}, map[string]Amount{}
	for _, row := range j.Rows {
		j.Total, j.ByOutcome[row.Outcome] = j.Total.plus(row), j.ByOutcome[row.Outcome].plus(row)
		if row.Outcome.IsLoss() {
			j.Lost = j.Lost.plus(row)
		}
		for _, token := range row.BlockedFor {
			blocked[token] = blocked[token].plus(row)
		}
		for _, token := range row.AllowedFor {
			allowed[token] = allowed[token].plus(row)
		}
	}
	for _, crawler := range j.others {
		if change := (CrawlerChange{crawler.Token, crawler.Purpose, blocked[crawler.Token], allowed[crawler.Token]}); change.Blocked.URLs+change.Allowed.URLs > 0 {
			j.Crawlers = append(j.Crawlers, change)
		}
	}
}
