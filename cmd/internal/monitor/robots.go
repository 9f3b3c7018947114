package monitor

import (
	"bytes"
	"context"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// A file is the robots.txt of one origin.
type file struct {
	Origin   string       `json:"Origin"`
	Own      bool         `json:"Own"`              // not a third party's, which matters only for the site's URLs on it
	Normal   store.Robots `json:"Normal"`           // what the user expects
	Seen     store.Robots `json:"Seen"`             // the last good answer; zero before the first
	Failure  store.Robots `json:"failure,omitzero"` // the last answer, if it was no good
	Failures int          `json:"Failures"`         // checks in a row with no good answer

	replaced *store.Robots // what this check found edited, until the history has that
}

func (f *file) known() bool { return f.Seen.Outcome.Known() }

func (f *file) address() string { return weburl.Origin(f.Origin).RobotsTxt().String() }

// isRefused reports whether the file has only ever been refused, as a bucket does with one that it lacks.
func (f *file) isRefused() bool {
	return robotsfile.Forbidden(f.Seen) && robotsfile.Forbidden(f.Failure)
}

// isUnreadable is true while no page may be asked for.
func (f *file) isUnreadable() bool { return f.Failures > 0 && !f.isRefused() }

func same(a, b store.Robots) bool { return a.Outcome == b.Outcome && bytes.Equal(a.Body, b.Body) }

// readRobots reports whether it saw anything that the site must be judged again for.
func (sc *siteCheck) readRobots(ctx context.Context) (isNew bool, err error) {
	answers, err := sc.fetchRobots(ctx)
	if err != nil {
		return false, err
	}
	sc.BeginCheck(sc.now)
	for i, f := range sc.Files {
		wasFailing := sc.isFailing(f)
		isEdited := sc.takeAnswer(f, answers[i])
		sc.wasEdited, isNew = sc.wasEdited || isEdited, isNew || isEdited || sc.isFailing(f) != wasFailing
	}
	return isNew, sc.confirmVersions(context.WithoutCancel(ctx))
}

// fetchRobots returns an answer for each of sc.Files.
func (sc *siteCheck) fetchRobots(ctx context.Context) ([]store.Robots, error) {
	var origins []weburl.Origin
	if len(sc.Files) > 0 && sc.Files[0].known() {
		for _, f := range sc.Files {
			origins = append(origins, weburl.Origin(f.Origin))
		}
	}
	answers, err := sc.job.FetchRobots(ctx, origins)
	if err != nil {
		return nil, err
	}
	if origins == nil {
		var files []*file
		for _, answer := range answers {
			files = append(files, sc.fileOf(answer.Origin, true))
		}
		if sc.Files != nil && sc.Files[0].Origin != files[0].Origin {
			files[0].Normal = sc.Files[0].Normal
		}
		sc.Files = files
		return answers, nil
	}
	for i, f := range sc.Files {
		if f.Seen.Outcome == store.RobotsFound && answers[i].Outcome == store.RobotsMissing { // a 404 has had no retry
			return sc.job.FetchRobots(ctx, origins)
		}
	}
	return answers, nil
}

// takeAnswer records an answer, and reports whether it says something new.
func (sc *siteCheck) takeAnswer(f *file, answer store.Robots) bool {
	if !answer.Outcome.Known() || robotsfile.Forbidden(answer) { // crawlers may still get a file that is refused to us
		sc.takeFailure(f, answer)
		return false
	}
	before, wasFailing := f.Seen, sc.isFailing(f)
	f.Seen, f.Failure, f.Failures = answer, store.Robots{}, 0
	if !f.Normal.Outcome.Known() || robotsfile.Forbidden(f.Normal) {
		f.Normal = answer
		sc.record(f, "Monitoring began.")
		return false
	}
	if wasFailing {
		sc.record(f, "It can be read again.")
	}
	if !before.Outcome.Known() { // the site has a new address
		before = f.Normal
	}
	if same(before, answer) {
		return false
	}
	effect := compare.Files(sc.known(), matcher.Parse(before.Body), matcher.Parse(answer.Body))
	if before.Outcome == answer.Outcome && effect.Outcome == compare.Equivalent && effect.Notes == nil {
		sc.record(f)
		return false
	}
	f.replaced = &before
	return true
}

func (sc *siteCheck) takeFailure(f *file, answer store.Robots) {
	wasFailing := sc.isFailing(f)
	answer.Body, answer.Detail = nil, sc.site.Conceal(answer.Detail)
	f.Failure, f.Failures = answer, f.Failures+1
	if robotsfile.Forbidden(answer) && !f.known() { // it allows everything, so the pages can still be watched
		f.Normal, f.Seen = answer, answer
	}
	if sc.isFailing(f) && !wasFailing {
		sc.record(f, words.Sentence("it could not be read: "+answer.Detail))
	}
	topic := incident.Topic{Kind: notify.RobotsFailing, Origin: sc.topicOrigin(f)}
	if isExcused := sc.IsAccepted(topic) && (f != sc.Files[0] || f.isRefused()); f.Own && !isExcused {
		sc.complain("could not read "+f.address()+": "+answer.Detail, sc.isFailing(f) || sc.IsOpen(topic))
	}
}

// isFailing is true from the second failure in a row, or at once if the site has never given its file.
func (sc *siteCheck) isFailing(f *file) bool {
	return f.Own && (f.Failures > 1 || f.Failures == 1 && f == sc.Files[0] && (!f.known() || f.isRefused()))
}

func (sc *siteCheck) robotsFailures() (faults []incident.Fault) {
	for _, f := range sc.Files {
		if !f.Own || f.Failures == 0 {
			continue
		}
		fault := failureOf(notify.RobotsFailing, finding.Critical, "robots.txt cannot be read", "robots.txt can be read again", f.address()+": "+robotsfile.Meaning(f.Failure))
		fault.Origin, fault.Item.Details[0].Robots = sc.topicOrigin(f), f.address()
		if f.isRefused() {
			fault.Item.Severity = finding.Warning
		}
		if !sc.isFailing(f) {
			fault = keptOpen(fault)
		}
		faults = append(faults, fault)
	}
	return faults
}

// topicOrigin is empty for the home, so that its incidents stay with the site when its address changes.
func (sc *siteCheck) topicOrigin(f *file) string {
	if f == sc.Files[0] {
		return ""
	}
	return f.Origin
}

// record adds the file's present version to the site's history.
func (sc *siteCheck) record(f *file, effect ...string) {
	if f.Own {
		sc.changeFolder()
		sc.update.Versions = append(sc.update.Versions, store.Version{Seen: store.Time{Time: sc.now}, Origin: f.Origin, Effect: effect, Body: f.Seen.Body})
	}
}

// seen returns the last good answer for each file.
func (sc *siteCheck) seen() (answers []store.Robots) {
	for _, f := range sc.Files {
		if f.known() {
			answers = append(answers, f.Seen)
		}
	}
	return answers
}

// currentFiles is [siteCheck.seen], but for the files whose failure lasts.
func (sc *siteCheck) currentFiles() (answers []store.Robots, isFailing bool) {
	for _, f := range sc.Files {
		if sc.isFailing(f) {
			answers, isFailing = append(answers, f.Failure), true
		} else if f.known() {
			answers = append(answers, f.Seen)
		}
	}
	return answers, isFailing
}
