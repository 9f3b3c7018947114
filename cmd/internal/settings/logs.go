package settings

import (
	"net/netip"
	"strings"
	"time"

	"robotaudit/audit/accesslog"
	"robotaudit/audit/verify"
	"robotaudit/audit/weburl"
)

// Logs say where a site's access logs are, and how to read them.
type Logs struct {
	Paths   []string // files, folders, patterns or "-"
	Fields  accesslog.Fields
	Hosts   []string
	Ranges  string // a folder
	Proxies []netip.Prefix
}

// Table declares the settings. Their flags are those of the logs command.
func (l *Logs) Table() []Setting {
	paths := list(&l.Paths, nil)
	paths.IsFile = true
	return []Setting{
		{"logs", "", "access logs, as files, folders or patterns; each run imports what is new, and an audit that cannot exits with 3", OneSite, paths},
		{"log_hosts", "host", "a `NAME` under which the log has the site, if not its own; with --robots, the site to count", OneSite, several(&l.Hosts, hostname)},
		{"log_fields", "fields", "a `MAP` of your own JSON keys or W3C columns, such as time=ts,agent=req.ua", AllSites, one(&l.Fields, accesslog.ParseFields)},
		{"ranges", "ranges", "a `DIR` of TOKEN.json files with crawlers' addresses, in place of downloads and DNS", AllSites, file(&l.Ranges)},
		{"trusted_proxies", "trusted-proxy", "the `NETWORK` of a proxy before the server, beside private ones and the large CDNs", AllSites, several(&l.Proxies, verify.ParseNetwork)},
	}
}

// keys returns the settings for a configuration alone.
func (l *Logs) keys() []Setting {
	table := l.Table()
	for i := range table {
		table[i].Flag = ""
	}
	return table
}

func several[T any](field *[]T, parse func(string) (T, error)) Value {
	return Value{Clear: func() { *field = nil }, Set: func(text string) error {
		value, err := parse(strings.TrimSpace(text))
		*field = append(*field, value)
		return err
	}}
}

// PastDay reads a date that has begun, in UTC.
func PastDay(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	return day, Unless(err == nil && day.Before(time.Now()), "a day in the past, such as 2026-03-01")
}

func hostname(text string) (string, error) {
	address, err := weburl.ParseTyped(text)
	return address.Origin().Hostname(), err
}
