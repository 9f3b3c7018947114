package monitor

import (
	"context"
	"slices"
	"time"

	"robotaudit/audit/check"
	"robotaudit/audit/visits"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// staleAfter allows for logs that are copied once a day, and for a CDN's that come a day late.
const staleAfter = 48 * time.Hour

// confirmVersions records that the site's files still stand, which is what lets a hit be judged by them.
func (sc *siteCheck) confirmVersions(ctx context.Context) error {
	for _, f := range sc.Files {
		if f.Own && f.Failures == 0 {
			if err := sc.db.ConfirmVersion(ctx, f.Origin, f.Seen.Body, sc.now); err != nil {
				return err
			}
		}
	}
	return nil
}

// forgetLogs ends the incidents of logs that the configuration no longer names, with no word of recovery.
func (sc *siteCheck) forgetLogs() {
	for _, f := range sc.LogFaults {
		sc.Forget(f.Kind)
	}
	sc.LogFaults, sc.Engines = nil, nil
}

// readLogs is the step that imports what is new in the site's access logs.
func (sc *siteCheck) readLogs(ctx context.Context) error {
	if !sc.job.HasLogs() || ctx.Err() != nil {
		return nil //nolint:nilerr // the next check reads them
	}
	home := sc.Files[0]
	hasChanged, err := sc.job.ImportNewLogs(ctx, sc.db, store.Robots{Origin: home.Origin, Body: home.Seen.Body})
	if err != nil { // a file that is being rotated reads well a moment later
		sc.logsFail("The access log cannot be read", "Importing it failed: "+job.Explain(err)+".", incident.Passing)
		if topic := (incident.Topic{Kind: notify.LogFailing}); !sc.mutes(topic.Kind) && !sc.IsAccepted(topic) {
			sc.complain("could not read the access log: "+job.Explain(err), sc.IsOpen(topic))
		}
		return nil
	}
	if hasChanged {
		sc.changeFolder()
	}
	v, err := visits.LoadSince(context.WithoutCancel(ctx), sc.db, store.DateOf(sc.now)-visits.RecentDays, sc.known(), home.Seen)
	switch {
	case err != nil:
		return err
	case len(v.Days) == 0 || sc.now.Sub(v.LastLine()) > staleAfter:
		sc.logsFail("The access log has stopped growing", "It has no line for this site from the last "+words.Duration(staleAfter)+
			". See that the server still writes it, and that logs: names the file that rotation leaves.", incident.Certain)
	default:
		sc.LogFaults = slices.Concat(sc.refusalFaults(v), sc.absenceFaults(v))
	}
	return nil
}

// logsFail keeps the other faults of the logs open, as it is not known whether they last.
func (sc *siteCheck) logsFail(title, why string, evidence incident.Evidence) {
	f := failureOf(notify.LogFailing, finding.Warning, title, "The access log is being read again", sc.site.Conceal(why))
	f.Evidence, f.Item.Note = evidence, "Until that is fixed, a search engine that stays away or is refused goes unseen."
	sc.LogFaults = append(sc.keptLogFaults(check.CrawlerAbsent, check.CrawlerRefused), f)
}

func (sc *siteCheck) keptLogFaults(kinds ...notify.Kind) []incident.Fault {
	kept, _ := lists.Partition(sc.LogFaults, func(f incident.Fault) bool { return slices.Contains(kinds, f.Kind) })
	return lists.Map(kept, keptOpen)
}

func (sc *siteCheck) refusalFaults(v *visits.Visits) (faults []incident.Fault) {
	watches := map[string]visits.Watch{}
	for _, crawler := range v.Crawlers {
		if !crawler.IsEngine() {
			continue
		}
		watches[crawler.Token] = v.Follow(crawler, sc.Engines[crawler.Token])
		if r := v.RefusalSeen(crawler, watches[crawler.Token]); r != nil {
			f := failureOf(check.CrawlerRefused, r.Severity(), "The server refuses a search engine", "Search engines are no longer refused", r.Sentence())
			f.Causes, f.Item.Details[0].Examples = []string{crawler.Token}, lists.First(r.URLs, maxExamples)
			faults = append(faults, f)
		}
	}
	sc.Engines = watches
	return faults
}

// absenceFaults keeps an absence that was unusual when it began, though it has lasted so long that it is no longer.
func (sc *siteCheck) absenceFaults(v *visits.Visits) (faults []incident.Fault) {
	earlier := sc.keptLogFaults(check.CrawlerAbsent)
	if !v.ShowsAbsence() {
		return earlier
	}
	for _, a := range v.Absences() {
		if a.IsUnusual || slices.ContainsFunc(earlier, func(f incident.Fault) bool { return f.Causes[0] == a.Token }) {
			f := failureOf(check.CrawlerAbsent, a.Severity(), "A search engine has stopped coming", "Search engines are coming again", a.Sentence())
			f.Causes = []string{a.Token}
			faults = append(faults, f)
		}
	}
	return faults
}
