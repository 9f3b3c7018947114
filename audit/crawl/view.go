package crawl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/render"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/store"
)

// A view is what came of rendering a page once, before its URLs have ids.
type view struct {
	store.Rendering
	references []page.Reference
	requests   []render.Request
	rules      []*matcher.Rule // those that block a request for Googlebot, and that we need not obey
	wasServed  bool
	troubles   []render.Trouble // of which one is the Rendering's Problem

	message       string // the text that scripts added, if that is short and something went wrong
	messageLength int32  // its part of MainText
}

func newView(address weburl.URL, result *render.Result) *view {
	v := &view{requests: result.Requests, troubles: result.Troubles}
	if err := v.read(address, result); err != nil {
		v.Problem, v.Detail = store.NotRendered, "it could not be read: "+err.Error()
	}
	for _, request := range v.requests {
		reference := page.Reference{URL: request.URL, Relation: page.Resource}
		if request.Kind == render.Media {
			reference.Relation = page.Media
		}
		v.references = append(v.references, reference)
	}
	return v
}

// read compares the page with what was served.
func (v *view) read(address weburl.URL, result *render.Result) error {
	const utf8 = "text/html; charset=utf-8"
	served := result.Document
	v.blame(result.Worst())
	if served == nil {
		return nil
	}
	v.wasServed = true
	rawContent, err := page.ContentOf(served.Body, served.Header.Get("Content-Type"), true)
	v.RawMainText, v.MainText = int32(rawContent.Length()), int32(rawContent.Length())
	if err != nil || v.Problem == store.NotRendered {
		return err
	}
	content, err := page.ContentOf(result.DOM, utf8, rawContent.InMain)
	header, reader := served.Header.Clone(), new(page.Reader)
	header.Set("Content-Type", utf8)
	raw, drawn := read(reader, served), read(reader, &fetch.Response{URL: address, Status: served.Status, Header: header, Body: result.DOM})
	v.Response, v.MainText, v.Screenshot = drawn.facts(), int32(content.Length()), result.Screenshot
	v.blame(result.Worst())
	if v.IsWiped() && content.Players > rawContent.Players { // the text only stood in for a map or a player
		v.RawMainText = v.MainText
	}
	// The files that it asked for say more than those that it names.
	v.references = slices.DeleteFunc(drawn.References, func(r page.Reference) bool { return r.Relation == page.Resource })
	if v.suppliesText(raw) {
		v.Effects |= store.SuppliesText
	}
	v.readDirectives(address, result, raw)
	v.readTrouble(rawContent, content)
	return err
}

// suppliesText reports whether what was served says little of what the page shows.
func (v *view) suppliesText(raw *visit) bool {
	const placeholder, menu, paragraph = 12, 200, 200
	isShell := raw.HasScript && (raw.TextLength <= placeholder && !raw.HasMedia || raw.TextLength <= menu && int(v.TextLength) > 2*raw.TextLength)
	return isShell || v.MainText > max(2*v.RawMainText, v.RawMainText+paragraph/2) || v.IsWiped()
}

func (v *view) readDirectives(address weburl.URL, result *render.Result, raw *visit) {
	target := result.Redirect
	if target.IsZero() && v.Effects.Has(store.SuppliesText) && !result.Location.IsZero() && !isRespelling(result.Location, address) {
		target = result.Location // an app's router has gone on to another page
	}
	if !target.IsZero() && !isMobileForm(target, address) {
		v.references = append(v.references, page.Reference{URL: target, Relation: page.Redirect})
	}
	sameCanonical := cmp.Or(firstOf(v.references, page.Canonical), address) == cmp.Or(firstOf(raw.References, page.Canonical), address)
	if !sameCanonical || v.redirects() || addsRestriction(raw.MetaRobots, v.MetaRobots) {
		v.Effects |= store.ChangesDirectives
	}
}

func (v *view) redirects() bool { return !firstOf(v.references, page.Redirect).IsZero() }

// gainsOn reports whether a view has more to it than another of its page.
func (v *view) gainsOn(other *view) bool {
	return v.MainText != other.MainText || countLinks(v.references) > countLinks(other.references) || v.Effects != other.Effects
}

func countLinks(references []page.Reference) (count int) {
	for _, reference := range references {
		if reference.Relation <= page.NofollowLink {
			count++
		}
	}
	return count
}

// addsRestriction passes over the tags that only say "index, follow".
func addsRestriction(raw, drawn []string) bool {
	before := page.ParseDirectives(raw)
	return slices.ContainsFunc(page.ParseDirectives(drawn), func(d page.Directive) bool {
		return !slices.Contains(before, d) && (!strings.HasPrefix(d.Rule, "max-") || d.Means("nosnippet"))
	})
}

var pageEnding = regexp.MustCompile(`(/index)?(\.html?)?/?$`)

// isRespelling reports whether a router has only tidied an address, or changed its query.
func isRespelling(a, b weburl.URL) bool {
	return strings.EqualFold(pageEnding.ReplaceAllString(a.Path(), ""), pageEnding.ReplaceAllString(b.Path(), ""))
}

// isMobileForm reports whether a page sends phones to a separate mobile site, which Google pairs with it.
func isMobileForm(target, page weburl.URL) bool {
	label, _, _ := strings.Cut(target.Origin().Hostname(), ".")
	return (label == "m" || label == "mobile") && target.Origin() != page.Origin() && target.Origin().Related(page.Origin())
}
