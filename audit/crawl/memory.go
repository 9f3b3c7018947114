package crawl

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// MaxPageAge bounds the harm that a server's false "not modified" can do:
// no page goes longer than this without being downloaded.
const MaxPageAge = 7 * 24 * time.Hour

// A memory is the pages of an earlier run, to be used again where the server
// says that they have not changed. The zero memory knows none.
type memory struct {
	db    *store.Store
	home  weburl.Origin
	urls  []weburl.URL // by that run's ids
	pages map[weburl.URL]store.ResponseRow
}

// remember opens the last finished run, if it kept the same links of each page as this one will.
func remember(ctx context.Context, options Options) (*memory, error) {
	if options.Earlier == nil || options.Settings.NoCrawl {
		return &memory{}, nil
	}
	runs, err := options.Earlier.Runs(ctx)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(runs) {
		if run.Ending == store.Finished && run.StartURL == options.Start.String() && run.Source == "" && !run.Settings.NoCrawl &&
			slices.Equal(run.Settings.Include, options.Settings.Include) && slices.Equal(run.Settings.Exclude, options.Settings.Exclude) {
			m := &memory{db: options.Earlier, home: weburl.Origin(run.Home), urls: make([]weburl.URL, 1), pages: map[weburl.URL]store.ResponseRow{}}
			return m, m.load(ctx, run.ID)
		}
	}
	return &memory{}, nil
}

func (m *memory) load(ctx context.Context, run store.RunID) error {
	for url, err := range m.db.URLs(ctx, run) {
		if err != nil {
			return err
		}
		m.urls = append(m.urls, weburl.Restore(url.Address))
	}
	for row, err := range m.db.Validated(ctx, run, store.Time{Time: time.Now().Add(-MaxPageAge)}) {
		if err != nil {
			return err
		}
		m.pages[m.urls[row.URL]] = *row
	}
	if len(m.pages) == 0 {
		m.urls = nil
	}
	return nil
}

// recall returns what is stored of a page. One that cannot be read back is
// simply downloaded, and a failing disk shows when the run is written.
func (m *memory) recall(ctx context.Context, address weburl.URL) (store.Response, bool) {
	row, known := m.pages[address]
	if !known {
		return store.Response{}, false
	}
	stored, err := m.db.ResponseAt(ctx, row)
	return stored, err == nil
}

// visitOf turns a stored response back into the visit that it was recorded from.
func (m *memory) visitOf(stored store.Response) *visit {
	type reference struct {
		id       store.URLID
		relation page.Relation
	}
	var references []reference
	for relation, ids := range [...]store.IDs{
		page.Link: stored.Links, page.NofollowLink: stored.NofollowLinks, page.Alternate: stored.Alternates,
		page.Canonical: {stored.Canonical}, page.Redirect: {stored.Redirect}, page.Resource: stored.Resources, page.Media: stored.Media,
	} {
		for _, id := range ids {
			if id != 0 {
				references = append(references, reference{id, page.Relation(relation)})
			}
		}
	}
	// Ids were given in the order found, so this finds URLs in that order again.
	slices.SortFunc(references, func(a, b reference) int { return cmp.Compare(a.id, b.id) })

	v := &visit{
		Page: page.Page{
			Title: stored.Title, MetaRobots: stored.MetaRobots, Signals: stored.Signals,
			HasScript: stored.HasScript, HasPassword: stored.HasPassword, References: make([]page.Reference, len(references)),
		},
		response: store.Response{Status: stored.Status, ContentType: stored.ContentType, XRobotsTag: stored.XRobotsTag, Validators: stored.Validators},
	}
	for i, r := range references {
		v.References[i] = page.Reference{URL: m.urls[r.id], Relation: r.relation}
	}
	return v
}

// validatorsOf returns the means to ask for a page only if it has changed, where those can be trusted.
func validatorsOf(answer *fetch.Response, problem store.Problem) store.Validators {
	header := answer.Header
	if answer.Status == http.StatusNotModified {
		return store.Validators{HeaderFacts: page.HeaderFacts(answer.URL, header)}
	}
	validators := store.Validators{ETag: header.Get("Etag"), LastModified: header.Get("Last-Modified")}
	if validators.LastModified == header.Get("Date") { // it could change again within that second
		validators.LastModified = ""
	}
	// Apache leaves X-Robots-Tag out of a 304, so a new noindex would go unseen.
	if answer.Status != http.StatusOK || problem != "" || validators == (store.Validators{}) || strings.HasPrefix(header.Get("Server"), "Apache") {
		return store.Validators{}
	}
	validators.HeaderFacts, validators.Downloaded = page.HeaderFacts(answer.URL, header), store.Time{Time: time.Now()}
	return validators
}
