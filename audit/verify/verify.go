// Package verify says whether a request came from the crawler that it named: by the
// operator's lists of addresses, or by reverse and then forward DNS. In doubt, it is unverifiable.
package verify

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const (
	parallel = 16
	// Operators add and give up addresses, so a list or a name accuses only within this time of a hit.
	maxListAge = 180 * 24 * time.Hour
)

// Options say where a [Verifier] finds out.
type Options struct {
	Catalogue agents.Catalogue
	Folder    string        // of TOKEN.json files. If it is set, no network is used
	Cache     string        // a folder for downloads; empty for none
	Resolver  *net.Resolver // nil for the system's
	Say       func(message string)
}

// A Claim is a request's word that it is a crawler's.
type Claim struct {
	Agent *agents.Agent
	Client
	Day store.Date
}

// A Verifier checks claims, and remembers what it has found out. One goroutine uses it.
type Verifier struct {
	options        Options
	lists          map[string]*ranges // by URL, or in a folder by token
	sources        map[*agents.Agent]sources
	hostnames      map[question]hostname
	lookupFailures atomic.Int32
}

// sources are keys of [Verifier.lists].
type sources struct {
	own      []string
	operator []string // its other crawlers'
	fetchers []string // its fetchers', whose addresses may serve its customers' programs too
}

type question struct {
	client   netip.Addr
	suffixes agents.List
}

// New returns a verifier. Its error is about the folder.
func New(options Options) (v *Verifier, err error) {
	v = &Verifier{options: options, lists: map[string]*ranges{}, sources: map[*agents.Agent]sources{}, hostnames: map[question]hostname{}}
	if options.Folder != "" {
		v.lists, err = readFolder(options.Folder)
	}
	return v, err
}

// Check returns a verification for each claim. It fails only when ctx ends.
func (v *Verifier) Check(ctx context.Context, claims []Claim) ([]store.Verification, error) {
	if v.options.Folder == "" {
		v.downloadFor(ctx, claims)
		v.lookUpFor(ctx, claims)
	}
	return lists.Map(claims, v.decide), ctx.Err()
}

func (v *Verifier) decide(claim Claim) store.Verification {
	if verification := v.byRanges(claim); verification != "" {
		return verification
	}
	switch name := v.hostnames[question{claim.Address, claim.Agent.ReverseDNS}]; {
	case name == operatorsName:
		return store.Verified
	case name == othersName && mayAccuse(claim, time.Now()):
		return store.Impostor
	}
	return store.Unverifiable
}

// byRanges returns "" if the lists leave the question open.
func (v *Verifier) byRanges(claim Claim) store.Verification {
	if !claim.Address.IsValid() {
		return store.Unverifiable
	}
	holds := func(source string) bool { return v.lists[source].Contains(claim.Address) }
	mayLack := func(source string) bool { return !mayAccuse(claim, v.lists[source].asOf) }
	switch from := v.sourcesOf(claim.Agent); {
	case slices.ContainsFunc(from.own, holds), slices.ContainsFunc(from.operator, holds):
		return store.Verified
	case claim.IsProxy:
		return store.Unverifiable
	case len(from.own) == 0, slices.ContainsFunc(from.own, mayLack), slices.ContainsFunc(from.fetchers, holds):
		return ""
	}
	return store.Impostor
}

func mayAccuse(claim Claim, asOf time.Time) bool {
	return claim.Day.Start().Sub(asOf).Abs() <= maxListAge && !isMasked(claim.Address)
}

func (v *Verifier) sourcesOf(agent *agents.Agent) sources {
	from, isKnown := v.sources[agent]
	if isKnown {
		return from
	}
	from.own = v.listsOf(*agent)
	hasOwn := len(from.own) > 0
	for _, other := range v.options.Catalogue {
		switch {
		case agent.Operator == "" || other.Operator != agent.Operator:
		case !hasOwn && (other.Token == agent.Family || other.Token == agent.FetchedBy || other.Ranges == agent.Ranges && agent.Ranges != ""):
			from.own = lists.AppendNew(from.own, v.listsOf(other)...)
		case other.ActsForUser() && !agent.ActsForUser():
			from.fetchers = lists.AppendNew(from.fetchers, v.listsOf(other)...)
		default:
			from.operator = lists.AppendNew(from.operator, v.listsOf(other)...)
		}
	}
	v.sources[agent] = from
	return from
}

func (v *Verifier) listsOf(agent agents.Agent) []string {
	switch token := strings.ToLower(agent.Token); {
	case v.options.Folder == "":
		return agent.Ranges.Items()
	case v.lists[token] != nil:
		return []string{token}
	}
	return nil
}

func (v *Verifier) downloadFor(ctx context.Context, claims []Claim) {
	var needed []string
	met := map[*agents.Agent]bool{}
	for _, claim := range claims {
		if claim.Address.IsValid() && !met[claim.Agent] {
			from := v.sourcesOf(claim.Agent)
			needed, met[claim.Agent] = lists.AppendNew(needed, slices.Concat(from.own, from.operator, from.fetchers)...), true
		}
	}
	needed = slices.DeleteFunc(needed, func(address string) bool { return v.lists[address] != nil })
	found, failures := make([]*ranges, len(needed)), make([]error, len(needed))
	inParallel(len(needed), func(i int) { found[i], failures[i] = v.current(ctx, needed[i]) })
	for i, address := range needed {
		v.lists[address] = found[i]
	}
	if failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil }); len(failures) > 0 && ctx.Err() == nil {
		v.options.Say(failures[0].Error() + words.Agree(len(failures), "", "; so too for "+words.Count(len(failures)-1, "more list")))
	}
}

func (v *Verifier) lookUpFor(ctx context.Context, claims []Claim) {
	var questions []question
	for _, claim := range claims {
		q := question{claim.Address, claim.Agent.ReverseDNS}
		if _, asked := v.hostnames[q]; !asked && q.suffixes != "" && v.byRanges(claim) == "" {
			questions, v.hostnames[q] = append(questions, q), noAnswer
		}
	}
	answers := make([]hostname, len(questions))
	inParallel(len(questions), func(i int) { answers[i] = v.lookUp(ctx, questions[i].client, questions[i].suffixes.Items()) })
	for i, q := range questions {
		v.hostnames[q] = answers[i]
	}
}

func inParallel(n int, work func(i int)) {
	var workers sync.WaitGroup
	slots := make(chan struct{}, parallel)
	for i := range n {
		slots <- struct{}{}
		workers.Go(func() {
			work(i)
			<-slots
		})
	}
	workers.Wait()
}
