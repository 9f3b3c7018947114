package logcount

import (
	"net/netip"

	"github.com/cespare/xxhash/v2"

	"robotaudit/audit/verify"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

const (
	dailySample  = 1000 // of visitors' requests
	manyBrowsers = 5
)

// traffic is a sample of where visitors' requests come from. It shows a public proxy that nobody has named.
type traffic struct {
	days    map[store.Date]*trafficDay
	clients map[netip.Addr]*clientTraffic
}

type trafficDay struct {
	requests    int
	visitors    map[visitor]bool // so that a health check counts once
	hasVerified bool             // so crawlers' own addresses reach the log
}

type visitor struct {
	client  *clientTraffic
	browser uint64
}

type clientTraffic struct {
	requests, served int
	browsers         []uint64 // checksums of the first few User-Agent headers that were served
}

// isShared tells many people behind one address from a scanner, which is seldom served.
func (c *clientTraffic) isShared() bool {
	return c != nil && len(c.browsers) == manyBrowsers && 5*c.served >= c.requests
}

func (t *traffic) on(day store.Date) *trafficDay {
	if t.days[day] == nil {
		t.days[day] = &trafficDay{visitors: map[visitor]bool{}}
	}
	return t.days[day]
}

// add traces a visitor's request only if the sample has room for it.
func (t *traffic) add(day store.Date, header string, status int, trace func() verify.Client) {
	sample := t.on(day)
	if sample.requests == dailySample {
		return
	}
	from, browser := trace(), xxhash.Sum64String(header)
	client := t.clients[from.Address]
	if client == nil {
		client = &clientTraffic{}
		t.clients[from.Address] = client
	}
	sample.requests, client.requests = sample.requests+1, client.requests+1
	sample.visitors[visitor{client, browser}] = true
	if IsServed(status) && !from.IsProxy {
		client.served++
		client.browsers = lists.First(lists.AppendNew(client.browsers, browser), manyBrowsers)
	}
}

// allowForProxies makes the impostors at a shared address unverifiable, on a day when
// such addresses brought most visitors and no crawler came from an address of its own.
func (t *traffic) allowForProxies(claims []verify.Claim, verifications []store.Verification) {
	for i, claim := range claims {
		if verifications[i] == store.Verified {
			t.on(claim.Day).hasVerified = true
		}
	}
	for i, claim := range claims {
		if verifications[i] == store.Impostor && t.clients[claim.Address].isShared() && t.on(claim.Day).isProxied() {
			verifications[i] = store.Unverifiable
		}
	}
}

func (d *trafficDay) isProxied() bool {
	shared := 0
	for v := range d.visitors {
		if v.client.isShared() {
			shared++
		}
	}
	return !d.hasVerified && 2*shared >= len(d.visitors)
}
