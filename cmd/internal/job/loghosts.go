package job

import (
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/logcount"
	"robotaudit/audit/visits"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

func listHosts(counts logcount.HostCounts) string {
	return words.List(lists.Map(visits.MostFirst(counts), func(host string) string { return words.Clip(host, 80) + " (" + words.Number(counts[host]) + ")" }))
}

func requireLines(totals logcount.Totals) error {
	switch {
	case totals.Own > 0:
		return nil
	case totals.Foreign > 0:
		return audit.BadInputf("every line is for another host: %s. If one is this site's name in the log, give it with --host, or log_hosts in a configuration", listHosts(totals.OtherHosts))
	}
	return audit.BadInputf("the logs hold no request with a user agent: check the path, and the log's format")
}

// requireOneSite keeps one site's robots.txt from accusing the crawlers of another.
func requireOneSite(totals logcount.Totals) error {
	const twentieth = 20
	hosts, bare := visits.MostFirst(totals.HitsByHost), func(host string) string { return strings.TrimPrefix(host, "www.") }
	for _, host := range hosts {
		if bare(host) != bare(hosts[0]) && weburl.IsDomain(host) && twentieth*totals.HitsByHost[host] > totals.HitsByHost[hosts[0]] {
			return audit.BadInputf("crawlers asked for several sites, each with a robots.txt of its own: %s. Say which is meant, such as --host %s", listHosts(totals.HitsByHost), hosts[0])
		}
	}
	return nil
}
