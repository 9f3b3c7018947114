package monitor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"robotaudit/audit/crawl"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

const (
	troubledPerCheck = 3
	maxSample        = 40
	maxHops          = 5
	longestSample    = 10 * time.Second // as a server that fails is asked ever more slowly
	longestRevisit   = 30 * time.Second // of waiting for a Crawl-delay
)

// A revisit is one check's requests for pages.
type revisit struct {
	*watch
	crawler *crawl.Crawler
	left    int // how many more the Crawl-delay allows
	seen    map[weburl.URL]store.Sighting
}

// readKeyPages asks for the key pages. If any looks different, it asks again, with
// a sample of its like and the pages that were lost, and keeps all that it saw.
func (sc *siteCheck) readKeyPages(ctx context.Context) (err error) {
	if sc.Baseline.Run == 0 || sc.Files[0].isUnreadable() {
		return nil
	}
	visitErr := sc.revisit(ctx, func(r *revisit) {
		asked := r.choose(sc.Checks)
		obstacle, isBlocked := r.ask(ctx, asked)
		r.Unseen, r.IsBlocked = sc.site.Conceal(obstacle), isBlocked
		stylesheet, isStyleChanged := r.askForStylesheet(ctx)
		var differs bool
		differs, err = r.rendersDifferently(ctx, asked)
		sc.Schedule.Needed = sc.Schedule.Needed || differs
		changed := slices.DeleteFunc(asked, func(address weburl.URL) bool { return !r.hasChanged(address) })
		if len(changed) > 0 || isStyleChanged {
			r.left = allowance(ctx, r.crawler.Delay())
			sc.sightings = slices.Concat(stylesheet, r.examine(ctx, lists.AppendNew(changed, slices.Concat(r.sample(changed), r.allTroubled())...)))
		}
	})
	return errors.Join(visitErr, err)
}

func (sc *siteCheck) revisit(ctx context.Context, look func(*revisit)) error {
	return sc.job.Revisit(ctx, sc.seen(), func(crawler *crawl.Crawler) {
		look(&revisit{watch: &sc.Watch, crawler: crawler, left: allowance(ctx, crawler.Delay()), seen: map[weburl.URL]store.Sighting{}})
	})
}

// allowance leaves most of a check's time to its crawl.
func allowance(ctx context.Context, delay time.Duration) int {
	const unlimited = 1000
	budget := longestRevisit
	if deadline, has := ctx.Deadline(); has {
		budget = min(budget, time.Until(deadline)/6)
	}
	if delay == 0 {
		return unlimited
	}
	return 1 + int(budget/delay)
}

// choose lets a few lost pages take the place of the last key pages. If there is no time for all, the others take turns.
func (r *revisit) choose(check int) []weburl.URL {
	keys := r.keyAddresses()
	first := lists.AppendNew(slices.Clone(lists.First(keys, 1)), lists.First(r.allTroubled(), troubledPerCheck)...)
	all := lists.AppendNew(slices.Clone(first), keys...)
	most := min(r.left, max(len(keys), len(first)))
	if most >= len(all) {
		return all
	}
	if most <= len(first) {
		first = first[:most-1]
	}
	rest := all[len(first):]
	turn := check * (most - len(first)) % len(rest)
	return slices.Concat(first, rest[turn:], rest[:turn])[:most]
}

