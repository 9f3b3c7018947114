package audit

import (
	"testing"
	"time"

	"robotaudit/store"
)

func TestWhichRunsAreResumed(t *testing.T) {
	const gaps, whole = `{"complete": false}`, `{"complete": true}`
	now := time.Now()
	for name, c := range map[string]struct {
		ending       store.Ending
		summary      string
		began, ended time.Duration
		want         bool
	}{
		"killed last week":             {store.Unfinished, "", 170 * time.Hour, 0, true},
		"out of time yesterday":        {store.OutOfTime, gaps, 24 * time.Hour, 23 * time.Hour, true},
		"killed before its reports":    {store.Finished, "", 24 * time.Hour, 23 * time.Hour, true},
		"at a limit this morning":      {store.Finished, gaps, 4 * time.Hour, 3 * time.Hour, true},
		"at a limit after a long haul": {store.Finished, gaps, 30 * time.Hour, time.Minute, true},
		"at a limit yesterday":         {store.Finished, gaps, 24 * time.Hour, 23 * time.Hour, false},
		"complete":                     {store.Finished, whole, time.Minute, 0, false},
	} {
		run := store.Run{Ending: c.ending, Summary: c.summary, Started: store.Time{Time: now.Add(-c.began)}, Ended: store.Time{Time: now.Add(-c.ended)}}
		if got := Resumable(run, now); got != c.want {
			t.Errorf("a run %s: resumable is %v", name, got)
		}
	}
}
