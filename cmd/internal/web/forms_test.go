package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
)

func TestFaultsAreShownBesideTheirFields(t *testing.T) {
	s := start(t, Access{})
	for _, c := range []struct{ path, field, typed, want string }{
		{"/", "Disallow", "Disallow: /a", "whole line"},
		{"/generated/download", "Sitemaps", "/sitemap.xml", "not a full address"},
		{"/generated/test", "CrawlDelay", "slow", "number of seconds"},
		{"/test", "url", "cart", "neither a URL nor a path"},
		{"/test", "url", "/cart", "give the full URL"},
		{"/test", "tokens", "Mozilla/5.0", "not a robots.txt token"},
		{"/audits", "site", `"><b>`, "not a valid address"},
		{"/audits", "max-pages", "-1", "Give a whole number"},
		{"/audits", "rate", "NaN", "Give a number"},
		{"/audits", "include", "blog", "Give a pattern as in robots.txt"},
	} {
		page := s.post(c.path, url.Values{c.field: {c.typed}, "do": {"test"}}).says("#"+c.field+"-fault", c.want)
		if field := page.Find("#" + c.field); field.AttrOr("value", field.Text()) != c.typed {
			t.Errorf("%s did not keep %q", c.field, c.typed)
		}
	}
	page := s.post("/audits", url.Values{"password": {"secret"}}).says("#password-fault", "again")
	if strings.Contains(page.body, "secret") {
		t.Error("the password is in the page")
	}
	s.upload("", "/a").says("#urls-fault", "Choose clicks.csv again")
	s.upload(sitetest.Serve(t, shop()).URL, "nothing here").says("#urls-fault", "clicks.csv: ")
}

func TestTheTesterNeverJudgesByTheWrongFile(t *testing.T) {
	s, first := start(t, Access{}), sitetest.Serve(t, shop()).URL
	blocked := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "User-agent: *\nDisallow: /\n"}).URL
	failing := sitetest.Serve(t, sitetest.Pages{"/robots.txt": "HTTP 503\n\n"}).URL
	live := s.post("/test", url.Values{"url": {first}, "do": {"test"}}).Find("[name=live]").AttrOr("value", "")
	try := func(address, box, pressed string) reply {
		return s.post("/test", url.Values{"url": {address}, "robots": {box}, "live": {live}, "do": {pressed}})
	}
	const draft = "User-agent: *\nDisallow: /draft\n"

	try("/cart/", inBox(shopRules), "").says(".case h3", "blocked").lacks("#difference")
	for _, box := range []string{inBox(shopRules), "", " \n"} {
		try(blocked, box, "").lacks(".case").says("#verdicts", "Press Test")
		try(blocked, box, pressedTest).says(".case h3", "blocked")
	}
	try(blocked, draft, pressedTest).says("#verdicts", "has a robots.txt of its own").says("#robots", "/draft")
	try(blocked, draft, pressedCompare).says("#difference", "Newly allowed").says("#robots", "/draft")
	try(blocked, draft, pressedRead).says(".case h3", "blocked").lacks("#difference")
	try(failing, draft, pressedRead).says("#robots", "/draft").says("#difference", "could not be read").lacks(".effect")
}

func TestALongFileIsListedWhereItMatters(t *testing.T) {
	var file strings.Builder
	file.WriteString("User-agent: *\n")
	for i := range 1000 {
		fmt.Fprintf(&file, "Disallow: /%d/\n", i)
	}
	s, form := start(t, Access{}), url.Values{"url": {"/500/"}, "robots": {file.String()}}
	s.post("/test", form).says("#line-502.blocks", "Disallow: /500/").says("#listing", "996 lines").lacks("#line-700")
	form.Set("whole", "on")
	s.post("/test", form).says("#line-700", "/698/")
}

