package site

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/page"
	"robotaudit/store"
)

// takeResponse adds a page's links to the URLs that they name and keeps none,
// since the links are many times the size of the URLs.
func (l *loader) takeResponse(raw *store.Response) {
	from := l.url(raw.URL)
	response, rendered := l.withScripts(raw)
	var lacks store.IDs
	for _, id := range response.Resources {
		if l.lacks(raw, id) {
			lacks = append(lacks, id)
		}
	}
	from.Answer = l.answerOf(response, lacks)
	if rendered != nil {
		from.Answer.Rendered, rendered.Raw = rendered, l.answerOf(raw, nil)
		l.countAdditions(raw, response)
	}
	for reference := range l.references(response) {
		to := reference.To
		to.FoundIn |= reference.As
		if reference.As.Has(AsLink | AsResource | AsMedia | AsCall) {
			to.Inlinks++
		}
		if to.FoundOn == nil && to != l.Start {
			to.FoundOn = from
		}
		l.shorten(reference)
		if reference.As != AsLink && to.Ruling != from.Ruling {
			l.noteBlocked(reference)
		}
	}
}

func (l *loader) answerOf(r *store.Response, lacks store.IDs) *Answer {
	answer := &Answer{Fingerprint: r.Fingerprint, Redirect: l.url(r.Redirect), Canonical: l.url(r.Canonical), Traits: l.traitsOf(r, lacks)}
	if at := strings.Index(r.Title, r.Heading); at >= 0 { // most headings are part of the title, and can share its memory
		answer.Heading = r.Title[at:][:len(r.Heading)]
	}
	return answer
}

func (l *loader) url(id store.URLID) *URL {
	if id == 0 {
		return nil
	}
	return &l.urls[id]
}

// references yields what a page refers to, other than itself.
func (l *loader) references(response *store.Response) iter.Seq[Reference] {
	foundAs := [...]Sources{
		store.Redirect: AsRedirect, store.Canonical: AsCanonical, store.Link: AsLink,
		store.Alternate: AsAlternate, store.Resource: AsResource, store.Media: AsMedia,
	}
	return func(yield func(Reference) bool) {
		for relation, id := range response.References() {
			as := foundAs[relation]
			if as == AsResource && l.calls[id] {
				as = AsCall
			}
			if id != response.URL && !yield(Reference{l.url(response.URL), l.url(id), as}) {
				return
			}
		}
	}
}

func (l *loader) shortenAll(raw *store.Response) {
	response, _ := l.withScripts(raw)
	for reference := range l.references(response) {
		l.shorten(reference)
	}
}

// shorten lowers a URL's depth if this reference is a shorter way to it.
func (l *loader) shorten(reference Reference) {
	from, to := reference.From, reference.To
	depth := from.Depth + 1
	if reference.As == AsRedirect && from.Depth == 0 {
		depth = 0 // wherever the start URL leads is the start page
	}
	if from.Depth != Unreached && (to.Depth == Unreached || depth < to.Depth) {
		to.Depth, to.FoundOn = depth, from
		l.redo = l.redo || to.Answer != nil
	}
}

func (l *loader) noteBlocked(reference Reference) {
	for _, engine := range l.Engines {
		if reference.To.Ruling.Verdict(engine) != access.Blocked || reference.From.Ruling.Verdict(engine) != access.Allowed {
			continue
		}
		key := Reference{To: reference.To, As: reference.As}
		if at, noted := l.blockedAt[key]; !noted {
			l.blockedAt[key] = len(l.BlockedReferences)
			l.BlockedReferences = append(l.BlockedReferences, reference)
		} else if l.BlockedReferences[at].From.Noindex(l.Engines) && !reference.From.Noindex(l.Engines) {
			l.BlockedReferences[at] = reference
		}
	}
}

type traitsKey struct {
	status                                     int
	problem                                    store.Problem
	scripts                                    uint32
	detail, directives, signals, lacks         string
	hasLinks, hasScript, hasMedia, hasPassword bool
}

func (l *loader) traitsOf(r *store.Response, lacks store.IDs) *Traits {
	leadsAway := func(id store.URLID) bool { return id != r.URL }
	directives := slices.Concat(r.XRobotsTag, r.MetaRobots)
	key := traitsKey{
		status: r.Status, scripts: r.ScriptCRC, problem: r.Problem, detail: r.Detail,
		directives: strings.Join(directives, "\n"), signals: strings.Join(r.Signals, "\n"),
		hasLinks:  slices.ContainsFunc(r.Links, leadsAway) || slices.ContainsFunc(r.NofollowLinks, leadsAway),
		hasScript: r.HasScript, hasMedia: r.HasMedia, hasPassword: r.HasPassword,
	}
	var lacked []*URL
	for _, id := range lacks {
		lacked, key.lacks = append(lacked, l.url(id)), key.lacks+" "+strconv.Itoa(int(id))
	}
	if l.traits[key] == nil {
		l.traits[key] = &Traits{
			Status: r.Status, Problem: r.Problem, Detail: r.Detail,
			Directives: page.ParseDirectives(directives), Signals: r.Signals,
			HasLinks: key.hasLinks, HasScript: r.HasScript, ScriptCRC: r.ScriptCRC, HasMedia: r.HasMedia, HasPassword: r.HasPassword, Lacks: lacked,
		}
		l.traits[key].Expired = slices.ContainsFunc(l.Engines, func(engine access.Agent) bool {
			return l.traits[key].Directives.Expired(engine.Agent, l.Run.Started.Time)
		})
	}
	return l.traits[key]
}
