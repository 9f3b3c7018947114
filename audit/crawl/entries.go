package crawl

import (
	"hash/maphash"
	"runtime"

	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A state is how far a URL has come towards being fetched.
type state uint8

const (
	recorded state = iota // judged only: an asset, or a URL on another site
	held                  // linked, but kept back by a limit
	listed                // in a sitemap or a list, and waiting for the linked pages to finish
	queued
	done
)

type entry struct {
	url    weburl.URL
	heldBy *budget
	state  state
	trail  trail
	linked bool // some page links to it
	due    bool // counted among those that its lane has yet to fetch
}

// entries hold every URL, by id and by address. At millions of URLs, a plain slice and
// a map of addresses take twice the memory, and most of the garbage collector's time.
type entries struct {
	count  int
	blocks []*[blockSize]entry
	slots  []slot // an address is in the one that its hash picks, or the next that was free
	seed   maphash.Seed
}

type slot struct {
	hash uint32
	id   store.URLID // 0 if the slot is free
}

const blockSize = 1024

func newEntries() entries {
	return entries{blocks: []*[blockSize]entry{{}}, slots: make([]slot, blockSize), seed: maphash.MakeSeed()}
}

// at returns an empty entry for id 0.
func (e *entries) at(id store.URLID) *entry { return &e.blocks[id/blockSize][id%blockSize] }

func (e *entries) hash(address weburl.URL) uint32 {
	return uint32(maphash.String(e.seed, address.String()))
}

func (e *entries) slotAt(position uint32) *slot { return &e.slots[position&uint32(len(e.slots)-1)] }

// idOf returns 0 for an address that was not added.
func (e *entries) idOf(address weburl.URL) store.URLID {
	hash := e.hash(address)
	for position := hash; ; position++ {
		if s := e.slotAt(position); s.id == 0 || s.hash == hash && e.at(s.id).url == address {
			return s.id
		}
	}
}

// add gives a new address the next id.
func (e *entries) add(address weburl.URL) store.URLID {
	e.count++
	id := store.URLID(e.count)
	if id%blockSize == 0 {
		e.blocks = append(e.blocks, new([blockSize]entry))
	}
	e.at(id).url = address
	if full := e.slots; 4*e.count > 3*len(full) {
		e.slots = make([]slot, 2*len(full))
		for _, s := range full {
			if s.id != 0 {
				e.place(s)
			}
		}
	}
	e.place(slot{e.hash(address), id})
	return id
}

func (e *entries) place(s slot) {
	position := s.hash
	for e.slotAt(position).id != 0 {
		position++
	}
	*e.slotAt(position) = s
}

// prefetch reads what finding some references will. In a loop this short the processor waits for
// many parts of memory at once, and not for each in turn, which halves the cost of a page's ids.
func (e *entries) prefetch(references []page.Reference) {
	var sum byte
	for _, reference := range references {
		if text := e.at(e.slotAt(e.hash(reference.URL)).id).url.String(); text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	runtime.KeepAlive(sum)
}
