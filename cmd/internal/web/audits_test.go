package web

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
)

func auditByCommand(t *testing.T, site settings.Site, stdin string) {
	t.Helper()
	console := job.Silent()
	console.Stdin = strings.NewReader(stdin)
	prepared, err := job.Prepare(t.Context(), site, console)
	must(t, err)
	_, err = prepared.Run(t.Context())
	must(t, err)
}

func TestACommandsAuditsAreKeptAndRepeated(t *testing.T) {
	s, site := start(t, Access{}), settings.New(agents.Builtin())
	site.Address, site.Out = sitetest.Serve(t, shop()).URL, filepath.Join(s.out, "shop")
	site.List.File, site.Scope.Exclude, site.Report.Brand.Name = settings.Stdin, []string{"/private/"}, "Oak Agency"
	for clicks := range 2 {
		auditByCommand(t, site, fmt.Sprintf("url,clicks\n/blog/oak,%d\n/private/a,33\n", 70+clicks))
	}
	s.get("/audits/shop/runs/1/urls").says("[data-unit=clicks]", "70")
	s.get("/audits/shop/runs/2/file/report.html").says("body", "Oak Agency")
	s.get("/audits/shop/runs/3").says("#reason", "no such")
	s.get("/audits?again=shop").says("#exclude", "/private/").says("#list-help", "is used again")

	again := url.Values{"site": {site.Address + "/"}, "again": {"shop"}}
	path := s.ended(s.post("/audits", again)).path
	s.get(path+"/urls").says("[data-unit=clicks]", "71")
	s.get(path+"/urls?q=/private/a").says("[data-unit=clicks]", "33")
	for _, run := range []string{path, path + "/runs/1"} {
		s.get(run+"/file/report.html").says("body", "Oak Agency")
	}
	typed := s.ended(s.post("/audits", url.Values{"site": {site.Address}, "without-list": {"on"}}))
	sitetest.Equal(t, typed.path, path)
	s.get(path + "/urls").lacks("[data-unit=clicks]")
}

func TestAnAuditUnderADraftSaysSoOnEveryPage(t *testing.T) {
	s, site := start(t, Access{}), settings.New(agents.Builtin())
	site.Address, site.Out, site.Robots = sitetest.Serve(t, shop()).URL, filepath.Join(s.out, "shop"), settings.Stdin
	auditByCommand(t, site, "User-agent: *\nDisallow: /blog/\n")
	for _, page := range []string{"", "/urls", "/what-if"} {
		s.get("/audits/shop"+page).says("#not-live", "The verdicts are for a draft")
	}
	s.get("/audits/shop").says("#again", "Audit the live site")
}

func TestAnAuditIsResumedPastItsLimitAndSavesNoSecret(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, shop()).URL
	page := s.ended(s.post("/audits", url.Values{"site": {site}, "max-pages": {"1"}, "user": {"me"}, "password": {"secret"}})).says("#totals", "1 fetched")
	s.get(page.path+"/runs/1").says("#totals", "1 fetched")
	s.ended(s.post(page.path+"/resume", url.Values{"user": {"secret"}})).says("#totals", "3 fetched")
	s.get(page.path+"/runs/1").says("#totals", "3 fetched")
	s.post(page.path+"/resume", nil).says("#reason", "no audit to resume")
	s.post("/audits", url.Values{"site": {site}, "sitemap": {"https://me:secret@a.test/s.xml"}}).says("#sitemap-fault", "Take the login out")
	saved, err := os.ReadFile(filepath.Join(s.out, filepath.Base(page.path), savedFormFile))
	if err != nil || strings.Contains(string(saved), "secret") {
		t.Errorf("saved %s, %v", saved, err)
	}
}

func TestAKeyInTheAddressIsAskedForAgain(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, sitetest.Pages{"/?token=s3cretKey9": sitetest.Links("/a"), "/a": "A page"}).URL
	page := s.ended(s.post("/audits", url.Values{"site": {site + "/?token=s3cretKey9"}})).says("#totals", "2 fetched")
	saved, err := os.ReadFile(filepath.Join(s.out, filepath.Base(page.path), savedFormFile))
	if err != nil || strings.Contains(string(saved), "s3cret") {
		t.Errorf("saved %s, %v", saved, err)
	}
	s.post("/audits", url.Values{"site": {site + "/?token=$(KEY.1)"}}).says("#site-fault", "type the key in its place")
}

func TestErrorsAreInThePagesWords(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, shop()).URL
	mail := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(connection, "220 mail ready\r\n")
			connection.Close()
		}
	})).URL
	slow := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "User-agent: *\nCrawl-delay: 0.01\n"}).URL
	for want, page := range map[string]reply{
		"is not a web server":            s.ended(s.post("/audits", url.Values{"site": {mail}})),
		"“Requests a second” overrides":  s.ended(s.post("/audits", url.Values{"site": {slow}})),
		"damaged or incomplete: export":  s.upload(site, "PK\x03\x04 cut short"),
		"set “Column of clicks” to none": s.upload(site, "url,clicks\n/a,1.5.2k\n/b,1\n/c,2\n"),
	} {
		if found := forProgrammers.FindString(page.says("main", want).text("main")); found != "" {
			t.Errorf("%s has %q in it", page.path, found)
		}
	}
}
