package web

import (
	"strconv"
	"testing"
	"time"
)

func TestTheCacheIsBounded(t *testing.T) {
	var c cache
	wasLoaded := func(name string, urls int) (asked bool) {
		_, err := c.get(name, time.Time{}, func() (*loaded, error) {
			asked = true
			return &loaded{Name: name, rows: make([]searchable, urls)}, nil
		})
		must(t, err)
		return asked
	}
	wasLoaded("in use", 1)
	for i := range maxCachedAudits {
		if wasLoaded(strconv.Itoa(i), 1); wasLoaded("in use", 1) {
			t.Fatal("the audit in use was dropped")
		}
	}
	if !wasLoaded("0", 1) {
		t.Error("the oldest was kept")
	}
	if wasLoaded("huge", maxCachedURLs+1); wasLoaded("huge", 0) || len(c.audits) != 1 {
		t.Errorf("%d audits are kept with a huge one", len(c.audits))
	}
}
