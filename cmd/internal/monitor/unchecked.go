package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

// reviewUnchecked tells of a site that could not be checked twice in a row; why is empty if it was. Its
// database is out of reach, so that incident has a ledger of its own, in a file that goes when it ends.
func (m Monitor) reviewUnchecked(ctx context.Context, site config.Entry, why string, outcome *Outcome) error {
	path := filepath.Join(site.Settings.Out, ".unchecked")
	stored, err := os.ReadFile(path)
	if err != nil && (why == "" || !errors.Is(err, fs.ErrNotExist)) {
		return ignoreMissing(err)
	}
	var ledger incident.Ledger
	if json.Unmarshal(stored, &ledger) != nil { // there is none yet, or a crash cut it short
		ledger = incident.Ledger{}
	}
	var faults []incident.Fault
	if why != "" {
		f := failureOf(notify.NotChecked, finding.Warning, "The site is not being checked", "The site is being checked again", words.Sentence(why))
		f.Evidence = incident.Passing
		faults = append(faults, f)
	}
	if outcome.IsBusy {
		outcome.note(Problem{Text: why, Old: ledger.Checks > 0})
	}
	ledger.BeginCheck(m.Now())
	ledger.Review(m.Now(), faults, reviewOptions(site, ""))
	for _, pending := range ledger.Outbox {
		pending.Message.StillOpen = outcome.Open
	}
	m.deliver(ctx, site, &ledger, false, outcome)
	outcome.Undelivered += len(ledger.Outbox)
	if why == "" && len(ledger.Outbox) == 0 {
		return os.Remove(path)
	}
	if stored, err = json.Marshal(ledger); err != nil {
		return err
	}
	return os.WriteFile(path, stored, 0o666)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
