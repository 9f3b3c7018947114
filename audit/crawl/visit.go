package crawl

import (
	"errors"
	"net/http"

	"robotaudit/audit/fetch"
	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// A visit is what came of fetching one page, before its URLs have ids.
type visit struct {
	page.Page
	response store.Response
	err      error // why there was no answer
}

// facts returns all that is stored of the visit but its URLs.
func (v *visit) facts() store.Response {
	response := v.response
	response.MetaRobots, response.Signals = v.MetaRobots, v.Signals
	response.HasScript, response.HasMedia, response.HasPassword = v.HasScript, v.HasMedia, v.HasPassword
	response.ScriptCRC = v.ScriptCRC
	return response
}

// redirect returns where the page sends its visitors, if anywhere.
func (v *visit) redirect() weburl.URL { return firstOf(v.References, page.Redirect) }

// firstOf returns the first URL that is referred to in one way, if any is.
func firstOf(references []page.Reference, relation page.Relation) weburl.URL {
	for _, reference := range references {
		if reference.Relation == relation {
			return reference.URL
		}
	}
	return weburl.URL{}
}

// read turns an answer into a visit. An error page's links are not the site's.
func read(reader *page.Reader, answer *fetch.Response) *visit {
	v := &visit{response: store.Response{
		Status: answer.Status, ContentType: answer.Header.Get("Content-Type"), XRobotsTag: answer.Header["X-Robots-Tag"],
		Fingerprint: store.Fingerprint{TextLength: store.UnknownLength},
	}}
	v.response.Problem, v.response.Detail = problemWith(answer)
	if answer.Challenge != "" {
		v.response.XRobotsTag = nil // the challenge's, not the page's
		return v
	}
	if target := answer.Location(); !target.IsZero() {
		v.References = []page.Reference{{URL: target, Relation: page.Redirect}}
	} else if answer.Status/100 == 3 {
		v.response.Problem, v.response.Detail = store.Unusable, answer.Describe()+", with no web address to go on to"
	}
	if !answer.OK() {
		return v
	}
	body := answer.Body
	if !fetch.MayBeHTML(answer.Header) {
		body = nil
	}
	var err error
	if v.Page, err = reader.Read(answer.URL, answer.Header, body); err != nil {
		v.response.Problem, v.response.Detail = store.CutShort, "its text could not be decoded: "+err.Error()
	}
	v.response.Title, v.response.Heading = v.Title, v.Heading
	if fetch.MayBeHTML(answer.Header) && v.response.Problem == "" { // part of a page says nothing of its length
		v.response.TextLength, v.response.TextCRC = int32(v.TextLength), v.TextCRC
	}
	switch {
	case v.response.Problem != "":
	case v.TooManyLinks:
		v.response.Problem, v.response.Detail = store.TooManyLinks, "it has more links than the limit"
	case v.LinkTooLong:
		v.response.Problem, v.response.Detail = store.LinkTooLong, "it has a link longer than the limit of "+words.Count(weburl.MaxLength, "byte")
	}
	return v
}

// failure names the problem when a request got no answer.
func failure(err error) (store.Problem, string) {
	switch {
	case fetch.Refused(err):
		return store.NotContacted, fetch.Describe(err)
	case errors.Is(err, fetch.ErrRateLimited):
		return store.RateLimited, fetch.Describe(err)
	}
	return store.NoAnswer, fetch.Describe(err)
}

// problemWith names what is wrong with an answer, if anything.
func problemWith(answer *fetch.Response) (problem store.Problem, detail string) {
	switch {
	case answer.Challenge != "":
		problem = store.Challenged
	case answer.Status == http.StatusTooManyRequests:
		problem = store.RateLimited
	case answer.Failed():
		problem = store.ServerError
	case errors.Is(answer.Cut, fetch.ErrTooLarge):
		problem = store.TooLarge
	case answer.Cut != nil:
		problem = store.CutShort
	default:
		return "", ""
	}
	return problem, answer.Describe()
}
