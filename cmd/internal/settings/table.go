package settings

import (
	"fmt"
	"math"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

// A Setting is one thing that a user can choose about a site.
type Setting struct {
	Key   string // in a configuration; empty if it is only a flag
	Flag  string // of the audit command, and of others that name it; also a field of the web form
	Help  string
	Reach Reach
	Value
}

// A Reach says how many sites one value of a setting may go to.
type Reach uint8

// The reaches.
const (
	AllSites    Reach = iota
	FileDefault       // all, from a configuration's defaults; as a flag it is about one site
	OneSite           // so that no default can carry one site's secret to another
)

// MaxConcurrency is the most requests that one host may be sent at once.
const MaxConcurrency = 256

// Table declares every setting, bound to the site's fields, in the order that help lists them.
func (s *Site) Table() []Setting {
	scope, connection := &s.Scope, &s.Connection
	return append([]Setting{
		{"agents", "agents", "crawlers to judge: a `LIST` of tokens, purposes (search, ai-training, ...), ai, core or all (default core)",
			AllSites, list(&s.Agents, s.checkAgents).unquoted()},
		{"robots", "robots", "a `FILE` to use in place of the site's robots.txt", FileDefault, file(&s.Robots)},
		{"base_url", "base-url", "the `URL` that a folder or a staging host will have once live", OneSite, one(&s.BaseURL, weburl.ParseTyped).unquoted()},
		{"urls", "urls", "a `FILE` of URLs: text, CSV, xlsx, a Search Console zip or a sitemap", FileDefault, file(&s.List.File)},
		{"url_column", "url-column", "the `COLUMN` of --urls that holds URLs, by heading or number", FileDefault, one(&s.List.URLColumn, asTyped)},
		{"weight_column", "weight-column", "the `COLUMN` of --urls that holds clicks, or none", FileDefault, one(&s.List.WeightColumn, asTyped)},
		{"sitemaps", "sitemap", "a sitemap's `URL`, beside those that robots.txt names", FileDefault, list(&scope.Sitemaps, nil)},

		{"no_crawl", "no-crawl", "judge the URLs of sitemaps and lists, and fetch no page", AllSites, toggle(&scope.NoCrawl)},
		{"fetch_blocked", "fetch-blocked", "fetch pages that robots.txt blocks; for sites that you manage", AllSites, toggle(&scope.FetchBlocked)},
		{"same_origin", "same-origin", "contact no other origin; its URLs are unknown", AllSites, toggle(&scope.SameOrigin)},
		{"render", "render", "run pages' scripts in Chromium, by this `MODE`: auto (a sample, and all pages whose scripts matter), all or off (default auto)",
			AllSites, one(&s.Render.Mode, renderMode)},
		{"allow_post", "allow-post", "let scripts send POST to URLs that match this `PATTERN`, such as /graphql", AllSites, list(&s.Render.AllowPost, crawl.CheckPattern)},
		{"no_browser_sandbox", "no-browser-sandbox", "render even where Chromium has no sandbox; for sites that you trust", AllSites, toggle(&s.Render.NoSandbox)},
		{"include", "include", "audit only pages that match this `PATTERN`, written as in robots.txt", AllSites, list(&scope.Include, crawl.CheckPattern)},
		{"exclude", "exclude", "leave out URLs that match this `PATTERN`, written as in robots.txt", AllSites, list(&scope.Exclude, crawl.CheckPattern)},
		{"max_pages", "max-pages", "fetch at most `N` pages", AllSites, one(&s.MaxPages, Count(0, math.MaxInt))},
		{"max_time", "max-time", "stop crawling after this `TIME`, such as 30m, and report what was seen", AllSites, one(&s.MaxTime, Duration)},
		{"pattern_limit", "pattern-limit", fmt.Sprintf("fetch at most `N` pages of a pattern that looks endless (default %d)", crawl.DefaultPatternLimit),
			AllSites, one(&s.PatternLimit, Count(0, math.MaxInt))},
		{"", "resume", "go on with the folder's unfinished run", AllSites, toggle(&s.Resume)},
		{"fresh", "fresh", "ask caches and CDNs on the way for a new copy of each page, to see a deploy at once", AllSites, toggle(&connection.NoCache)},
		{"probe", "probe", "request a few pages under crawlers' User-Agent strings, to see if a CDN refuses them", AllSites, toggle(&s.Probe)},

		{"concurrency", "concurrency", fmt.Sprintf("at most `N` requests at once to one host (default %d)", fetch.DefaultConcurrency),
			AllSites, one(&connection.Concurrency, Count(1, MaxConcurrency))},
		{"rate", "rate", "at most `N` requests a second to one host, in place of its Crawl-delay; 0 is unlimited", AllSites, one(&connection.Rate, rate)},
		{"auth", "", "user:password, for basic authentication", OneSite, one(&connection.Auth, Login).unquoted()},
		{"headers", "header", "a `HEADER` for the site alone, as \"Name: value\"", OneSite, list(&connection.Headers, checkHeader).unquoted()},
		{"cookies", "cookie", "a `COOKIE` for the site alone, as name=value", OneSite, list(&connection.Cookies, checkCookie).unquoted()},
		{"ca_cert", "ca-cert", "a PEM `FILE` with a private certificate authority", AllSites, file(&connection.CACert)},
		{"resolve", "resolve", "connect to this address for a host, as `HOST:IP`", AllSites, fixedAddresses(&connection.Resolve)},
		{"timeout", "timeout", fmt.Sprintf("the `TIME` to wait for one response (default %s)", fetch.DefaultTimeout), AllSites, one(&connection.Timeout, Duration)},

		{"", "accept", "a known finding, as `ID`, or ID=PATTERN for some of its URLs only", AllSites, acceptances(&s.Accept)},
		{"fail_on", "fail-on", "exit with 1 on a finding of this `SEVERITY` or worse: critical, warning, notice or never (default never)",
			AllSites, one(&s.Report.FailOn, severityOrNever)},
		{"xlsx", "xlsx", "also write report.xlsx", AllSites, toggle(&s.Report.XLSX)},
		{"junit", "junit", "also write junit.xml, with a case for each check", AllSites, toggle(&s.Report.JUnit)},
		{"pdf", "pdf", "also write report.pdf, through Chromium, Chrome or Edge", AllSites, toggle(&s.Report.PDF)},

		{"crawl_every", "", "the time between the monitor's full crawls (default 1d)", AllSites, one(&s.Monitor.CrawlEvery, Duration)},
		{"remind_every", "", "the time between reminders of an incident, or never (default 7d)", AllSites, one(&s.Monitor.RemindEvery, PeriodOrNever)},
		{"keep_crawls", "", "how many of the monitor's crawls stay in audit.db: 2 or more (default 7)", AllSites, one(&s.Monitor.KeepCrawls, Count(2, 10_000))},
		{"key_pages", "", "how many pages every monitor run asks for, paths or URLs to ask for, or both; up to 200 (default 10)",
			AllSites, keyPages(&s.Monitor.KeyPages)},
		{"mute", "", "a kind of alert that the monitor is not to raise", AllSites, list(&s.Monitor.Mute, checkAlertKind)},
	}, s.Logs.keys()...)
}
