package weburl

import (
	"errors"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	base := Restore("https://example.com/blog/post?page=1")
	for link, want := range map[string]string{
		"":                                  "https://example.com/blog/post?page=1",
		"#top":                              "https://example.com/blog/post?page=1",
		"?p=2":                              "https://example.com/blog/post?p=2",
		"intro":                             "https://example.com/blog/intro",
		"../../../up":                       "https://example.com/up",
		"/a/./b/../c":                       "https://example.com/a/c",
		"//cdn.example.net":                 "https://cdn.example.net/",
		" /sale/\n\tshoes ":                 "https://example.com/sale/shoes",
		"/a b":                              "https://example.com/a%20b",
		"/50%-off":                          "https://example.com/50%-off",
		"/a%2fb|c":                          "https://example.com/a%2Fb|c",
		"/café?q=é":                         "https://example.com/caf%C3%A9?q=%C3%A9",
		"/list?sort=up&page=2":              "https://example.com/list?sort=up&page=2",
		"/empty?":                           "https://example.com/empty?",
		"/team/":                            "https://example.com/team/",
		`\back\slash`:                       "https://example.com/back/slash",
		"https://BÜCHER.example:443/x#top":  "https://xn--bcher-kva.example/x",
		"HTTP://user:secret@Example.com:80": "http://example.com/",
		"http://[::1]:8080/a;b":             "http://[::1]:8080/a;b",
	} {
		if got, err := base.Resolve(link); err != nil || got.String() != want {
			t.Errorf("Resolve(%q) = %q, %v; want %q", link, got, err, want)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	base := Restore("https://example.com/")
	long := strings.Repeat("a", MaxLength)
	for link, want := range map[string]error{
		"mailto:a@example.com":   ErrNotWeb,
		"javascript:void(0)":     ErrNotWeb,
		"file:///etc/passwd":     ErrNotWeb,
		"data:image/png," + long: ErrNotWeb,
		"http://exa mple.com/":   ErrInvalid,
		"http://":                ErrInvalid,
		"/" + long:               ErrTooLong,
		"/a:b" + long:            ErrTooLong,
	} {
		if _, err := base.Resolve(link); !errors.Is(err, want) {
			t.Errorf("Resolve(%.30q) fails with %v, want %v", link, err, want)
		}
	}
}

func TestParseTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com":                  "https://example.com/",
		" Example.com/a?b=http://c/ ":  "https://example.com/a?b=http://c/",
		"localhost:8080":               "https://localhost:8080/",
		"HTTP://example.com":           "http://example.com/",
		"/only/a/path":                 "",
		"./folder":                     "",
		"ftp://example.com":            "",
		"https:/example.com":           "",
		"two words":                    "",
		"https://example.com:notaport": "",
	} {
		if got, err := ParseTyped(typed); got.String() != want || (err == nil) != (want != "") {
			t.Errorf("ParseTyped(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestParts(t *testing.T) {
	u := Restore("http://www.example.co.uk:8080/a/b?c=/d")
	origin := u.Origin()
	got := []string{string(origin), origin.Host(), origin.Hostname(), origin.Site(), u.Target(), u.Path(), u.Query()}
	want := "http://www.example.co.uk:8080 www.example.co.uk:8080 www.example.co.uk example.co.uk:8080 /a/b?c=/d /a/b c=/d"
	if strings.Join(got, " ") != want {
		t.Errorf("parts are %q, want %q", got, want)
	}
	if !origin.Related("https://shop.example.co.uk") || origin.Related("https://other.co.uk") {
		t.Error("Related does not go by the registered domain")
	}
	if Origin("http://10.0.0.1").Related("http://11.1.0.1") {
		t.Error("two IP addresses count as one domain")
	}
}

func FuzzResolve(f *testing.F) {
	for _, link := range []string{
		"", "#x", "a #x", "?q", "/a?b", "a/b", "./a", "../../a", ".././a", "/a/%2e%2e/b", "/caf%c3%a9", "/é\xff", "//h/p",
		"https://example.com/x", "http://a.b/", "http://1.2/", "http://a.0x1/", "a:b", "/a:b", "..", "../?x", ".//a", "/?'",
		"http://127.0.0.1:8080/a", "http://127.0.0.01/", "https://a.b:443/", "http://a.b:080/", "http://a.b:/", "http://a.b:65536/", "http://u:1@a.b/",
	} {
		f.Add("https://example.com/d/e/f?g=/h", link)
		f.Add("", link)
	}
	f.Fuzz(func(t *testing.T, page, link string) {
		base, _ := Parse(page) // the zero URL is a base too
		if plain, ok := base.resolvePlain(link); ok {
			if full, err := base.resolveFully(link); err != nil || plain != full {
				t.Fatalf("%q at %q: the shortcut gives %q, the parser %q, %v", link, base, plain, full, err)
			}
		}
		u, err := base.Resolve(link)
		if err != nil {
			return
		}
		if again, err := Parse(u.String()); err != nil || again != u {
			t.Fatalf("%q parses again as %q, %v", u, again, err)
		}
		if !strings.HasPrefix(u.Target(), "/") || u.On(u.Origin()) != u {
			t.Fatalf("%q splits into %q and %q", u, u.Origin(), u.Target())
		}
	})
}

func TestTargetLeavesOutOnlyKeys(t *testing.T) {
	for uri, want := range map[string]string{
		"/?bypass=$(STAGING.KEY)":              "/",
		"/a?k=$(PREVIEW_KEY)&share=$(KEY.2)":   "/a",
		"/a?page=2&pin=$(PIN)&sort=up":         "/a?page=2&sort=up",
		"/a?token=abc&key=":                    "/a?token=abc&key=",
		"/a?lang=$(LANG)&token=$(LOGIN.1)":     "/a?lang=$(LANG)&token=$(LOGIN.1)",
		"/$(PREVIEW_KEY)/a?keyword=$(SECTION)": "/$(PREVIEW_KEY)/a?keyword=$(SECTION)",
	} {
		address := Origin("https://example.com").At(uri)
		if moved := address.On(NoOrigin); address.Target() != want || moved.RequestURI() != uri {
			t.Errorf("%s is judged as %s, and requested as %s", uri, address.Target(), moved.RequestURI())
		}
	}
}
