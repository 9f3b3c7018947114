package crawl

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/render"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// apology is matched against text without its white space.
var apology = regexp.MustCompile(`(?i)wentwrong|tryagain|erroroccurred|applicationerror|(could|can)(not|n.t)(be)?load|(unable|failed)to(load|fetch)|fehler|erreur`)

// readTrouble spots a page that waits for its content still or has lost it, and keeps what may be an error message.
func (v *view) readTrouble(raw, drawn page.Content) {
	const longestMessage = 600
	switch {
	case v.redirects():
	case v.IsBlank() && drawn.SaysLoading():
		v.troubles = append(v.troubles, render.Trouble{Problem: store.ScriptFailed, Detail: "it never stops saying that it is loading"})
	case v.IsWiped():
		v.troubles = append(v.troubles, render.Trouble{Problem: store.ScriptFailed, Detail: "its scripts take away the content that was served"})
	}
	if v.troubles != nil {
		v.blame(v.troubles[0])
	}
	if v.Problem == "" && !v.wasRefused() || drawn.Length() > raw.Length()+longestMessage {
		return
	}
	served := map[string]bool{}
	for _, text := range raw.Texts {
		served[text] = true
	}
	added, _ := lists.Partition(drawn.Texts, func(text string) bool { return !served[text] })
	if message := strings.Join(added, ""); len(message) <= longestMessage {
		v.message, v.messageLength = message, int32(len(message))
		if len(added) == len(drawn.Texts)-len(raw.Texts) && drawn.Objects == raw.Objects { // it is all that was added
			v.messageLength = v.MainText - v.RawMainText
		} else if len(added) == len(drawn.Texts) && v.IsWiped() { // or all that is left
			v.messageLength = v.MainText
		}
	}
}

// wasRefused reports whether robots.txt kept a script or some data from the page.
func (v *view) wasRefused() bool {
	return slices.ContainsFunc(v.requests, func(r render.Request) bool { return r.Blocked && r.Kind != render.Style })
}

// discountMessage takes an error message out of the page's content. One is known by its words, or by standing on several pages.
// If little is left after some trouble, scripts decide what the page has, for all that is known.
func (v *view) discountMessage(pages int) {
	const several = 3
	if pages >= several || apology.MatchString(v.message) {
		v.MainText -= v.messageLength
	}
	if v.wasServed && v.IsBare() && (v.Problem != "" || v.wasRefused()) {
		v.Effects |= store.SuppliesText
	}
}

func (v *view) blame(trouble render.Trouble) { v.Problem, v.Detail = trouble.Problem, trouble.Detail }

// outcomes count, for each trouble, the pages that had their content despite it and those that lacked it.
type outcomes map[render.Trouble]struct{ fine, bare int }

func (o outcomes) add(v *view) {
	for _, trouble := range v.troubles {
		count := o[trouble]
		if v.IsBare() {
			count.bare++
		} else {
			count.fine++
		}
		o[trouble] = count
	}
}

// findCause blames a bare page on the trouble that fewest pages overcome, so that a harmless one on every page, such as
// a session's 401, hides no other. A request that we withheld stays in question, unless one of the site's own failed.
func (v *view) findCause(seen outcomes) {
	suspects, _ := lists.Partition(v.troubles, func(t render.Trouble) bool { return seen[t].fine <= seen[t].bare })
	if !v.IsBare() || v.Problem == store.NotRendered || suspects == nil {
		return
	}
	cause := slices.MinFunc(suspects, func(a, b render.Trouble) int { return seen[a].fine - seen[b].fine })
	if v.Problem == store.Withheld && cause.Problem == store.ScriptFailed {
		cause = render.Trouble{Problem: store.Withheld, Detail: v.Detail + "; " + cause.Detail}
	}
	v.blame(cause)
}
