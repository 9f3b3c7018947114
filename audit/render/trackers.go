package render

import (
	"net/http"
	"regexp"
	"strings"

	"robotaudit/audit/weburl"
)

// trackerHost matches the well-known analytics, advertising and error-reporting services.
var trackerHost = regexp.MustCompile(`(^|\.)(` + strings.Join(strings.Fields(strings.ReplaceAll(`
	google-analytics.com analytics.google.com googletagmanager.com googletagservices.com googlesyndication.com googleadservices.com
	doubleclick.net adservice.google.com googleoptimize.com connect.facebook.net bat.bing.com clarity.ms ads-twitter.com analytics.twitter.com
	analytics.tiktok.com ads.linkedin.com snap.licdn.com ct.pinterest.com s.pinimg.com sc-static.net tr.snapchat.com redditstatic.com
	hotjar.com hotjar.io fullstory.com mouseflow.com crazyegg.com contentsquare.net logrocket.com lr-ingest.io heapanalytics.com
	segment.com segment.io mixpanel.com mxpnl.com amplitude.com i.posthog.com plausible.io usefathom.com simpleanalyticscdn.com umami.is
	matomo.cloud piwik.pro cloudflareinsights.com vercel-insights.com vercel-scripts.com stats.wp.com pixel.wp.com mc.yandex.ru hm.baidu.com
	adobedtm.com omtrdc.net demdex.net 2o7.net tiqcdn.com scorecardresearch.com quantserve.com chartbeat.com chartbeat.net parsely.com
	hs-analytics.net hs-scripts.com hsadspixel.net track.hubspot.com marketo.net pardot.com klaviyo.com monorail-edge.shopifysvc.com
	criteo.com criteo.net taboola.com outbrain.com adnxs.com adsrvr.org amazon-adsystem.com adform.net pubmatic.com rubiconproject.com
	openx.net media.net adroll.com carbonads.com mediavine.com adthrive.com ezoic.net
	sentry.io sentry-cdn.com bugsnag.com nr-data.net js-agent.newrelic.com datadoghq-browser-agent.com browser-intake-datadoghq.com browser-intake-datadoghq.eu`,
	".", `\.`)), "|") + `)$`)

// trackerPath matches the same services, where a site serves them under its own name.
var trackerPath = regexp.MustCompile(`/(g|j|r|mp)/collect$|/(matomo|piwik)\.(js|php)$|/(gtm|gtag|analytics)(\.js|/js)$|^/_vercel/(speed-)?insights/|^/cdn-cgi/(rum|zaraz)|^/b/ss/|^/\.well-known/shopify/monorail/`)

// isTracker reports whether a request would count a visit that nobody made. A service's own site still gets its files.
func isTracker(address weburl.URL, page weburl.Origin) bool {
	origin := address.Origin()
	return trackerHost.MatchString(origin.Hostname()) && !origin.Related(page) || trackerPath.MatchString(address.Path())
}

// reportPath matches where a site's own scripts send their errors and measurements.
var reportPath = regexp.MustCompile(`(?i)[/_-](monitoring|sentry|tunnel|envelope|telemetry|analytics|metrics|vitals|rum|beacon|collect|track(ing)?|log(s|ging)?|errors?|report-?error)/?$`)

// isReport reports whether a request only tells the site about the visit. To refuse it costs a page no content.
func isReport(a browserRequest) bool {
	return a.Method == http.MethodPost && reportPath.MatchString(a.address.Path())
}

// isPrefetch reports whether a request only readies another page.
func isPrefetch(header http.Header) bool {
	return strings.Contains(header.Get("Sec-Purpose")+header.Get("Purpose")+header.Get("X-Sec-Purpose"), "prefetch") ||
		header.Get("Next-Router-Prefetch")+header.Get("X-Middleware-Prefetch") != ""
}