// ask leaves out the answers that say nothing of a page: those of bot protection and rate limits. If most are such, it says why.
func (r *revisit) ask(ctx context.Context, addresses []weburl.URL) (obstacle string, isBlocked bool) {
	addresses = lists.First(addresses, r.left)
	r.left -= len(addresses)
	sightings, answered := make([]store.Sighting, len(addresses)), make([]bool, len(addresses))
	var requests sync.WaitGroup
	for i, address := range addresses {
		requests.Go(func() { sightings[i], answered[i] = r.crawler.Sight(ctx, address) })
	}
	requests.Wait()
	var obstacles []string
	blocked := 0
	for i, s := range sightings {
		switch {
		case !r.crawler.MayFetch(addresses[i]):
			blocked++
		case !answered[i], s.Problem == store.NotContacted:
		case s.Problem == store.Challenged, s.Problem == store.RateLimited, s.Problem == store.CutShort:
			obstacles = append(obstacles, s.Detail)
		default:
			r.seen[addresses[i]] = s
		}
	}
	switch {
	case blocked+len(obstacles) <= len(addresses)/2:
		return "", false
	case obstacles == nil:
		return "The key pages cannot be read: robots.txt does not let robotaudit ask for them.", true
	}
	return "The key pages cannot be read: " + obstacles[0] + ".", false
}

func (r *revisit) hasChanged(address weburl.URL) bool {
	s, wasSeen := r.seen[address]
	was, isKnown := r.Looks[address]
	return wasSeen && isKnown && lookOfSighting(s).differsFrom(was, address == r.Landing)
}

var themeFolder = regexp.MustCompile(`/(themes?|templates?|skins?)/`)

// askForStylesheet asks for one that the start page loads now, as a deploy may have renamed the last.
func (r *revisit) askForStylesheet(ctx context.Context) (sightings []store.Sighting, hasChanged bool) {
	start, wasSeen := r.seen[r.Landing]
	styles := slices.DeleteFunc(slices.Clone(start.Loads), func(address string) bool {
		isOwnStyle := originOf(address) == r.Landing.Origin() && strings.HasSuffix(weburl.Restore(address).Path(), ".css")
		return !slices.Contains(r.Missing, address) && (!isOwnStyle || strings.Contains(address, "print."))
	})
	slices.SortStableFunc(styles, func(a, b string) int {
		return cmp.Or(lists.CompareBools(slices.Contains(r.Missing, b), slices.Contains(r.Missing, a)), lists.CompareBools(themeFolder.MatchString(b), themeFolder.MatchString(a)))
	})
	if len(styles) == 0 || r.left == 0 {
		return nil, wasSeen && len(styles) == 0 && r.Missing != nil
	}
	r.left--
	s, answered := r.crawler.Sight(ctx, weburl.Restore(styles[0]))
	if !answered || s.Status/100 == 3 || s.Status == 0 || s.Problem == store.Challenged || s.Status == http.StatusTooManyRequests {
		return nil, false
	}
	s.IsAsset = true
	isMissing := s.Status >= 400 && s.Status != http.StatusUnauthorized || s.Title != ""
	return []store.Sighting{s}, isMissing != (r.Missing != nil)
}

// sample takes pages like each changed one by turns, so that a cut leaves some of each.
func (r *revisit) sample(changed []weburl.URL) (sample []weburl.URL) {
	for n := range samplePerSection {
		for _, key := range r.Keys {
			if n < len(key.Like) && slices.Contains(changed, key.Address) {
				sample = lists.AppendNew(sample, key.Like[n])
			}
		}
	}
	return lists.First(sample, maxSample)
}

// examine asks for some pages and for where their redirects and canonicals lead, and returns all that has been seen.
func (r *revisit) examine(ctx context.Context, next []weburl.URL) []store.Sighting {
	ctx, cancel := context.WithTimeout(ctx, longestSample+min(time.Duration(len(next))*r.crawler.Delay(), longestRevisit))
	defer cancel()
	for hops := 0; len(next) > 0 && hops <= maxHops; hops++ {
		r.ask(ctx, next)
		next = nil
		for _, s := range r.seen {
			target := weburl.Restore(cmp.Or(s.RedirectsTo, s.CanonicalAt))
			if _, wasSeen := r.seen[target]; !target.IsZero() && !wasSeen {
				next = lists.AppendNew(next, target)
			}
		}
	}
	r.Sighted = slices.Collect(maps.Keys(r.seen))
	return slices.SortedFunc(maps.Values(r.seen), func(a, b store.Sighting) int { return strings.Compare(a.Address, b.Address) })
}