func TestSearchAndWhatIfFollowTheLatestAudit(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, shop()).URL
	path := s.ended(s.post("/audits", url.Values{"site": {site}})).path
	for query, want := range map[string]string{
		"": "/ /blog/oak /blog/caf%C3%A9 /cart/saved", "q=OILING+blog": "/blog/oak", "q=caf%C3%A9": "/blog/caf%C3%A9", "q=nothing": "",
		"verdict=blocked&agent=GPTBot": "/cart/saved", "kind=noindex": "/blog/caf%C3%A9", "kind=asset": "",
		"state=blocked": "/cart/saved", "verdict=allowed&q=oak": "/blog/oak", "q=CAFE%CC%81": "/blog/caf%C3%A9",
		"q=" + url.QueryEscape(site+"/x/../blog/café#menu"): "/blog/caf%C3%A9", "q=/cart/saved%23top": "/cart/saved",
		"skip=3": "/cart/saved", "q=/blog/oak/": "/blog/oak",
		"q=" + url.QueryEscape(strings.Replace(site, "http:", "https:", 1)+"/blog/oak/"): "/blog/oak", "q=/blog/oak%3Futm_source=mail": "",
	} {
		if got := s.get(path + "/urls?" + query).lacks("img").text("#rows a.url"); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}

	list := "url,clicks\n/blog/oak,1200\n"
	for i := range 60 {
		list += fmt.Sprintf("/cart/%d,1\n", i)
	}
	s.ended(s.upload(site, list)).says("#audit", "clicks.csv: ")
	s.upload(site, "url,clicks\nhttp://127.0.0.1:1/,9\n").says("#urls-fault", "has no page of this site, so the earlier list is kept")
	next := s.get(path+"/urls?q=cart").says("#shown", "1 to 50 of 61 URLs").Find("#next").AttrOr("href", "")
	s.get(path+"/urls"+next).says("#shown", "51 to 61 of 61 URLs").lacks("#next")
	s.post(path+"/what-if", url.Values{"robots": {"User-agent: *\nDisallow: /blog/\n"}}).
		says("#impact", "blocks 2 URLs with 1,200 clicks and newly allows 61 URLs with 60 clicks")
}

func TestAnAuditUsesTheFormsLogin(t *testing.T) {
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+":"+password != "me:secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		shop().ServeHTTP(w, r)
	}))
	s := start(t, Access{})
	page := s.ended(s.post("/audits", url.Values{"site": {site.URL}, "user": {"me"}, "password": {"secret"}})).says("#totals", "4 pages")
	again := s.get(page.Find("#totals a").AttrOr("href", "")).says("#password-fault", "again")
	if strings.Contains(again.body, "secret") {
		t.Error("the password was kept")
	}
}

func TestAuditsAreLimitedAndCanBeStopped(t *testing.T) {
	waiting := make(chan bool, 10)
	stalling := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/blog/oak" {
			shop().ServeHTTP(w, r)
			return
		}
		waiting <- true
		<-r.Context().Done()
	})
	var forms []url.Values
	for range maxRunning + 1 {
		forms = append(forms, url.Values{"site": {sitetest.Serve(t, stalling).URL}})
	}
	s := start(t, Access{})
	first := s.post("/audits", forms[0])
	<-waiting
	s.post("/audits", forms[0]).says("#site-fault", "being audited already")
	s.post("/audits", forms[1]).says("#stop", "Stop")
	s.post("/audits", forms[2]).says("#site-fault", "the most at once")

	s.ended(s.post(first.path+"/stop", nil)).says("#audit", "not complete").says("#files", "report.html")
	s.get("/audits").says("#stored", "seen in part")
	s.post("/audits", forms[2]).says("#stop", "Stop")
}

func TestPartOfAFileIsNeverDownloaded(t *testing.T) {
	s, site := start(t, Access{}), sitetest.Serve(t, sitetest.Pages{"/robots.txt": strings.Repeat("# a remark\n", 200_000)})
	page := s.post("/test", url.Values{"url": {site.URL}, "do": {pressedTest}})
	s.post("/test/download", url.Values{"robots": {page.Find("#robots").Text()}, "live": {page.Find("[name=live]").AttrOr("value", "")}}).
		says("#reason", "cannot be downloaded")
}

func TestEveryReplacedDraftComesBackAsItsOwnSites(t *testing.T) {
	s, form := start(t, Access{}), url.Values{}
	press := func(button string) reply {
		form.Set("do", button)
		page := s.post("/test", form)
		form.Set("robots", page.Find("#robots").Text())
		for _, name := range []string{"live", "replaced"} {
			form.Set(name, page.Find("[name="+name+"]").AttrOr("value", ""))
		}
		return page
	}
	var sites []string
	for n := range 3 {
		sites = append(sites, sitetest.Serve(t, shop()).URL)
		form.Set("url", sites[n])
		press("read")
		form.Set("robots", fmt.Sprintf("User-agent: *\nDisallow: /draft-%d\n", n))
	}
	press("restore").says("#robots", "/draft-1").says("#source", "Your own file").says("#restore", "for "+sites[0])
	press("restore").says("#robots", "/draft-0").says("#restore", "for "+sites[2])
	press("restore").says("#robots", "/draft-2")
}
