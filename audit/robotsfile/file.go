package robotsfile

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/store"
)

// A File is a robots.txt that is looked at by itself, outside an audit.
type File struct {
	Name   string // its address or path, for people
	Robots store.Robots
	*matcher.File

	Advice string // how a command could get a live file that it was denied
}

// Given returns a file that was read from disk or pasted.
func Given(name string, body []byte) File {
	return File{Name: name, Robots: Supplied("", body), File: matcher.Parse(body)}
}

// Stored returns an origin's file that was fetched earlier.
func Stored(robots store.Robots) File {
	return File{Name: weburl.Origin(robots.Origin).RobotsTxt().String(), Robots: robots, File: matcher.Parse(robots.Body)}
}

// Live fetches one file with a client of its own. So its own host decides
// whether a redirect may lead to a private address, and it gets the options'
// credentials only if it is on options.Site.
func Live(ctx context.Context, address weburl.URL, options fetch.Options) File {
	if options.Site != address.Origin() {
		options.Site, options.Header = address.Origin(), nil
	}
	client := fetch.New(ctx, options)
	defer client.Close()
	robots, cause := fetchAt(ctx, client, address)
	loggedIn := cmp.Or(options.Header.Get("Authorization"), options.Header.Get("Cookie")) != ""
	if loggedIn && robots.Outcome == store.RobotsMissing && robots.Status == http.StatusUnauthorized {
		robots.Outcome, robots.Detail = store.RobotsNotContacted, "the login was refused, as "+robots.Detail
	}
	file := File{Name: address.String(), Robots: robots, File: matcher.Parse(robots.Body)}
	if Forbidden(robots) {
		file.Advice = "If the site needs a login, set ROBOTAUDIT_AUTH=user:password."
	} else if fetch.UnknownAuthority(cause) {
		file.Advice = "For a private authority, pass --ca-cert."
	}
	return file
}

// Answer says what it means that asking for the file did not simply give its text, or is "".
func (f File) Answer() string {
	switch {
	case f.Robots.Redirects > 0, f.Robots.Outcome != store.RobotsFound && f.Robots.Outcome != store.RobotsSupplied:
		return f.withAdvice(Meaning(f.Robots))
	case len(f.Lines) == 0:
		return "It is empty, which allows everything."
	}
	return ""
}

func (f File) withAdvice(text string) string { return strings.TrimSpace(text + " " + f.Advice) }

// Caveats say what someone must know before trusting verdicts from the file.
func (f File) Caveats() []string {
	var caveats []string
	if answer := f.Answer(); answer != "" {
		caveats = append(caveats, answer)
	}
	if !lint.IsPlainText(f.File) {
		caveats = append(caveats, "It is a web page or is not UTF-8 text, so crawlers may find no rule in it.")
	}
	if f.Overflow != "" {
		caveats = append(caveats, "Only its first 500 KiB count, as crawlers read no further.")
	}
	if f.IsCut() {
		caveats = append(caveats, fmt.Sprintf("It is longer than the %d MB that robotaudit reads, so this copy lacks its end.", fetch.Text().MaxBytes>>20))
	}
	return caveats
}

// IsCut reports whether the file was served longer than we read.
func (f File) IsCut() bool {
	return f.Robots.Outcome == store.RobotsFound && int64(len(f.Robots.Body)) >= fetch.Text().MaxBytes
}

// Lint returns the linter's findings, or a warning if the file was refused to us.
func (f File) Lint(known agents.Catalogue) []lint.Problem {
	if !Forbidden(f.Robots) {
		return lint.File(known, f.File)
	}
	return []lint.Problem{{
		ID: "robots-unreachable", Severity: finding.Warning, Message: Meaning(f.Robots),
		Fix: f.withAdvice("Serve robots.txt to everyone."),
	}}
}
