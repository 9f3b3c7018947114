package matcher

import (
	"slices"
	"strings"
	"testing"
)

// RFC 9309, section 2.2.
func TestRFC9309Syntax(t *testing.T) {
	checkExamples(t, []example{
		{"LF, CR and CRLF", "User-agent: *\rDisallow: /a\r\nDisallow: /b\n\rDisallow: /c", "/a @2 /b @3 /c @5", ""},
		{"keys in any case", "USER-AGENT: *\ndisALLOW: /\nallow: /a", "/b", "/a"},
		{"white space", " \tUser-agent\t : *  \n  Disallow :\t/a \t\nDisallow:/b", "/a /b", ""},
		{"comments", "# Disallow: /a\nUser-agent: * # all\n#Disallow: /b\nDisallow: /c#d", "/c @4", "/a /b"},
		{"lines of no use cost nothing", "Disallow: /early\n# men\xFC\nUser-agent: *\nContent-Signal: search=yes\n<br>\nDisallow: /late # old\n", "/late @6", "/early @0"},
	})
}

func TestRFC9309EmptyDisallowDoesNotTakeTheNextLine(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", " \n"} {
		file := Parse([]byte(forAll + "Disallow:" + end + "Sitemap: https://example.com/s.xml" + end))
		if !file.Select(exampleBot).Compile().Decide("/").Allowed() || !slices.Equal(file.Sitemaps(), []string{"https://example.com/s.xml"}) {
			t.Errorf("with %q, the lines are %+v", end, file.Lines)
		}
	}
}

func TestGoogleSyntax(t *testing.T) {
	const cart = forAll + "Disallow: /cart\n"
	checkExamples(t, []example{
		{"byte order mark", "\xEF\xBB\xBF" + cart, "/cart @2", ""},
		{"two bytes of one", "\xEF\xBB" + cart, "/cart @2", ""},
		{"one byte of one", "\xEF" + cart, "/cart @2", ""},
		{"a broken one", "\xEF\xBF" + cart, "", "/cart"},
		{"one further down", "\n\xEF\xBB\xBF" + cart, "", "/cart"},
		{"UTF-16", "\xFF\xFE" + strings.Join(strings.Split(cart, ""), "\x00"), "", "/cart"},
		{"NUL ends a line's content", forAll + "Disallow: /a\x00b\nDisallow: /c", "/a /c", ""},
		{"only ASCII space is trimmed", forAll + "\v\fDisallow: /a\f\nDisallow:\u00A0/b", "/a", "/b"},
		{"the first colon separates", forAll + "Disallow: /a:b", "/a:b", "/a"},
		{"two words need no colon", "User-agent *\nDisallow\t/a\nDisallow /b /c\nDisallow/d", "/a", "/b /c /d"},
		{"keys go by their start", "User-agents: *\nDisallowed: /a\nAllowance: /a/b", "/a", "/a/b"},
		{"misspelt Disallow", forAll + "Dissallow: /a\nDissalow: /b\nDisalow: /c\nDiasllow: /d\nDisallaw: /e\nDisallo: /f", "/a /b /c /d /e", "/f"},
		{"misspelt User-agent", "Useragent: *\nDisallow: /a\nUser agent: *\nDisallow: /b\nUser_agent: other\nDisallow: /c", "/a /b /c", ""},
		{"Allow is not forgiven", forAll + "Disallow: /\nAlow: /a\nAllaw: /b", "/a /b", ""},
	})
}

func TestGoogleCutsALongLineAndUsesIt(t *testing.T) {
	kept := "/" + strings.Repeat("a", 16_663-len("Disallow: /"))
	checkExamples(t, []example{{"cut", forAll + "Disallow: " + kept + "lost\nDisallow: /b", kept + " @2 /b @3", kept[:len(kept)-1]}})
}

func TestSitemapsBelongToNoGroup(t *testing.T) {
	got := Parse([]byte("Sitemap: https://a.example/1.xml\nUser-agent: other\nsite-map: /2.xml # new\nSitemap:\n")).Sitemaps()
	if want := []string{"https://a.example/1.xml", "/2.xml"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesRecordWhatWasForgiven(t *testing.T) {
	for text, want := range map[string]Line{
		" # note":          {},
		"three odd words":  {Field: Malformed},
		": /a":             {Field: Malformed},
		"ALLOW : /a # b":   {Field: Allow, Key: "ALLOW", Value: "/a"},
		"Disalow: /a":      {Field: Disallow, Key: "Disalow", Value: "/a", Misspelt: true},
		"Disallow /a":      {Field: Disallow, Key: "Disallow", Value: "/a", NoColon: true},
		"Allow: /a\x00b":   {Field: Allow, Key: "Allow", Value: "/a", Cut: true},
		"Allow: /a #\x00b": {Field: Allow, Key: "Allow", Value: "/a"},
		"Crawl-delay: 5":   {Field: Other, Key: "Crawl-delay", Value: "5"},
	} {
		want.Number, want.Text = 1, text
		// With no group above them, even the rules are ignored.
		if got := Parse([]byte(text)).Lines[0]; got != want || got.Ignored() != (want.Field != Blank) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// RFC 9309, section 2.5.
func TestRFC9309SizeLimit(t *testing.T) {
	for _, c := range []struct {
		inside, past, blocked, allowed string
		cut                            bool
	}{
		{"Disallow: /abc", "", "/abc", "/ab", false},
		{"Disallow: /abc", "\nDisallow: /x", "/abc", "/x", false},
		{"Disallow: /abc\n", "Disallow: /x", "/abc", "/x", false},
		{"Disallow: /a", "bc\nAllow: /about", "/about", "/x", true},
	} {
		padding := "#" + strings.Repeat("-", 512_000-len(forAll+"#\n"+c.inside)) + "\n"
		robots := forAll + padding + c.inside + c.past
		checkExamples(t, []example{{"verdicts", robots, c.blocked, c.allowed}})
		if file := Parse([]byte(robots)); file.Overflow != c.past || len(file.Lines) != 3 || file.Lines[2].Cut != c.cut {
			t.Errorf("%+v: the overflow is %q and the last line %+v", c, file.Overflow, file.Lines[len(file.Lines)-1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("\xEF\xBB\xBFUser-agent: *\r\nDisallow: /a*b$\rAllow /d/index.html # c\nCrawl-delay: 1e9", "examplebot", "/a/b")
	f.Add("Disallow: /\nuseragent: MJ12bot/1\n\nUser-agent: b\nDisalow: /caf\xE9%2f\x00\nSitemap: /s", "mj12bot", "/caf%E9%2F")
	f.Add(forAll+strings.Repeat("Disallow: /*?sort=\nAllow: /*.html$\n", fewWildcards), "a b", "/a?sort=b.html")
	f.Fuzz(func(t *testing.T, robots, token, target string) {
		file := Parse([]byte(robots))
		for i, line := range file.Lines {
			if line.Number != i+1 || strings.ContainsAny(line.Text, "\r\n") || strings.ContainsAny(line.Value, "#\x00") {
				t.Fatalf("line %d is %+v", i+1, line)
			}
		}
		crawler := Crawler{Token: token}
		if delay := file.CrawlDelay(crawler); delay < 0 {
			t.Fatalf("the delay is %v", delay)
		}
		selection := file.Select(crawler)
		if got, want := selection.Compile().match(target).Line(), scan(selection, target); got != want {
			t.Fatalf("line %d decides, but a plain scan gives line %d", got, want)
		}
	})
}
