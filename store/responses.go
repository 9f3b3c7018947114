package store

import (
	"context"
	"iter"
)

// A Problem says why a page or a sitemap was not read in full.
type Problem string

// The problems that a request can end in.
const (
	NoAnswer     Problem = "no-answer"    // the connection failed or timed out
	ServerError  Problem = "server-error" // 5xx, after retries
	RateLimited  Problem = "rate-limited" // 429, after retries
	Challenged   Problem = "challenged"   // bot protection answered instead
	CutShort     Problem = "cut-short"    // the body stopped early, or never ended
	TooLarge     Problem = "too-large"
	TooManyLinks Problem = "too-many-links"
	LinkTooLong  Problem = "link-too-long"
	NotContacted Problem = "not-contacted" // another origin, or a private address
	Unusable     Problem = "unusable"      // a sitemap that is missing, or is none
)

// Rows that are worth asking for again: the failure may pass, or the user may now have the password.
const (
	refused = `status IN (401, 403)`
	mayPass = `(problem IN ('no-answer', 'server-error', 'rate-limited', 'challenged', 'cut-short') OR ` + refused + `)`
)

// A Response is how one URL answered, and what its page refers to.
type Response struct {
	URL         URLID
	Status      int // 0 when there was no answer
	Problem     Problem
	Detail      string // the problem in words
	ContentType string
	Title       string

	XRobotsTag Lines // the headers, as sent
	MetaRobots Lines // in the same form: "noindex", or "googlebot: noindex"
	Signals    Lines // stated wishes about AI use, as "name: value"

	HasScript   bool
	HasPassword bool // it has a password field, as a login page does

	Redirect      URLID // by status or by meta refresh
	Canonical     URLID
	Links         IDs
	NofollowLinks IDs
	Alternates    IDs // hreflang
	Resources     IDs // CSS and JavaScript
	Media         IDs // images, audio and video

	Validators
}

// Validators let a later run ask for a page only if it has changed.
// They are empty for a page that must be downloaded again.
type Validators struct {
	ETag, LastModified string
	HeaderFacts        string // what the headers said, which can change while the body does not
	Downloaded         Time   // which is an earlier run's time, if this one was told that nothing changed
}

func responsesTable() table[Response] {
	return table[Response]{
		"responses",
		`url_id, status, problem, detail, content_type, title, x_robots_tag, meta_robots, signals, has_script,
		has_password, redirect_id, canonical_id, links, nofollow_links, alternates, resources, media,
		etag, last_modified, header_facts, downloaded_at`,
		"rowid",
		func(r *Response) []any {
			return []any{
				&r.URL, &r.Status, &r.Problem, &r.Detail, &r.ContentType, &r.Title, &r.XRobotsTag, &r.MetaRobots,
				&r.Signals, &r.HasScript, &r.HasPassword, &r.Redirect, &r.Canonical, &r.Links, &r.NofollowLinks,
				&r.Alternates, &r.Resources, &r.Media, &r.ETag, &r.LastModified, &r.HeaderFacts, &r.Downloaded,
			}
		},
	}
}

// Responses streams a run's responses in crawl order, reusing one value.
func (s *Store) Responses(ctx context.Context, run RunID) iter.Seq2[*Response, error] {
	return responsesTable().each(ctx, s.db, run)
}

// A ResponseRow is where a response is stored.
type ResponseRow struct {
	URL URLID
	row int64
}

// Validated streams the responses of a run that have validators and were downloaded since a time.
func (s *Store) Validated(ctx context.Context, run RunID, since Time) iter.Seq2[*ResponseRow, error] {
	return scan(ctx, s.db, func(r *ResponseRow) []any { return []any{&r.URL, &r.row} },
		`SELECT url_id, rowid FROM responses WHERE run_id = ? AND downloaded_at >= ?`, run, since)
}

// ResponseAt reads one response. Goroutines may call it while a [Writer] writes.
func (s *Store) ResponseAt(ctx context.Context, at ResponseRow) (response Response, err error) {
	query, err := s.responseAt()
	if err == nil {
		err = query.QueryRowContext(ctx, at.row).Scan(responsesTable().fields(&response)...)
	}
	return response, err
}
