package crawl

import (
	"hash/maphash"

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
	blocks []*[blockSize]entry
	ids    map[uint32]store.URLID // by the hash of the address, or the next key that was free
	seed   maphash.Seed
}

const blockSize = 1024

func newEntries() entries {
	return entries{blocks: []*[blockSize]entry{{}}, ids: map[uint32]store.URLID{}, seed: maphash.MakeSeed()}
}

func (e *entries) count() int { return len(e.ids) }

// at returns an empty entry for id 0.
func (e *entries) at(id store.URLID) *entry { return &e.blocks[id/blockSize][id%blockSize] }

// idOf returns 0 for an address that was not added.
func (e *entries) idOf(address weburl.URL) store.URLID {
	_, id := e.find(address)
	return id
}

func (e *entries) find(address weburl.URL) (key uint32, id store.URLID) {
	for key = uint32(maphash.String(e.seed, address.String())); ; key++ {
		if id = e.ids[key]; id == 0 || e.at(id).url == address {
			return key, id
		}
	}
}

// add gives a new address the next id.
func (e *entries) add(address weburl.URL) store.URLID {
	key, _ := e.find(address)
	id := store.URLID(e.count() + 1)
	if id%blockSize == 0 {
		e.blocks = append(e.blocks, new([blockSize]entry))
	}
	e.ids[key], e.at(id).url = id, address
	return id
}
