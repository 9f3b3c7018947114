package render

import (
	"context"
	"sync"

	"robotaudit/audit/fetch"
)

// A cache keeps answers, and makes a request once though many ask at once.
type cache struct {
	mu      sync.Mutex
	entries map[string]*entry
	bytes   int
}

type entry struct {
	sync.Mutex
	response *fetch.Response
	err      error
}

func newCache() *cache { return &cache{entries: map[string]*entry{}} }

// get keeps a failure too, so that a file that hangs costs one page its time, and not each.
func (c *cache) get(ctx context.Context, key string, ask func() (*fetch.Response, error)) (*fetch.Response, error) {
	e := c.entry(key)
	e.Lock()
	defer e.Unlock()
	if e.response != nil || e.err != nil {
		return e.response, e.err
	}
	response, err := ask()
	if ctx.Err() == nil {
		e.response, e.err = response, err
	}
	if err == nil {
		c.mu.Lock()
		c.bytes += len(response.Body)
		c.mu.Unlock()
	}
	return response, err
}

func (c *cache) entry(key string) *entry {
	const maxBytes, maxEntries = 64 << 20, 10_000
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes > maxBytes || len(c.entries) > maxEntries {
		clear(c.entries)
		c.bytes = 0
	}
	if c.entries[key] == nil {
		c.entries[key] = &entry{}
	}
	return c.entries[key]
}
