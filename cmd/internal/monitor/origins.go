package monitor

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// maxFiles is how many robots.txt files are watched for one site.
const maxFiles = 20

func (w *siteCheck) fileOf(origin string, own bool) *file {
	at := slices.IndexFunc(w.Files, func(f *file) bool { return f.Origin == origin })
	if at < 0 {
		return &file{Origin: origin, Own: own}
	}
	w.Files[at].Own = own
	return w.Files[at]
}

func (w *siteCheck) watchOnly(files []*file) {
	w.Files = files
	w.forget(func(i *incident) bool {
		return i.Origin != "" && !slices.ContainsFunc(files, func(f *file) bool { return f.Origin == i.Origin })
	})
}

// followOrigins watches the files that govern a crawl's URLs. One with an incident
// stays, as its very block may be why the crawl no longer finds them.
func (w *siteCheck) followOrigins(s *site.Site) {
	listed := map[*access.Origin]bool{}
	for page := range s.Pages() {
		if page.FoundIn.Has(site.InSitemap | site.InList) {
			listed[page.Ruling.Origin] = true
		}
	}
	oldHome := *w.Files[0]
	var files []*file
	for _, origin := range slices.SortedStableFunc(slices.Values(s.Origins[1:]), mostURLsFirst) {
		pages, assets := origin.Counts()
		own := pages > 0 && (origin.Own || listed[origin])
		if origin.Robots.Outcome != store.RobotsNotContacted && len(files) < maxFiles-1 &&
			(own || assets > 0 || pages > 0 && origin.Name.Related(s.Home.Name)) {
			files = append(files, w.follow(origin, own))
		}
	}
	home := w.follow(s.Home, true)
	for _, f := range w.Files {
		troubled := slices.ContainsFunc(w.Incidents, func(i *incident) bool { return i.Origin == f.Origin && i.Stage != accepted })
		if troubled && f != home && !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	if home.Origin != oldHome.Origin { // the site has moved, and the next check holds its new file against its old
		home.Normal, home.Seen = oldHome.Seen, oldHome.Seen
		home.Seen.Origin = home.Origin
	}
	w.watchOnly(append([]*file{home}, files...))
}

func (w *siteCheck) follow(origin *access.Origin, own bool) *file {
	f := w.fileOf(string(origin.Name), own)
	if !f.known() && origin.Known() {
		w.take(f, origin.Robots)
	}
	return f
}

func mostURLsFirst(a, b *access.Origin) int {
	aPages, aAssets := a.Counts()
	bPages, bAssets := b.Counts()
	return slices.Compare([]int{bPages, bAssets}, []int{aPages, aAssets})
}
