package audit

import (
	"context"
	"errors"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// ErrOtherSite is why [CheckFolder] refuses. Its text is the start of that message.
var ErrOtherSite = errors.New("the folder holds the audits")

// CheckFolder refuses to put a site into a database that holds another.
func CheckFolder(ctx context.Context, db *store.Store, source Source) error {
	last, err := db.LatestRun(ctx, store.Filter{})
	if errors.Is(err, store.ErrNoRun) {
		return nil
	}
	if err != nil {
		return err
	}
	name := func(origin weburl.Origin) string { return strings.TrimPrefix(origin.Hostname(), "www.") }
	wanted := name(source.Start.Origin())
	if held := name(weburl.Restore(last.StartURL).Origin()); held != wanted && name(weburl.Origin(last.Home)) != wanted {
		return BadInputf("%w of %s: choose another for %s with --out", ErrOtherSite, held, wanted)
	}
	return nil
}
