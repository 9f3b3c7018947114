// Package audit collects a site into a store, and judges a stored run.
//
// [Connect] and [Session.Collect] gather facts; [Judge] turns a run's facts into
// the one [Result] that every report is drawn from.
package audit

import (
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A Request says what to collect, and how.
type Request struct {
	Source  Source
	Owner   store.Owner   // the user, unless it is set
	Agents  string        // kept with the run, for later reports
	Fetch   fetch.Options // the site is taken from Source
	Crawl   crawl.Options // so is the start; a non-nil Robots replaces the site's file
	Resume  bool
	IsSlice bool // of a crawl that is resumed again and again, so pages that failed are not asked again
	MaxTime time.Duration
}

// prepare completes the options with what the source implies, and opens its folder if it has one.
func (r *Request) prepare() (err error) {
	source, options, crawling := r.Source, &r.Fetch, &r.Crawl
	if crawling.Robots != nil {
		crawling.Settings.RobotsSHA256 = fmt.Sprintf("%x", sha256.Sum256(crawling.Robots))
	}
	options.StartURI = source.Start.RequestURI()
	if source.Staged {
		options.LiveURL = source.Start
	}
	if source.login != nil {
		password, _ := source.login.Password()
		options.Header = WithLogin(options.Header, source.login.Username(), password)
	}
	if source.Folder != "" {
		if mount := source.Start.Path(); mount != "/" && crawling.Robots == nil {
			return fmt.Errorf("the folder will be served under %s, so the robots.txt that governs it is not in it: give that file with --robots", mount)
		}
		crawling.Settings.SameOrigin, crawling.Probe = true, nil // a folder has no CDN to probe
		options.Folder, err = fetch.OpenFolder(source.Folder, source.Start)
	}
	options.SameOrigin = crawling.Settings.SameOrigin
	if !source.Staged && !options.SameOrigin && crawling.Robots == nil {
		crawling.AlsoRobots = otherForms
	}
	return err
}

// WithLogin returns header with basic authentication added.
func WithLogin(header http.Header, user, password string) http.Header {
	request := http.Request{Header: http.Header{}}
	if header != nil {
		request.Header = header.Clone()
	}
	request.SetBasicAuth(user, password)
	return request.Header
}

// otherForms returns the http, https, www and bare forms of a public site's
// address, each of which has a robots.txt of its own.
func otherForms(home weburl.Origin) (forms []weburl.Origin) {
	if home.Host() != home.Hostname() || net.ParseIP(home.Hostname()) != nil || !strings.Contains(home.Site(), ".") {
		return nil
	}
	for _, scheme := range []string{"https://", "http://"} {
		forms = append(forms, weburl.Origin(scheme+home.Host()))
		if home.Site() == home.Domain() {
			forms = append(forms, weburl.Origin(scheme+home.Site()), weburl.Origin(scheme+"www."+home.Site()))
		}
	}
	return forms
}
