package monitor

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/store"
)

// maxFiles is how many robots.txt files are watched for one site.
const maxFiles = 20

func (sc *siteCheck) fileOf(origin string, own bool) *file {
	at := slices.IndexFunc(sc.Files, func(f *file) bool { return f.Origin == origin })
	if at < 0 {
		return &file{Origin: origin, Own: own}
	}
	sc.Files[at].Own = own
	return sc.Files[at]
}

// followOrigins watches the files that govern a crawl's URLs. One with an incident
// stays, as its very block may be why the crawl no longer finds them.
func (sc *siteCheck) followOrigins(s *site.Site) {
	listed := map[*access.Origin]bool{}
	for page := range s.Pages() {
		if page.IsListed() {
			listed[page.Ruling.Origin] = true
		}
	}
	oldHome := *sc.Files[0]
	var files []*file
	for _, origin := range slices.SortedStableFunc(slices.Values(s.Origins[1:]), mostURLsFirst) {
		pages, assets := origin.Counts()
		own := pages > 0 && (origin.Own || listed[origin])
		if origin.Robots.Outcome != store.RobotsNotContacted && len(files) < maxFiles-1 &&
			(own || assets > 0 || pages > 0 && origin.Name.Related(s.Home.Name)) {
			files = append(files, sc.follow(origin, own))
		}
	}
	home := sc.follow(s.Home, true)
	for _, f := range sc.Files {
		troubled := slices.ContainsFunc(sc.Incidents, func(i *incident.Incident) bool { return i.Origin == f.Origin && sc.IsOpen(i.Topic) })
		if troubled && f != home && !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	if home.Origin != oldHome.Origin { // the site has moved, and its new file is compared with its old
		home.Normal = oldHome.Normal
	}
	sc.Files = append([]*file{home}, files...)
}

func (sc *siteCheck) follow(origin *access.Origin, own bool) *file {
	f := sc.fileOf(string(origin.Name), own)
	if !f.known() && origin.Known() {
		sc.takeAnswer(f, origin.Robots)
	}
	return f
}

func mostURLsFirst(a, b *access.Origin) int {
	aPages, aAssets := a.Counts()
	bPages, bAssets := b.Counts()
	return slices.Compare([]int{bPages, bAssets}, []int{aPages, aAssets})
}
