package logcount

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"robotaudit/audit/verify"
	"robotaudit/store"
)

// maxBatch is how many sums are held before they are handed on.
const maxBatch = 30_000

// A batch is the sums of some new lines. Their crawlers are verified together, and the addresses go no further.
type batch struct {
	day                 store.LogDay // of the last line, and not yet in days
	firstLine, lastLine int64
	days                map[store.Date]store.LogDay
	claims              map[verify.Claim]int32 // each one's number
	hits                map[request]int
	referrals           map[store.LogReferral]int // by the row without its count
	bots                map[store.LogUnknownBot]int
}

type request struct {
	url           string
	claim, status int32
}

func newBatch() *batch {
	return &batch{
		days: map[store.Date]store.LogDay{}, claims: map[verify.Claim]int32{}, hits: make(map[request]int, maxBatch),
		referrals: map[store.LogReferral]int{}, bots: map[store.LogUnknownBot]int{},
	}
}

func (b *batch) isFull() bool { return len(b.hits)+len(b.referrals)+len(b.bots) >= maxBatch }

func (b *batch) add(l *line) {
	day := store.DateOf(time.Unix(l.time, 0))
	if day != b.day.Day {
		b.endDay()
	}
	b.day.Day, b.firstLine, b.lastLine = day, min(cmp.Or(b.firstLine, l.time), l.time), max(b.lastLine, l.time)
	switch {
	case l.agent != nil:
		claim := verify.Claim{Agent: l.agent, Client: l.client, Day: day}
		number, isKnown := b.claims[claim]
		if !isKnown {
			number = int32(len(b.claims))
			b.claims[claim] = number
		}
		b.hits[request{l.url, number, l.status}]++
		b.day.Hits++
		if l.client.ViaCDN {
			b.day.CDNHits++
		}
	case l.bot != "":
		b.bots[store.LogUnknownBot{Day: day, Name: l.bot}]++
	case l.assistant != "":
		b.referrals[store.LogReferral{Day: day, Assistant: l.assistant, Section: l.url}]++
	}
}

func (b *batch) endDay() {
	if b.lastLine != 0 {
		b.day.FirstLine, b.day.LastLine = store.Time{Time: time.Unix(b.firstLine, 0)}, store.Time{Time: time.Unix(b.lastLine, 0)}
		b.days[b.day.Day], b.day, b.firstLine, b.lastLine = b.days[b.day.Day].Plus(b.day), store.LogDay{}, 0, 0
	}
}

func (b *batch) sums(ctx context.Context, verifier *verify.Verifier, visitors *traffic) (store.LogSums, error) {
	b.endDay()
	sums := store.LogSums{Days: slices.Collect(maps.Values(b.days))}
	for referral, visits := range b.referrals {
		referral.Visits = visits
		sums.Referrals = append(sums.Referrals, referral)
	}
	for bot, hits := range b.bots {
		bot.Hits = hits
		sums.UnknownBots = append(sums.UnknownBots, bot)
	}
	claims := make([]verify.Claim, len(b.claims))
	for claim, number := range b.claims {
		claims[number] = claim
	}
	verifications, err := verifier.Check(ctx, claims)
	visitors.allowForProxies(claims, verifications)
	sums.Hits = make([]store.LogHit, 0, len(b.hits))
	for r, hits := range b.hits {
		claim := claims[r.claim]
		sums.Hits = append(sums.Hits, store.LogHit{
			Day: claim.Day, Crawler: claim.Agent.Token, URL: r.url, Verification: verifications[r.claim], Status: int(r.status), Hits: hits,
		})
	}
	return sums, err
}
