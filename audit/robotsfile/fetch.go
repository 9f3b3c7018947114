// Package robotsfile fetches an origin's robots.txt as Google does, and says
// what the server's answer means.
package robotsfile

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// maxRedirects is how many redirects Google follows before it takes the file as missing.
const maxRedirects = 5

// Fetch asks for the file that governs origin. Every answer is a result, so the
// error only repeats, for a caller that needs its kind, why there was none.
func Fetch(ctx context.Context, client *fetch.Client, origin weburl.Origin) (store.Robots, error) {
	return fetchAt(ctx, client, origin.RobotsTxt())
}

// fetchAt is [Fetch] for a file at any address.
func fetchAt(ctx context.Context, client *fetch.Client, address weburl.URL) (store.Robots, error) {
	response, hops, err := client.Follow(ctx, address, fetch.Text(), maxRedirects)
	robots := store.Robots{Origin: string(address.Origin()), Redirects: hops}
	if err != nil {
		robots.Outcome, robots.Detail = store.RobotsUnreachable, fetch.Describe(err)
		if fetch.Refused(err) {
			robots.Outcome = store.RobotsNotContacted
		}
		if hops > 0 && errors.Is(err, fetch.ErrOtherOrigin) {
			robots.Detail = "it redirects to another origin, which this audit does not contact"
		} else if hops > 0 {
			robots.Detail = "it redirects, and " + robots.Detail
		}
		return robots, err
	}
	robots.Status, robots.FinalURL = response.Status, response.URL.String()
	robots.ContentType = response.Header.Get("Content-Type")
	robots.Outcome, robots.Detail = outcome(response)
	if robots.Outcome == store.RobotsFound {
		robots.Body = response.Body
	}
	return robots, nil
}

func outcome(response *fetch.Response) (store.Outcome, string) {
	switch {
	case response.Challenge != "":
		return store.RobotsChallenged, response.Describe()
	case response.Failed(), response.Status == http.StatusNotModified, response.Cut != nil && !errors.Is(response.Cut, fetch.ErrTooLarge):
		// The lost part of a body could hold any rule.
		return store.RobotsUnreachable, response.Describe()
	case response.OK():
		return store.RobotsFound, ""
	case !response.Location().IsZero():
		return store.RobotsMissing, fmt.Sprintf("it redirects more than %d times", maxRedirects)
	}
	return store.RobotsMissing, response.Describe()
}

// Supplied returns the user's own file as the one that governs origin.
func Supplied(origin weburl.Origin, body []byte) store.Robots {
	return store.Robots{Origin: string(origin), Outcome: store.RobotsSupplied, Body: body}
}

// Forbidden reports whether the file was refused to us, which may not be what
// real crawlers get.
func Forbidden(robots store.Robots) bool {
	return robots.Outcome == store.RobotsMissing &&
		(robots.Status == http.StatusUnauthorized || robots.Status == http.StatusForbidden)
}

// Meaning says in a sentence or two what the server's answer means for crawlers.
func Meaning(robots store.Robots) string {
	switch robots.Outcome {
	case store.RobotsSupplied:
		return "The file that you supplied is used in place of the live one."
	case store.RobotsUnreachable:
		when := "When Google gets such an answer"
		if robots.Status/100 == 2 {
			when = "If Google cannot read it either,"
		}
		return "It could not be read: " + robots.Detail + ". " + when + " it stops crawling the " +
			"site for 12 hours, then uses its last good copy for up to 30 days, or no rules if it has none."
	case store.RobotsChallenged:
		return "It could not be read: " + robots.Detail + ". Google may be let through. If it is not, it reads " +
			"a 403 or a challenge page as having no rules, and stops crawling on a 429 or 503."
	case store.RobotsNotContacted:
		return "It was not read: " + robots.Detail + "."
	case store.RobotsMissing:
		if Forbidden(robots) {
			return "It was refused: " + robots.Detail + ". Crawlers that get the same answer take it to allow " +
				"everything. Any that are let in may find rules that robotaudit could not see."
		}
		return "There is no file: " + robots.Detail + ". Crawlers take that to allow everything."
	}
	if robots.Redirects > 0 {
		return "It redirects to " + robots.FinalURL + ", whose rules apply here."
	}
	return "It is served normally."
}
