package store

import "iter"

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
	Unusable     Problem = "unusable"      // a sitemap that is missing or is none, or a redirect that leads nowhere

	// Only a [Rendering] has these.
	NotRendered   Problem = "not-rendered"   // the page hung, crashed or could not be had again
	Withheld      Problem = "withheld"       // a request was not answered, which Googlebot's may be
	RequestFailed Problem = "request-failed" // the server failed one
	ScriptFailed  Problem = "script-failed"  // one threw an error, or never drew what it was to
)

// Transient reports whether the problem may pass by itself.
func (p Problem) Transient() bool {
	return p == NoAnswer || p == ServerError || p == RateLimited || p == Challenged || p == CutShort
}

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
	Fingerprint

	XRobotsTag Lines // the headers, as sent
	MetaRobots Lines // in the same form: "noindex", or "googlebot: noindex"
	Signals    Lines // stated preferences about AI use, as "name: value"

	HasScript   bool
	ScriptCRC   uint32 // the same for pages that load the same scripts
	HasMedia    bool   // it shows an image, a recording or a frame
	HasPassword bool   // it has a password field, as a login page does

	Redirect      URLID // by status or by meta refresh
	Canonical     URLID
	Links         IDs
	NofollowLinks IDs
	Alternates    IDs // hreflang
	Resources     IDs // CSS and JavaScript
	Media         IDs // images, audio and video
}

// A Relation is how a page refers to a URL.
type Relation uint8

// The relations, those that lead to pages first.
const (
	Redirect Relation = iota
	Canonical
	Link // nofollow or not
	Alternate
	Resource
	Media
)

// References yields the URLs that a response refers to, in the order of the relations.
func (r *Response) References() iter.Seq2[Relation, URLID] {
	return func(yield func(Relation, URLID) bool) {
		for _, list := range [...]struct {
			relation Relation
			ids      IDs
		}{
			{Redirect, IDs{r.Redirect}}, {Canonical, IDs{r.Canonical}}, {Link, r.Links}, {Link, r.NofollowLinks},
			{Alternate, r.Alternates}, {Resource, r.Resources}, {Media, r.Media},
		} {
			for _, id := range list.ids {
				if id != 0 && !yield(list.relation, id) {
					return
				}
			}
		}
	}
}

func responsesTable() table[Response] {
	return table[Response]{
		"responses",
		`url_id, status, problem, detail, content_type, title, heading, text_length, text_crc, x_robots_tag, meta_robots, signals,
		has_script, script_crc, has_media, has_password, redirect_id, canonical_id, links, nofollow_links, alternates, resources, media`,
		"rowid",
		func(r *Response) []any {
			return []any{
				&r.URL, &r.Status, &r.Problem, &r.Detail, &r.ContentType, &r.Title, &r.Heading, &r.TextLength, &r.TextCRC, &r.XRobotsTag, &r.MetaRobots,
				&r.Signals, &r.HasScript, &r.ScriptCRC, &r.HasMedia, &r.HasPassword, &r.Redirect, &r.Canonical, &r.Links, &r.NofollowLinks,
				&r.Alternates, &r.Resources, &r.Media,
			}
		},
	}
}
