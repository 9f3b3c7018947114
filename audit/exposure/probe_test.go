package exposure_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/exposure"
	"robotaudit/audit/sitetest"
)

// An edge stands in front of a site, answers some User-Agents itself, and notes what others than robotaudit ask for.
type edge struct {
	site    sitetest.Pages
	answers map[string]string // by part of a User-Agent

	mu       sync.Mutex
	borrowed []string
}

func (e *edge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.Contains(r.UserAgent(), "robotaudit") {
		e.mu.Lock()
		e.borrowed = append(e.borrowed, r.UserAgent()+" "+r.RequestURI)
		e.mu.Unlock()
	}
	for name, answer := range e.answers {
		if strings.Contains(r.UserAgent(), name) && r.URL.Path != "/robots.txt" {
			sitetest.Answer(w, r, answer)
			return
		}
	}
	e.site.ServeHTTP(w, r)
}

func (e *edge) asked(parts ...string) (count int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, request := range e.borrowed {
		if strings.Contains(request, parts[0]) && strings.Contains(request, parts[len(parts)-1]) {
			count++
		}
	}
	return count
}

func probing(r *audit.Request, j *audit.JudgeOptions) { r.Crawl.Probe = j.Agents }

func TestProbes(t *testing.T) {
	cdn := &edge{
		site: magazine("User-agent: CCBot\nDisallow: /\nUser-agent: Googlebot\nDisallow: /\nAllow: /press/", nil),
		answers: map[string]string{
			"GPTBot": "HTTP 403\n\n", "PerplexityBot": "HTTP 202\nx-amzn-waf-action: challenge\n\n",
			"Amazonbot": "HTTP 302\nLocation: /pay", "bingbot": "HTTP 500\n\n",
		},
	}
	chosen := withAgents(t, "Googlebot,GPTBot,PerplexityBot,Amazonbot,bingbot,CCBot,Diffbot,Google-Extended")
	got := sitetest.Audit(t, sitetest.Serve(t, cdn).URL, chosen, probing).Exposure.Probes

	want := []exposure.Probe{
		{Agent: "GPTBot", Refused: true, Hint: "refused from this address on 3 of 3 pages"},
		{Agent: "PerplexityBot", Refused: true, Hint: "a bot challenge (AWS WAF)"},
		{Agent: "Amazonbot", Refused: true, Hint: "it answers 302 Found"},
		{Agent: "bingbot", Refused: true, Hint: "it answers 500"},
		{Agent: "Googlebot", Hint: "served on 1 page"},
		{Agent: "CCBot", Hint: "Not tried: robots.txt asks it to stay out"},
		{Agent: "Diffbot", Hint: "Not tried: no User-Agent string is published"},
	}
	if len(got) != len(want) {
		t.Fatalf("got %+v", got)
	}
	for i, probe := range got {
		if probe.Agent != want[i].Agent || probe.Refused != want[i].Refused || !strings.Contains(probe.Hint, want[i].Hint) {
			t.Errorf("got %+v, want %+v", probe, want[i])
		}
	}
	if cdn.asked("") != 13 || cdn.asked("Googlebot", "/press/kit") != 1 || cdn.asked("W.X.Y.Z") > 0 {
		t.Errorf("want three requests under each of four names and Googlebot's one page, got:\n%s", strings.Join(cdn.borrowed, "\n"))
	}
}

func TestProbesAreOffByDefault(t *testing.T) {
	cdn := &edge{site: magazine("", nil)}
	if got := sitetest.Audit(t, sitetest.Serve(t, cdn).URL).Exposure.Probes; got != nil || cdn.asked("") > 0 {
		t.Errorf("got %v after the requests %q", got, cdn.borrowed)
	}
}

func TestProbeIsInconclusiveWhenWeAreRefusedToo(t *testing.T) {
	cdn := &edge{site: magazine("", nil), answers: map[string]string{"": "HTTP 403\n\n"}}
	got := sitetest.Audit(t, sitetest.Serve(t, cdn).URL, withAgents(t, "GPTBot"), probing).Exposure.Probes
	if len(got) != 1 || got[0].Refused || !strings.HasPrefix(got[0].Hint, "Inconclusive") {
		t.Errorf("got %+v", got)
	}
}

func TestAStoppedRunAsksForNothingMore(t *testing.T) {
	pages := magazine("", sitetest.Pages{"/llms.txt": "# Magazine"})
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/about" {
			<-r.Context().Done()
		}
		pages.ServeHTTP(w, r)
	}))
	got := sitetest.Audit(t, server.URL, probing, func(r *audit.Request, _ *audit.JudgeOptions) { r.MaxTime = time.Second }).Exposure
	if text := strings.Join(answers(got), "\n"); got.Probes != nil || !strings.Contains(text, "llms.txt: not checked") {
		t.Errorf("got the probes %v and:\n%s", got.Probes, text)
	}
}
