package store

// A LimitKind names a reason for leaving URLs unvisited.
type LimitKind string

// The limits that a crawl can reach.
const (
	LimitPages      LimitKind = "max-pages"
	LimitUnlisted   LimitKind = "unlisted-pages"
	LimitURLs       LimitKind = "urls"
	LimitOrigins    LimitKind = "origins"
	LimitSitemaps   LimitKind = "sitemaps"
	LimitRedirects  LimitKind = "redirects"
	LimitCrawlDelay LimitKind = "crawl-delay"
	LimitRate       LimitKind = "rate-limited"
	LimitHostDown   LimitKind = "host-down"
	LimitStopped    LimitKind = "stopped" // the run ended with these still queued

	TrapSequence LimitKind = "endless-sequence"
	TrapFilters  LimitKind = "combining-filters"
	TrapSession  LimitKind = "session-ids"
	TrapRepeat   LimitKind = "repeating-path"
)

// GivesUpHost reports whether the limit is a host that the crawl gave up on.
func (k LimitKind) GivesUpHost() bool { return k == LimitRate || k == LimitHostDown }

// StopsCrawl reports whether the limit leaves real pages unvisited, as keeping out of a trap does not.
func (k LimitKind) StopsCrawl() bool {
	return k == LimitPages || k == LimitUnlisted || k == LimitURLs || k == LimitCrawlDelay || k.GivesUpHost()
}

// A Limit records that some URLs were left unvisited, and why.
type Limit struct {
	Kind    LimitKind
	Pattern string // what those URLs have in common
	Count   int
	Example string
}

func limitsTable() table[Limit] {
	return table[Limit]{"limits", "kind, pattern, count, example", "rowid", func(l *Limit) []any {
		return []any{&l.Kind, &l.Pattern, &l.Count, &l.Example}
	}}
}
