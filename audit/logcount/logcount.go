// Package logcount turns the lines of access logs into the sums that are kept of them.
// It counts no line twice, and hands on no visitor's address.
package logcount

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit/accesslog"
	"robotaudit/audit/verify"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Options say how to count.
type Options struct {
	Catalogue agents.Catalogue
	Site      Site
	Robots    []byte // today's robots.txt
	Fields    accesslog.Fields
	Proxies   *verify.Proxies
	Verifier  *verify.Verifier
	Progress  func(lines int)
}

// Totals say what became of the lines that were read.
type Totals struct {
	Lines      int        `json:"lines"`
	Unreadable int        `json:"unreadable"`
	Repeated   int        `json:"repeated"`    // counted before
	Foreign    int        `json:"other_hosts"` // for other sites
	Own        int        `json:"-"`           // for this one, repeated or not
	OtherHosts HostCounts `json:"-"`
	HitsByHost HostCounts `json:"-"` // of this one's crawlers
}

// A Counter counts logs one after another. After an error from its sums' taker, it is of no more use.
type Counter struct {
	Totals
	options   Options
	take      func(store.LogSums) error
	taking    errgroup.Group // of one batch, while the next is counted
	senders   senders
	referrers referrers
	redactor  redactor
	traffic   traffic
	counted   counted
	earlier   int // how many of its pieces were given to it
	batch     *batch

	host   string // of the last line, with its origin
	origin weburl.Origin
	ids    map[string]bool // of the latest crawlers' requests
}

// A line is what counts of an entry, while it waits to be known for new.
type line struct {
	checksum uint64
	time     int64
	sender
	assistant string
	url       string // a crawler's; for a visitor from an assistant, only the folder
	client    verify.Client
	status    int32
	counts    bool // it is this site's, and could have named a crawler
}

// New returns a counter that skips the lines behind some earlier [Counter.Finish], and gives its sums to take, one batch at a time.
func New(options Options, pieces [][]byte, take func(store.LogSums) error) (*Counter, error) {
	c := &Counter{
		Totals: Totals{OtherHosts: HostCounts{}, HitsByHost: HostCounts{}}, options: options, take: take,
		senders:   senders{options.Catalogue, options.Catalogue.Recognizer(), map[uint64]sender{}},
		referrers: newReferrers(), counted: counted{starts: map[uint64][]place{}}, earlier: len(pieces), batch: newBatch(),
		redactor: redactor{matcher.Parse(options.Robots), map[matcher.Crawler]*matcher.Rules{}},
		traffic:  traffic{map[store.Date]*trafficDay{}, map[netip.Addr]*clientTraffic{}},
		origin:   options.Site.originOf(""), ids: map[string]bool{},
	}
	for _, stored := range pieces {
		p, err := decodePiece(stored)
		if err != nil {
			return nil, fmt.Errorf("the record of earlier imports is damaged: %w", err)
		}
		c.counted.add(p)
	}
	return c, nil
}

// Read counts one log. A file that proves to be none adds nothing.
func (c *Counter) Read(ctx context.Context, in io.Reader) (accesslog.Summary, error) {
	file := &comparison{earlier: &c.counted, passed: map[int32]int32{}}
	waiting := make([]line, 0, 8*lookahead)
	summary, err := readAhead(in, c.options.Fields, func(entry *accesslog.Entry) (err error) {
		waiting = append(waiting, line{})
		if c.readLine(entry, &waiting[len(waiting)-1]); len(waiting) == cap(waiting) {
			waiting, err = c.settle(ctx, file, waiting, false)
		}
		return err
	})
	if err != nil {
		return summary, err
	}
	_, err = c.settle(ctx, file, waiting, true)
	file.endPiece()
	for _, p := range file.pieces {
		c.counted.add(p)
	}
	c.Lines, c.Unreadable = c.Lines+summary.Lines, c.Unreadable+summary.Unreadable
	return summary, err
}

