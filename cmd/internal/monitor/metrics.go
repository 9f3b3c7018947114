package monitor

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
)

// WriteMetrics writes a run's outcomes as a textfile for Prometheus's node_exporter.
func (m Monitor) WriteMetrics(path string, outcomes []Outcome) error {
	registry := prometheus.NewRegistry()
	ran := prometheus.NewGauge(prometheus.GaugeOpts{Name: "robotaudit_last_run_timestamp_seconds", Help: "When the monitor last ran."})
	ran.Set(float64(m.Now().Unix()))
	registry.MustRegister(ran)

	// A value that is not known is left out, as 0 would pass for good news.
	perSite := func(name, help string, value func(Outcome) (n int64, known bool)) {
		gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "robotaudit_" + name, Help: help}, []string{"site"})
		registry.MustRegister(gauge)
		for _, outcome := range outcomes {
			if n, known := value(outcome); known {
				gauge.WithLabelValues(outcome.Name).Set(float64(n))
			}
		}
	}
	perSite("check_success", "1 if all was checked and sent.", func(o Outcome) (int64, bool) {
		if o.Err != nil || len(o.Problems) > 0 {
			return 0, true
		}
		return 1, true
	})
	perSite("open_incidents", "Incidents that last.", func(o Outcome) (int64, bool) { return int64(len(o.Open)), o.stateLoaded })
	perSite("undelivered_messages", "Messages that wait for a channel.", func(o Outcome) (int64, bool) { return int64(o.Undelivered), o.stateLoaded })
	perSite("last_crawl_timestamp_seconds", "When the last good crawl began.", func(o Outcome) (int64, bool) { return o.Crawled.Unix(), !o.Crawled.IsZero() })
	perSite("pages", "Pages found.", func(o Outcome) (int64, bool) { return int64(o.Counts.Pages), o.counted() })
	perSite("pages_blocked", "Pages blocked for Googlebot.", func(o Outcome) (int64, bool) { return int64(o.Counts.Blocked), o.counted() })
	perSite("pages_exposed", "Pages allowed for a crawler for AI training.", func(o Outcome) (int64, bool) { return int64(o.Counts.Exposed), o.counted() })

	if err := prometheus.WriteToTextfile(path, registry); err != nil {
		return fmt.Errorf("cannot write metrics_file: %w", err)
	}
	return nil
}

func (o Outcome) counted() bool { return !o.Counts.Date.IsZero() }
