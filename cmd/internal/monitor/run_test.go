package monitor

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/notify"
	"robotaudit/cmd/internal/notify/mailtest"
)

func TestRunsDoNotOverlapOrOutlastTheirDeadline(t *testing.T) {
	w := newWorld(t)
	monitor, site := w.load()
	sites := config.Portfolio{Out: t.TempDir(), Parallel: 1, Entries: []config.Entry{site}}
	run := func(deadline time.Duration) ([]Outcome, error) {
		return monitor.Run(t.Context(), sites, deadline, func(Outcome) {})
	}
	sitetest.Equal(t, monitor.visit(t.Context(), site, (*siteCheck).look).Failure, "")

	overlap, release := make(chan error, 1), make(chan struct{})
	w.change(func() {
		w.onAsk = func(path string) {
			if path == "/about" && len(overlap) == 0 {
				_, err := run(time.Hour)
				overlap <- err
				<-release
			}
		}
	})
	outcomes, err := run(2 * time.Second)
	close(release)
	if err != nil || !outcomes[0].CrawlDue || Answer(outcomes) != 0 {
		t.Fatalf("%+v, %v", outcomes, err)
	}
	outcomes, err = run(time.Hour)
	if err != nil || outcomes[0].CrawlDue || outcomes[0].Counts.Pages != 15 {
		t.Fatalf("%+v, %v", outcomes, err)
	}
	if err := <-overlap; !errors.Is(err, ErrRunning) {
		t.Errorf("the overlapping run: %v", err)
	}
}

func TestDigest(t *testing.T) {
	w := newWorld(t)
	server, inbox := mailtest.Server{}.Serve(t)
	monitor := Monitor{Now: func() time.Time { return w.now }, Channels: []*notify.Channel{{
		Service: notify.Email, URL: server, From: "a@example.com", To: []string{"b@example.com"}, User: mailtest.User, Password: mailtest.Password,
	}}}
	dir := t.TempDir()
	for i := range 9 {
		if i == 3 {
			w.robots(blocking("/search"))
		}
		w.must(monitor.MailDigest(t.Context(), dir, 7*day, []Status{{Name: "new"}, w.after(day - minute).Status}))
	}
	if len(inbox) != 1 {
		t.Fatalf("%d digests in 9 days", len(inbox))
	}
	pending := <-inbox
	t.Log(pending.Text)
	if pending.Subject != "robotaudit digest: 1 of 2 sites needs attention" ||
		!strings.Contains(pending.Text, "shop: 15 pages, 3 blocked for Google, 12 allowed for AI training\n  [notice] 1 URL newly blocked for search, since") {
		t.Errorf("%+v", pending)
	}
}

func TestTheHeartbeatStopsWhenNewsMayReachNobody(t *testing.T) {
	server := sitetest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	address, _ := url.Parse(server.URL)
	for _, outcome := range []Status{{Problems: []Problem{{Text: "the site is down"}}}, {Undelivered: 1}, {Failure: "the disk is full"}} {
		if err := Heartbeat(t.Context(), config.Monitor{Heartbeat: address}, []Status{outcome}); err != nil {
			t.Fatal(err)
		}
	}
	if pings := len(server.Asked()); pings != 1 {
		t.Errorf("%d pings, want 1", pings)
	}
}