func (c *Counter) readLine(entry *accesslog.Entry, l *line) {
	l.checksum, l.time = entry.Checksum(), entry.Time.Unix()
	if host := entry.Host(); host != c.host {
		c.host, c.origin = host, c.options.Site.originOf(host)
	}
	if c.origin == "" {
		c.Foreign++
		c.OtherHosts.add(c.host)
		return
	}
	header := entry.UserAgent()
	if header == "" { // so that a log without them is not taken for days on which no crawler came
		return
	}
	c.Own++
	switch l.sender, l.counts = c.senders.of(header), true; {
	case l.agent != nil:
		c.readHit(entry, l)
	case l.bot == "":
		c.traffic.add(store.DateOf(entry.Time), header, entry.Status, func() verify.Client { return c.trace(entry) })
		if IsServed(entry.Status) {
			c.readVisit(entry, l)
		}
	}
}

func (c *Counter) trace(entry *accesslog.Entry) verify.Client {
	return c.options.Proxies.Trace(entry.Client(), entry.Forwarded)
}

func (c *Counter) readHit(entry *accesslog.Entry, l *line) {
	target := entry.Target()
	if target == "" || c.isLoggedAgain(entry.ID(), target) {
		l.agent = nil
		return
	}
	l.url, l.status = string(c.origin)+c.redactor.redact(target, l.agent.Crawler), int32(entry.Status)
	if !l.runsAnywhere {
		l.client = c.trace(entry)
	}
	if c.host != "" {
		c.HitsByHost.add(c.host)
	}
}

// isLoggedAgain spots a CDN's second record of one request.
func (c *Counter) isLoggedAgain(id, target string) bool {
	const mostRemembered = 10_000
	if len(c.ids) == mostRemembered {
		clear(c.ids)
	}
	if id == "" || c.ids[id+target] {
		return id != ""
	}
	c.ids[id+target] = true
	return false
}

func (c *Counter) readVisit(entry *accesslog.Entry, l *line) {
	assistant := c.referrers.senderOf(entry.Referrer(), entry.Query)
	if assistant == "" || entry.Method() != http.MethodGet && entry.Method() != "" {
		return
	}
	if target := entry.Target(); target != "" && IsPage(target) {
		l.assistant, l.url = assistant, Folder(Redact(target))
	}
}

// settle counts the waiting lines that are new, and returns those that must wait for more.
func (c *Counter) settle(ctx context.Context, file *comparison, waiting []line, endFile bool) ([]line, error) {
	rest := waiting
	for len(rest) >= lookahead || endFile && len(rest) > 0 {
		if n := file.repeats(rest, endFile); n > 0 {
			c.Repeated, rest = c.Repeated+n, rest[n:]
			continue
		}
		if file.keep(&rest[0]); rest[0].counts {
			c.batch.add(&rest[0])
		}
		rest = rest[1:]
	}
	c.options.Progress(c.Own + c.Foreign)
	if c.batch.isFull() {
		if err := c.flush(ctx); err != nil {
			return nil, err
		}
	}
	return slices.Delete(waiting, 0, len(waiting)-len(rest)), ctx.Err()
}

func (c *Counter) flush(ctx context.Context) error {
	sums, err := c.batch.sums(ctx, c.options.Verifier, &c.traffic)
	if err != nil {
		return err
	}
	c.batch = newBatch()
	if err := c.taking.Wait(); err != nil {
		return err
	}
	c.taking.Go(func() error { return c.take(sums) })
	return nil
}

// Finish hands on the last sums, and returns what a later counter needs to skip the lines that this one counted.
func (c *Counter) Finish(ctx context.Context) (pieces [][]byte, err error) {
	for _, p := range c.counted.pieces[c.earlier:] {
		encoded, err := p.encode()
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, encoded)
	}
	return pieces, cmp.Or(c.flush(ctx), c.taking.Wait())
}
