package crawl

import (
	"strconv"
	"testing"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

func TestEntriesWithTheSameHashStayApart(t *testing.T) {
	const count = 400_000 // of which about twenty share a hash
	address := func(id store.URLID) weburl.URL { return weburl.Restore("https://a.example/" + strconv.Itoa(int(id))) }
	all := newEntries()
	for id := store.URLID(1); id <= count; id++ {
		if known := all.idOf(address(id)); known != 0 || all.add(address(id)) != id {
			t.Fatalf("%s was taken for %d", address(id), known)
		}
	}
	for id := store.URLID(1); id <= count; id++ {
		if got := all.idOf(address(id)); got != id || all.at(id).url != address(id) {
			t.Fatalf("%s has id %d", address(id), got)
		}
	}
}
