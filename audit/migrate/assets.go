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
	asked   bool
	missing int // its status, if it is
}

// An assetToday is what the old site shows of a file that is blocked or missing on the new one.
type assetToday uint8

const (
	lackedToday assetToday = iota // in the same way
	unaskedToday
	fineToday // or new
)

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
			assets[key] = append(assets[key], &oldAsset{u.Address.Target(), blockedFor(s, u), asked[u], s.Missing[u]})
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
				if now.asked && now.missing == 0 {
					asset.asked, asset.missing = true, 0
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

func (j *judge) assetToday(asset *site.URL) (today assetToday) {
	var versions []*oldAsset
	if j.Old != nil {
		versions = j.Old.assets.find(assetKey(asset.Address), asset.Address.Target())
	}
	if versions == nil {
		return fineToday
	}
	for _, was := range versions {
		today = max(today, was.against(blockedFor(j.New.Site, asset), j.New.Site.Missing[asset]))
	}
	return today
}

// against compares a file with what it will be. A block today does not excuse its loss, as visitors still get it.
func (was *oldAsset) against(blocked [2]bool, missing int) assetToday {
	switch {
	case was.missing != 0 && (was.missing == missing || was.missing < http.StatusBadRequest || isGone(was.missing)):
		return lackedToday
	case blocked[0] && !was.blocked[0], blocked[1] && !was.blocked[1], missing != 0 && was.asked && was.missing == 0:
		return fineToday
	case missing != 0: // it was not asked for, or had an error that may be meant for our crawler alone
		return unaskedToday
	}
	return lackedToday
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
			c.newlyLacked[asset] = wasSpared || c.assetToday(asset) != lackedToday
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
			j.uncompared = lists.AppendNew(j.uncompared, unasked...)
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
	return sharedCause(assets, "the old site was not asked for it, or would not say")
}
