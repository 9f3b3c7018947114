package page

import (
	"net/http"
	"strconv"
	"strings"

	"robotaudit/audit/weburl"
)

// readHeader takes the signals and links that a server can send for any kind of file.
func (p *Page) readHeader(at weburl.URL, header http.Header) {
	var signals []string
	for _, name := range []string{"Content-Signal", "Content-Usage", "Tdm-Reservation"} {
		for _, value := range header[name] {
			signals = append(signals, strings.ToLower(name)+": "+oneLine(value))
		}
	}
	p.Signals = append(signals, p.Signals...) // the page's own come last, as they override

	for _, links := range header["Link"] {
		for link := range strings.SplitSeq(links, "<") {
			href, parameters, _ := strings.Cut(link, ">")
			parameters = strings.ReplaceAll(strings.ToLower(parameters), `"`, "")
			switch {
			case strings.Contains(parameters, "rel=canonical"):
				p.add(at, href, Canonical)
			case strings.Contains(parameters, "hreflang="):
				p.add(at, href, Alternate)
			}
		}
	}
	if href, ok := refreshTarget(header.Get("Refresh")); ok {
		p.add(at, href, Redirect)
	}
}

// refreshTarget reads the address from a refresh such as "0; url=/new".
// One that waits long, such as a session's timeout, is no redirect.
func refreshTarget(refresh string) (string, bool) {
	const longestWait = 10 // seconds
	end := strings.IndexAny(refresh, ";,")
	if end < 0 {
		return "", false
	}
	if wait, err := strconv.ParseFloat(strings.TrimSpace(refresh[:end]), 64); err != nil || wait > longestWait {
		return "", false
	}
	target := refresh[end+1:]
	if key, value, found := strings.Cut(target, "="); found && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	target = strings.Trim(target, ` '"`)
	return target, target != ""
}
