// Package notify writes the monitor's messages, and sends them by webhook, Slack,
// Discord, Teams and mail. An address is a secret: no error repeats one.
package notify

import (
	"time"

	"robotaudit/matcher/finding"
)

// An Event is why a message is sent.
type Event string

// The events.
const (
	Alert    Event = "alert"
	Reminder Event = "reminder"
	Recovery Event = "recovery"
	Digest   Event = "digest"
	Test     Event = "test"
)

// A Kind is a sort of incident. A critical finding's kind is its id.
type Kind string

// The kinds that are not findings.
const (
	Blocked          Kind = "newly-blocked"        // URLs are blocked for a crawler other than one for AI training or AI on request
	Allowed          Kind = "newly-opened"         // blocked URLs are allowed for such a crawler
	Exposure         Kind = "ai-exposure-changed"  // a verdict changes for a crawler for AI training or AI on request
	Preferences      Kind = "preferences-changed"  // a stated preference about AI use changes, in robots.txt or in a crawl
	RobotsGone       Kind = "robots-gone"          // robots.txt was served, and now there is none
	RobotsFailing    Kind = "robots-failing"       // robots.txt cannot be read, or is refused, in two runs in a row or from the start
	SitemapLine      Kind = "sitemap-line-changed" // a Sitemap line is removed with none in its place, or one names another host
	PagesLost        Kind = "pages-lost"           // indexable pages are now missing, blank, sent to the wrong page or site, or without their stylesheet
	PagesFailing     Kind = "pages-failing"        // indexable pages now answer 5xx, 401 or 403, or not at all, in two runs in a row
	NotChecked       Kind = "not-checked"          // the site's folder cannot be used in two runs in a row, or pages need a request that is not sent, such as a POST
	Noindex          Kind = "newly-noindex"        // indexable pages now have a noindex, or have expired
	SitemapCollapsed Kind = "sitemap-collapsed"    // the sitemaps have lost all their pages, or over half and more than five
	CrawlFailing     Kind = "crawl-failing"        // two crawls or two runs in a row could not see the site, unless the cause has an alert of its own; or a crawl has not ended in three days
	LogFailing       Kind = "log-failing"          // the access log has had no line for 48 hours, or cannot be read in two runs in a row
)

// Kinds returns the kinds that are not findings.
func Kinds() []Kind {
	return []Kind{Blocked, Allowed, Exposure, Preferences, RobotsGone, RobotsFailing, SitemapLine, Noindex, PagesLost, PagesFailing, SitemapCollapsed, CrawlFailing, LogFailing, NotChecked}
}

// A Message is the news of one site from one check. Its JSON is a webhook's body.
type Message struct {
	Event     Event     `json:"event"` // alert, reminder, recovery or test
	Time      time.Time `json:"time"`
	Name      string    `json:"name"` // the site's, in the configuration
	Site      string    `json:"site,omitempty"`
	Items     []Item    `json:"items"`                // most severe first
	StillOpen []Item    `json:"still_open,omitempty"` // the site's other incidents, without their details
	Report    string    `json:"report,omitempty"`     // an address or a path
	Accept    string    `json:"accept,omitempty"`     // the command that makes this the new normal
}

// An Item is the news of one incident.
type Item struct {
	Kind     Kind             `json:"kind,omitempty"`     // a kind of alert, or a critical finding's id
	Incident int              `json:"incident,omitempty"` // its number on this site, from alert to recovery
	Severity finding.Severity `json:"severity,omitempty"`
	Since    time.Time        `json:"since,omitzero"`
	Ended    time.Time        `json:"ended,omitzero"` // in a recovery
	Title    string           `json:"title"`
	Details  []Detail         `json:"details,omitempty"` // up to three
	Note     string           `json:"note,omitempty"`
	IsCut    bool             `json:"-"` // it has more details than these
}

// A Detail is one cause, such as a rule, and what it affects.
type Detail struct {
	Summary  string   `json:"summary"`
	Crawlers []string `json:"crawlers,omitempty"`
	Robots   string   `json:"robots_url,omitempty"` // the file that the line is in
	Line     int      `json:"line,omitempty"`
	Rule     string   `json:"rule,omitempty"` // the rule that decides
	Was      string   `json:"was,omitempty"`  // the rule that decided before
	URLs     int      `json:"urls"`
	Clicks   int64    `json:"clicks,omitempty"`
	Examples []string `json:"examples,omitempty"`
}

// TestMessage returns a message that shows whether a channel works.
func TestMessage(now time.Time) Message {
	return Message{Event: Test, Time: now, Name: "A test from robotaudit", Items: []Item{{Title: "Alerts will arrive here. No site was checked."}}}
}
