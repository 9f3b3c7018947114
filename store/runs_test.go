package store

import (
	"errors"
	"path/filepath"
	"testing"
	"time"
)

func TestLatestRun(t *testing.T) {
	db := openCopy(t, "new.db")
	for _, r := range []struct {
		Run
		summary string
	}{
		{Run{Kind: Live, Ending: Finished}, `{}`},
		{Run{Kind: Live, Ending: Finished, Settings: Settings{RobotsSHA256: "ab"}}, `{}`},
		{Run{Kind: Live, Ending: Finished}, `{"blind": "The site is behind a login."}`},
		{Run{Kind: Staging, Ending: Interrupted}, ""},
		{Run{Kind: Folder}, ""},
	} {
		run, err := db.StartRun(t.Context(), r.Run)
		must(t, err)
		_, err = db.EndRun(t.Context(), run, r.Ending, time.Now())
		must(t, errors.Join(err, db.SetSummary(t.Context(), run.ID, []byte(r.summary))))
	}
	for filter, want := range map[Filter]RunID{
		{}: 5, {Ended: true}: 4, {Kind: Live}: 3, {SawSite: true}: 2, {SawSite: true, NoDraft: true}: 1, {ID: 2}: 2, {Before: 2}: 1,
		{ID: 6}: 0, {Before: 1}: 0, {ID: 5, Kind: Live}: 0,
	} {
		run, err := db.LatestRun(t.Context(), filter)
		if run.ID != want || errors.Is(err, ErrNoRun) != (want == 0) {
			t.Errorf("%+v gives run %d (%v), want %d", filter, run.ID, err, want)
		}
	}
}

func TestAReadOnlyStoreRefusesToWrite(t *testing.T) {
	_, _, path := newRun(t)
	db, err := OpenReadOnly(t.Context(), path)
	must(t, err)
	defer db.Close()
	if err := db.DeleteRun(t.Context(), 1); err == nil {
		t.Error("a run was deleted")
	}
}

func TestALiveRunCanBePreferredToLaterOnes(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), FileName))
	must(t, err)
	defer s.Close()
	for _, run := range []Run{{Kind: Live}, {Kind: Live, Settings: Settings{RobotsSHA256: "draft"}}, {Kind: Staging}} {
		_, err := s.StartRun(t.Context(), run)
		must(t, err)
	}
	for filter, want := range map[Filter]RunID{{}: 3, {PreferLive: true}: 1, {PreferLive: true, ID: 3}: 3} {
		if run, err := s.LatestRun(t.Context(), filter); err != nil || run.ID != want {
			t.Errorf("%+v: got run %d (%v), want %d", filter, run.ID, err, want)
		}
	}
}
