package main

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"robotaudit/audit/sitetest"
)

// servePages starts the command, and returns it with a way to post a form to it.
func servePages(t *testing.T, out string) (*exec.Cmd, func(path, form string) string) {
	command := exec.CommandContext(t.Context(), "robotaudit", "serve", "--addr", "127.0.0.1:0", "--out", out)
	command.Env = append(os.Environ(), "ROBOTAUDIT_AUTH=me:secret")
	stdout, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("it did not start", err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // it has been killed, or waited for
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return command, func(path, form string) string {
		response, err := http.Post(strings.TrimSpace(address)+path, "application/x-www-form-urlencoded", strings.NewReader(form))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			t.Fatal(err)
		}
		return string(body)
	}
}

func TestPagesAgreeWithCommands(t *testing.T) {
	_, post := servePages(t, t.TempDir())
	printed := func(stdin, arguments string) string {
		command := exec.Command("robotaudit", strings.Fields(arguments)...)
		command.Stdin = strings.NewReader(stdin)
		output, err := command.Output()
		if len(output) == 0 { // a blocked URL is an exit code too
			t.Fatalf("%s: %v", arguments, err)
		}
		return string(output)
	}
	for form, flags := range map[string]string{
		"":                         "",
		"Closed=yes&Allow=/press/": "--closed --allow /press/",
		"Block=ai-training&Block=GPTBot&Block=YouBot&CrawlDelay=1.5": "--block ai-training,YouBot --crawl-delay 1.5",
		"Disallow=cart/%0D%0A/*.pdf$&Sitemaps=https://example.com/s.xml&GroupAgent=bingbot&GroupDisallow=/b/&GroupAllow=/b/c&GroupCrawlDelay=5": "--disallow cart/ --disallow /*.pdf$ " +
			"--sitemap https://example.com/s.xml --disallow-for bingbot=/b/ --allow-for bingbot=/b/c --crawl-delay-for bingbot=5",
	} {
		file := printed("", "generate "+flags)
		if got := post("generated/download", form); got != file {
			t.Errorf("%s: the page gives\n%s\nand the command\n%s", flags, got, file)
		}
		for _, path := range []string{"/", "/cart/", "/b/", "/b/c.pdf", "/press/café", "/robots.txt"} {
			want := regexp.MustCompile(`(?m)^(allowed|blocked)  .*$`).FindAllString(printed(file, "test --robots - --agents all "+path), -1)
			page, err := goquery.NewDocumentFromReader(strings.NewReader(post("test", url.Values{"robots": {file}, "url": {path}, "agents": {"all"}}.Encode())))
			if err != nil {
				t.Fatal(err)
			}
			got := page.Find(".case").Map(func(_ int, c *goquery.Selection) string {
				return c.Find("h3").Text() + "  " + c.Find(".crawlers").Text()
			})
			if len(got) == 0 || strings.Join(got, "\n") != strings.Join(want, "\n") {
				t.Errorf("%s for %s: the page says %q, and the command %q", flags, path, got, want)
			}
		}
	}
}

func TestCtrlCReportsTheAuditsOfThePages(t *testing.T) {
	stalled := make(chan bool, 1)
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the environment's login went to a site from a form")
		}
		if r.URL.Path == "/slow" {
			stalled <- true
			<-r.Context().Done()
		}
		sitetest.Pages{"/": sitetest.Links("/slow")}.ServeHTTP(w, r)
	}))
	out := t.TempDir()
	command, post := servePages(t, out)
	post("test", "do=test&url="+site.URL)
	post("audits", "site="+site.URL)
	<-stalled
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
	summaries, err := filepath.Glob(filepath.Join(out, "*", "summary.json"))
	if err != nil || len(summaries) != 1 || !strings.Contains(string(contentOf(t, summaries[0])), `"complete": false`) {
		t.Errorf("no partial report among %v (%v)", summaries, err)
	}
}
