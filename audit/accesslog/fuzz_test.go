package accesslog

import (
	"strings"
	"testing"
	"time"

	"robotaudit/matcher"
)

func checkEntry(t *testing.T, e *Entry) {
	classify(e)
	_, _, _, _ = e.Method(), e.Checksum(), e.ID(), e.Forwarded()
	if target := e.Target(); target != "" && (target[0] != '/' || matcher.Encode(target) != target) {
		t.Errorf("the target is %q", target)
	}
	if e.Time.Location() != time.UTC || e.Status < 0 || e.Status > 999 || e.Client().Is4In6() {
		t.Errorf("got %s", request(e))
	}
}

func fuzzParser(f *testing.F, parse func(*parser, string, *Entry) bool, formats ...string) {
	var header string
	for _, format := range formats {
		for line := range strings.Lines(sample(f, "formats/"+format+".log")) {
			if strings.HasPrefix(line, "#") {
				header = line
			} else {
				f.Add(header, strings.TrimSpace(line))
			}
		}
	}
	f.Fuzz(func(t *testing.T, header, line string) {
		p := newParser(Fields{})
		p.readComment(header)
		if entry := new(Entry); parse(p, line, entry) {
			checkEntry(t, entry)
		}
	})
}

func FuzzCombined(f *testing.F) {
	fuzzParser(f, (*parser).parseCombined, "apache-vhost", "apache-forwarded-first", "apache-ovh", "nginx-host", "traefik-text")
}

func FuzzALB(f *testing.F) { fuzzParser(f, (*parser).parseALB, "alb") }

func FuzzColumns(f *testing.F) { fuzzParser(f, (*parser).parseColumns, "iis", "cloudfront") }

func FuzzJSON(f *testing.F) {
	fuzzParser(f, (*parser).parseJSON, "nginx-json", "caddy", "cloudflare", "google-cloud", "akamai", "cloudfront-json")
}

func FuzzRead(f *testing.F) {
	for _, log := range samples(f) {
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		entries := 0
		summary, err := read(log, Fields{}, func(e *Entry) { entries++; checkEntry(t, e) })
		if entries != summary.Lines-summary.Unreadable-summary.Internal {
			t.Errorf("%d entries came with %+v, %v", entries, summary, err)
		}
	})
}
