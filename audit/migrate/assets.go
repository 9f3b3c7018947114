package migrate

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"robotaudit/audit/access"
	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// oldAssets are the files that the old site's pages load, by [assetKey].
type oldAssets map[string][]*oldAsset

type oldAsset struct {
	target  string
	blocked [2]bool // for each search engine
	missing int     // its status, if it is known to be
	works   bool    // it was asked for, and was there
}

var (
	versionParameter = regexp.MustCompile(`(?i)[?&]((v|ver|version|t|ts|m|rev|hash|_)=[^&]*|[^&=]*$)`)
	buildHash        = regexp.MustCompile(`[.-]([\da-f]{6,}|[\w-]{8})((\.min|\.chunk)?\.(css|m?js))$`)
)

// assetKey is the same for each build of a file. Other parameters may name another file, as in /load.php?modules=site.
func assetKey(address weburl.URL) string {
	name := address.Path()
	if hash := buildHash.FindStringSubmatch(name); hash != nil && strings.ContainsFunc(hash[1], isNoWordLetter) {
		name = strings.TrimSuffix(name, hash[0]) + hash[2]
	}
	return name + versionParameter.ReplaceAllString("&"+address.Query(), "")
}

func isNoWordLetter(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) }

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
			key := assetKey(u.Address)
			assets[key] = append(assets[key], &oldAsset{u.Address.Target(), blockedFor(s, u), s.Missing[u], asked[u] && s.Missing[u] == 0})
		}
	}
	return assets
}

func blockedFor(s *site.Site, asset *site.URL) (blocked [2]bool) {
	for n, engine := range s.Engines {
		blocked[n] = asset.Ruling.Verdict(engine) == access.Blocked
	}
	return blocked
}

// takeFixes forgets the faults that a later reading shows to be gone, and reports whether
// there were any. It takes in no new fault, since that reading may be of the new site.
func (a oldAssets) takeFixes(later oldAssets) (fixed bool) {
	for key, versions := range a {
		for _, asset := range versions {
			was := *asset
			for _, now := range later.find(key, asset.target) {
				asset.blocked = [2]bool{asset.blocked[0] && now.blocked[0], asset.blocked[1] && now.blocked[1]}
				if now.works {
					asset.missing = 0
				}
			}
			fixed = fixed || *asset != was
		}
	}
	return fixed
}

// find returns the asset with a target, or else all that have its key.
func (a oldAssets) find(key, target string) []*oldAsset {
	if i := slices.IndexFunc(a[key], func(asset *oldAsset) bool { return asset.target == target }); i >= 0 {
		return a[key][i : i+1]
	}
	return a[key]
}

// lackedToday reports whether a file that is blocked or missing on the new site is known to be no better on the old.
func (j *judge) lackedToday(asset *site.URL, missing int) bool {
	if j.Old == nil {
		return false
	}
	versions := j.Old.assets.find(assetKey(asset.Address), asset.Address.Target())
	getsWorse := func(was *oldAsset) bool {
		return was.getsWorse(blockedFor(j.New.Site, asset), missing)
	}
	return versions != nil && !slices.ContainsFunc(versions, getsWorse)
}

// getsWorse takes a file to work today if it was not asked for, or had an error that may be meant for our crawler alone.
// A block today does not excuse its loss, as visitors still get it.
func (a *oldAsset) getsWorse(blocked [2]bool, missing int) bool {
	wasMissing := a.missing != 0 && (a.missing == missing || a.missing < http.StatusBadRequest || isGone(a.missing))
	return !wasMissing && (missing != 0 || blocked[0] && !a.blocked[0] || blocked[1] && !a.blocked[1])
}

// noteLacks records the stylesheets and scripts that the URL's new page goes without, and that its page today does not.
func (c comparison) noteLacks() {
	if !c.fate.End.OK() {
		return
	}
	before := c.before.route
	for _, asset := range c.fate.End.Answer.Lacks {
		isSame := func(was *site.URL) bool {
			return was.Address == asset.Address || assetKey(was.Address) == assetKey(asset.Address)
		}
		if !c.newlyLacked[asset] {
			wasSpared := before != nil && before.end().OK() && !slices.ContainsFunc(before.end().Answer.Lacks, isSame)
			c.newlyLacked[asset] = wasSpared || !c.lackedToday(asset, c.New.Site.Missing[asset])
		}
	}
}

// impairs reports whether the launch leaves an old URL's page without one of some files.
func (j *judge) impairs(assets []check.AffectedURL) bool {
	return slices.ContainsFunc(assets, func(u check.AffectedURL) bool { return j.newlyLacked[u.URL] })
}

// weighAssets weighs a cause by those of its files that get worse.
func (j *judge) weighAssets(id string, cause check.Cause) check.Cause {
	worse, _ := lists.Partition(cause.URLs, func(u check.AffectedURL) bool {
		missing := j.New.Site.Missing[u.URL]
		if id == idAssetBlocked && missing != 0 { // the other finding weighs its loss
			return !j.lackedToday(u.URL, 0)
		}
		return j.newlyLacked[u.URL] || !j.lackedToday(u.URL, missing)
	})
	switch {
	case worse == nil:
		cause.Severity, cause.Summary = lessSevere(cause.Severity), cause.Summary+existsTodayNote
	case j.impairs(worse):
		cause.Severity = finding.Critical
	case j.New.Site.Missing[worse[0].URL] != 0 && check.IsImage(worse[0].URL) && !check.ImagesLeftBehind(j.New.Site, len(worse)):
		cause.Severity = min(cause.Severity, finding.Warning)
	}
	return cause
}
