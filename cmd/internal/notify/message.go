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
	Blocked          Kind = "newly-blocked"
	Allowed          Kind = "newly-opened"
	Exposure         Kind = "ai-exposure-changed"
	Preferences      Kind = "preferences-changed"
	RobotsGone       Kind = "robots-gone"
	RobotsFailing    Kind = "robots-failing"
	SitemapLine      Kind = "sitemap-line-changed"
	PagesLost        Kind = "pages-lost"
	PagesFailing     Kind = "pages-failing"
	NotChecked       Kind = "not-checked"
	Noindex          Kind = "newly-noindex"
	SitemapCollapsed Kind = "sitemap-collapsed"
	CrawlFailing     Kind = "crawl-failing"
	LogFailing       Kind = "log-failing"
)

// Kinds returns the kinds that are not findings.
func Kinds() []Kind {
	return []Kind{Blocked, Allowed, Exposure, Preferences, RobotsGone, RobotsFailing, SitemapLine, Noindex, PagesLost, PagesFailing, SitemapCollapsed, CrawlFailing, LogFailing, NotChecked}
}

// A Message is the news of one site from one check. Its JSON is a webhook's body.
type Message struct {
	Event     Event     `json:"event"`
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
	Kind     Kind             `json:"kind,omitempty"`
	Incident int              `json:"incident,omitempty"` // its number on this site, from alert to recovery
	Severity finding.Severity `json:"severity,omitempty"`
	Since    time.Time        `json:"since,omitzero"`
	Ended    time.Time        `json:"ended,omitzero"` // in a recovery
	Title    string           `json:"title"`
	Details  []Detail         `json:"details,omitempty"`
	Note     string           `json:"note,omitempty"`
	IsCut    bool             `json:"-"` // it has more details than these
}

// A Detail is one cause, such as a rule, and what it affects.
type Detail struct {
	Summary  string   `json:"summary"`
	Crawlers []string `json:"crawlers,omitempty"`
	Robots   string   `json:"robots_url,omitempty"` // the file that Line is in
	Line     int      `json:"line,omitempty"`
	Rule     string   `json:"rule,omitempty"`
	Was      string   `json:"was,omitempty"` // the rule that decided before
	URLs     int      `json:"urls"`
	Clicks   int64    `json:"clicks,omitempty"`
	Examples []string `json:"examples,omitempty"`
}

// TestMessage returns a message that shows whether a channel works.
func TestMessage(now time.Time) Message {
	return Message{Event: Test, Time: now, Name: "A test from robotaudit", Items: []Item{{Title: "Alerts will arrive here. No site was checked."}}}
}
