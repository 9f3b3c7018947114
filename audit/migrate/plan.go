// Package migrate judges a new site against the old one that it replaces.
//
// A [Plan] says which new address replaces which old one, and so what must be asked of the
// new site. An ordinary audit asks it. [Judge] then has package impact follow every
// old URL through the stored answers, and decides between go and no-go.
package migrate

import (
	"slices"

	"robotaudit/audit/redirects"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// A Plan is a migration as the user describes it.
type Plan struct {
	Old, New weburl.Origin // the site's public address, before and after
	Staging  weburl.Origin // the staging host, of this run or of the rehearsal; empty if there is none
	Staged   bool          // a staging host or a folder answers for New
	Files    *FolderIndex  // of that folder
	OldMoved bool          // the old domain already redirects, so it can be asked

	// Verify is launch day: the map and the approved file are not taken
	// on trust, but compared with what is served.
	Verify bool

	Map   redirects.Map
	URLs  []urllist.Entry // the old ones
	given int             // how many of them, from the first, the user named
}

// ChangesDomain reports whether more than the scheme or a "www." changes.
func (p *Plan) ChangesDomain() bool { return p.Old.Site() != p.New.Site() }

// OffLimits returns the old domain while it still serves the old site, whose
// answers say nothing about the new one. It is empty otherwise.
func (p *Plan) OffLimits() weburl.Origin {
	if p.ChangesDomain() && !p.OldMoved {
		return p.Old
	}
	return ""
}

// assumes reports whether an origin cannot be asked yet, and so is taken to
// redirect each path to the same path at the new address.
func (p *Plan) assumes(origin weburl.Origin) bool {
	if origin.Site() == p.New.Site() {
		return p.Staged && origin != p.New
	}
	return origin.Site() == p.OffLimits().Site()
}

// covers reports whether the migration concerns an address.
func (p *Plan) covers(address weburl.URL) bool {
	if p.owns(address.Origin()) {
		return true
	}
	_, inMap := p.Map.Find(address)
	return inMap
}

func (p *Plan) owns(origin weburl.Origin) bool {
	return origin.Site() == p.Old.Site() || origin.Site() == p.New.Site()
}

// planned returns the map's row for an address, while the map is taken on trust.
func (p *Plan) planned(address weburl.URL) (redirects.Row, bool) {
	if p.Verify {
		return redirects.Row{}, false
	}
	return p.Map.Find(address)
}

// AddGiven takes in the user's list, and the files of a redirect map, whose old addresses are old URLs too.
func (p *Plan) AddGiven(list []urllist.Entry, mapFiles ...[]redirects.Row) {
	p.Map = redirects.NewMap(p.Old, p.New, mapFiles...)
	var urls urllist.Set
	for _, entry := range list {
		urls.Add(urllist.Entry{URL: entry.URL.WithDefaultOrigin(p.Old), Clicks: entry.Clicks})
	}
	for address := range p.Map.Addresses() {
		urls.Add(urllist.Entry{URL: address})
	}
	p.URLs, p.given = urls.Entries, len(urls.Entries)
}

// AddSite takes in the old site's pages, and its run's clicks unless a list gave newer ones. It comes after the user's own.
func (p *Plan) AddSite(old *OldSite) {
	var urls urllist.Set
	for _, entry := range p.URLs {
		urls.Add(entry)
	}
	hasClicks := p.HasClicks()
	for _, address := range old.order {
		entry := urllist.Entry{URL: address}
		if !hasClicks {
			entry.Clicks = old.pages[address].clicks
		}
		if p.owns(address.Origin()) {
			urls.Add(entry)
		}
	}
	p.URLs = urls.Entries
}

// HasClicks reports whether any old URL has clicks.
func (p *Plan) HasClicks() bool {
	return slices.ContainsFunc(p.URLs, func(entry urllist.Entry) bool { return entry.Clicks > 0 })
}

// OnOldSite returns the old URLs that the old site can be asked about.
func (p *Plan) OnOldSite() (entries []urllist.Entry) {
	for _, entry := range p.URLs {
		if entry.URL.Origin().Site() == p.Old.Site() {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Requests returns what the new site's audit must fetch, so that every old URL can be followed.
func (p *Plan) Requests() []urllist.Entry {
	var asked urllist.Set
	ask := func(address weburl.URL, clicks int64) {
		asked.Add(urllist.Entry{URL: p.askable(address), Clicks: clicks})
	}
	for _, entry := range p.URLs {
		row, planned := p.planned(entry.URL)
		if !planned {
			if p.covers(entry.URL) {
				ask(entry.URL, entry.Clicks)
			}
			continue
		}
		if p.owns(entry.URL.Origin()) && p.Files.mayServe(entry.URL) { // to see whether the server does as the map says
			ask(entry.URL, 0)
		}
		if !row.Removes {
			onward, _ := p.Map.Path(row.To)
			for _, next := range onward {
				ask(row.To, 0)
				row = next
			}
			ask(row.To, entry.Clicks)
		}
	}
	return asked.Entries
}

func (p *Plan) askable(address weburl.URL) weburl.URL {
	if p.assumes(address.Origin()) {
		return address.On(p.New)
	}
	return address
}

// targetSites returns, for each site that the map sends an old URL to, the first row that does.
func (p *Plan) targetSites() map[string]redirects.Row {
	first := map[string]redirects.Row{}
	for _, entry := range p.URLs {
		if row, found := p.Map.Find(entry.URL); found && !row.Removes {
			if site := row.To.Origin().Site(); first[site].To.IsZero() {
				first[site] = row
			}
		}
	}
	return first
}
