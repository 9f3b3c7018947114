package monitor

import (
	"bytes"
	"context"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// A file is the robots.txt of one origin.
type file struct {
	Origin   string       `json:"Origin"`
	Own      bool         `json:"Own"`      // not a third party's, which matters only for the site's URLs on it
	Normal   store.Robots `json:"Normal"`   // what the user expects
	Seen     store.Robots `json:"Seen"`     // the last good answer; zero before the first
	Recent   []version    `json:"Recent"`   // the last few before it, so that a flip back is no news
	Failures int          `json:"Failures"` // checks in a row with no good answer
}

// A version is a file's text, and when it was last served.
type version struct {
	Body []byte `json:"Body"`
	Last moment `json:"Last"`
}

func (f *file) known() bool { return f.Seen.Outcome.Known() }

func (f *file) address() string { return weburl.Origin(f.Origin).RobotsTxt().String() }

func (f *file) gone() bool {
	return f.Normal.Outcome == store.RobotsFound && f.Seen.Outcome == store.RobotsMissing
}

// fails counts a refusal as a failure if the file was last served: crawlers may still get it.
func (f *file) fails(answer store.Robots) bool {
	return !answer.Outcome.Known() || robotsfile.Forbidden(answer) && f.Seen.Outcome == store.RobotsFound
}

func same(a, b store.Robots) bool { return a.Outcome == b.Outcome && bytes.Equal(a.Body, b.Body) }

// readRobots is the step that every check takes.
func (sc *siteCheck) readRobots(ctx context.Context) error {
	answers, err := sc.fetchRobots(ctx)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if !sc.Checked.IsZero() {
		sc.Gap = sc.now.Sub(sc.Checked)
	}
	sc.Checks, sc.Checked = sc.Checks+1, sc.now

	var edits []edit
	for i, f := range sc.Files {
		if before := f.Seen; sc.takeAnswer(f, answers[i]) {
			edits = append(edits, edit{f, before})
		}
	}
	if edits == nil && sc.Expectations == sc.expectations() {
		return nil
	}
	if err := sc.rejudge(ctx); err != nil {
		return err
	}
	sc.reviewEdits(edits)
	if sc.judged != nil {
		sc.review(sc.judged, false)
	}
	return nil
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
		sc.watchOnly(files)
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
	if f.fails(answer) {
		sc.failed(f, answer)
		return false
	}
	sc.clear(topic{notify.RobotsFailing, f.Origin})
	before := f.Seen
	f.Seen, f.Failures = answer, 0
	switch {
	case !before.Outcome.Known():
		f.Normal = answer
		sc.record(f, "Monitoring began.")
		return false
	case same(before, answer):
		return false
	}
	effect := compare.Files(sc.known(), matcher.Parse(before.Body), matcher.Parse(answer.Body))
	if before.Outcome == answer.Outcome && effect.Outcome == compare.Equivalent && effect.Notes == nil {
		sc.record(f)
		return false
	}
	return true
}

// failed alerts at the second failure in a row, or at once if the site has never answered.
func (sc *siteCheck) failed(f *file, answer store.Robots) {
	f.Failures++
	if !f.Own {
		return
	}
	home, about := f == sc.Files[0], topic{notify.RobotsFailing, f.Origin}
	lasting := f.Failures > 1 || home && !f.known()
	if lasting {
		meaning := robotsfile.Meaning(answer)
		if robotsfile.Forbidden(answer) {
			meaning = "It is now refused to robotaudit: " + answer.Detail + ". If crawlers get the same answer, they take it to allow everything."
		}
		sc.raise(about, notify.Item{
			Severity: finding.Critical, Title: "robots.txt cannot be read",
			Details: []notify.Detail{{Summary: f.address() + ": " + sc.site.Conceal(meaning), Robots: f.address()}},
		})
	}
	if i := sc.incident(about); home || i == nil || i.Stage != accepted {
		sc.complain("could not read "+f.address()+": "+answer.Detail, lasting || i != nil && i.Stage == flapping)
	}
}

// record adds the file's present version to the site's history.
func (sc *siteCheck) record(f *file, effect ...string) {
	if f.Own {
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
