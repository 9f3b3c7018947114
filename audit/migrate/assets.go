package migrate

import (
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// oldAssets are the files that the old site's pages load, by path, since a version in the query may change.
type oldAssets map[string][]*oldAsset

type oldAsset struct {
	query  string
	lacked [2]bool // for each search engine: it is blocked or missing
	asked  bool
}

// An assetToday is what the old site shows of a file that is blocked or missing on the new one.
type assetToday uint8

const (
	lackedToday assetToday = iota
	unaskedToday
	fineToday // or new
)

// assetsOf describes the assets of one reading of the old site.
func assetsOf(s *site.Site) oldAssets {
	assets, asked := oldAssets{}, map[*site.URL]bool{}
	for _, u := range s.Checked {
		asked[u] = true
	}
	for _, u := range s.Unanswered {
		asked[u] = false
	}
	for u := range s.URLs() {
		if u.FoundIn.Has(site.AsResource | site.AsMedia | site.AsCall) {
			assets[u.Address.Path()] = append(assets[u.Address.Path()], &oldAsset{u.Address.Query(), lackedBy(s, u), asked[u]})
		}
	}
	return assets
}

func lackedBy(s *site.Site, asset *site.URL) (lacked [2]bool) {
	for n, engine := range s.Engines {
		lacked[n] = s.Missing[asset] != 0 || asset.Ruling.Verdict(engine) == access.Blocked
	}
	return lacked
}

// takeFixes forgets the faults that a later reading shows to be gone, and reports whether
// there were any. It takes in no new fault, since that reading may be of the new site.
func (a oldAssets) takeFixes(later oldAssets) (fixed bool) {
	for path, versions := range a {
		for _, asset := range versions {
			was := *asset
			for _, now := range later.find(path, asset.query) {
				if now.asked {
					asset.asked, asset.lacked = true, [2]bool{asset.lacked[0] && now.lacked[0], asset.lacked[1] && now.lacked[1]}
				}
			}
			fixed = fixed || *asset != was
		}
	}
	return fixed
}

// find returns the asset with a query, or else all that have the path.
func (a oldAssets) find(path, query string) []*oldAsset {
	if i := slices.IndexFunc(a[path], func(asset *oldAsset) bool { return asset.query == query }); i >= 0 {
		return a[path][i : i+1]
	}
	return a[path]
}

func (j *judge) assetToday(asset *site.URL) assetToday {
	var versions []*oldAsset
	if j.Old != nil {
		versions = j.Old.assets.find(asset.Address.Path(), asset.Address.Query())
	}
	if versions == nil {
		return fineToday
	}
	today := lackedToday
	for _, was := range versions {
		for n, lacked := range lackedBy(j.New.Site, asset) {
			switch {
			case !lacked || was.lacked[n]:
			case was.asked || j.New.Site.Missing[asset] == 0: // a block shows without asking
				return fineToday
			default:
				today = unaskedToday
			}
		}
	}
	return today
}

// noteLacks records the stylesheets and scripts that the URL's new page goes without, and that its page today does not.
func (c comparison) noteLacks() {
	if !c.fate.End.OK() {
		return
	}
	before := c.before.route
	for _, asset := range c.fate.End.Answer.Lacks {
		isSame := func(was *site.URL) bool { return was.Address.Path() == asset.Address.Path() }
		wasSpared := before != nil && before.end().OK() && !slices.ContainsFunc(before.end().Answer.Lacks, isSame)
		if wasSpared || c.assetToday(asset) != lackedToday {
			c.newlyLacked[asset] = true
		}
	}
}

// impairs reports whether the launch leaves an old URL's page without one of some files.
func (j *judge) impairs(assets []check.AffectedURL) bool {
	return slices.ContainsFunc(assets, func(u check.AffectedURL) bool { return j.newlyLacked[u.URL] })
}

// weighAssets weighs a cause by those of its files that get worse. If that turns on files that the old site was not asked for, it notes them.
func (j *judge) weighAssets(cause check.Cause) check.Cause {
	severityOf := func(assets []check.AffectedURL) finding.Severity {
		switch {
		case j.impairs(assets):
			return finding.Critical
		case assets == nil:
			return lessSevere(cause.Severity)
		case j.New.Site.Missing[assets[0].URL] != 0 && check.IsImage(assets[0].URL) && !check.ImagesLeftBehind(j.New.Site, len(assets)):
			return min(cause.Severity, finding.Warning)
		}
		return cause.Severity
	}
	unasked, known := lists.Partition(cause.URLs, func(u check.AffectedURL) bool { return j.assetToday(u.URL) == unaskedToday })
	worse, _ := lists.Partition(known, func(u check.AffectedURL) bool { return j.newlyLacked[u.URL] || j.assetToday(u.URL) == fineToday })
	sure := severityOf(worse)
	switch {
	case unasked != nil:
		if sure < finding.Critical && severityOf(append(unasked, worse...)) == finding.Critical {
			j.uncompared = append(j.uncompared, unasked...)
		}
		sure = max(sure, finding.Warning)
	case worse == nil:
		cause.Summary += existsTodayNote
	}
	cause.Severity = sure
	return cause
}

func uncomparedAssets(j *judge) []check.Cause {
	_, assets := lists.Partition(j.uncompared, func(u check.AffectedURL) bool { return j.Options.excuses(idAssetMissing, u.URL.Address) })
	return sharedCause(assets, "the old site was not asked for it")
}
