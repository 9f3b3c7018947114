package verify_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"robotaudit/audit/sitetest"
	"robotaudit/audit/verify"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check returns the verification of a claim that is written "token address", and was made some days ago.
func check(t *testing.T, options verify.Options, claim string, daysAgo store.Date) store.Verification {
	t.Helper()
	token, address, _ := strings.Cut(claim, " ")
	agent, _ := options.Catalogue.Lookup(token)
	client, _ := netip.ParseAddr(address)
	verifier, err := verify.New(options)
	must(t, err)
	found, err := verifier.Check(t.Context(), []verify.Claim{{Agent: &agent, Client: verify.NewProxies(nil).Trace(client, func() []netip.Addr { return nil }), Day: store.DateOf(time.Now()) - daysAgo}})
	must(t, err)
	return found[0]
}

func listOf(network string) string {
	return fmt.Sprintf(`{"creationTime": %q, "prefixes": [{"ipv4Prefix": %q}, {"ipv6Prefix": "2001:db8:1::/48"}]}`, time.Now().Format("2006-01-02T15:04:05.000000"), network)
}

func TestFolder(t *testing.T) {
	options := verify.Options{Catalogue: agents.Builtin(), Folder: t.TempDir()}
	for token, text := range map[string]string{
		"Googlebot": listOf("192.0.2.0/28"), "FeedFetcher-Google": listOf("192.0.2.16/28"), "gptbot": listOf("192.0.2.32/28"),
		"PerplexityBot": listOf("10.0.0.0/8"), "OAI-SearchBot": listOf("192.0.2.48/28"), "bingbot": `{"prefixes": []}`, "CCBot": `{"prefixes": [{"ipv4Prefix": "192.0.2.64"}]}`,
	} {
		must(t, os.WriteFile(filepath.Join(options.Folder, token+".json"), []byte(text), 0o666))
	}
	for _, c := range []struct {
		claim   string
		daysAgo store.Date
		want    store.Verification
	}{
		{"Googlebot 192.0.2.1", 4000, store.Verified},
		{"Googlebot 2001:db8:1::5", 0, store.Verified},
		{"Googlebot-Image 192.0.2.1", 0, store.Verified},
		{"GPTBot 192.0.2.49", 0, store.Verified}, // the same operator's
		{"CCBot 192.0.2.64", 0, store.Verified},
		{"Googlebot 203.0.113.9", 179, store.Impostor},
		{"Googlebot-Image 203.0.113.9", 0, store.Impostor},
		{"GPTBot 192.0.2.1", 0, store.Impostor},
		{"Googlebot 203.0.113.9", 182, store.Unverifiable},
		{"Googlebot 203.0.113.0", 0, store.Unverifiable}, // masked
		{"Googlebot 192.0.2.17", 0, store.Unverifiable},  // perhaps a customer's program
		{"Googlebot 172.70.0.1", 0, store.Unverifiable},
		{"Googlebot 10.0.0.1", 0, store.Unverifiable},
		{"PerplexityBot 10.0.0.1", 0, store.Verified},
		{"Googlebot none", 0, store.Unverifiable},
		{"ChatGPT-User 203.0.113.9", 0, store.Unverifiable}, // its own list is missing
		{"bingbot 203.0.113.9", 0, store.Unverifiable},      // empty
		{"CCBot 203.0.113.9", 0, store.Unverifiable},        // of no date
		{"Applebot 192.0.2.1", 0, store.Unverifiable},       // it only follows Googlebot's rules
	} {
		if got := check(t, options, c.claim, c.daysAgo); got != c.want {
			t.Errorf("%s, %d days ago: %s, want %s", c.claim, c.daysAgo, got, c.want)
		}
	}

	must(t, os.WriteFile(filepath.Join(options.Folder, "cut.json"), []byte(listOf("192.0.2.0/28")[:90]), 0o666))
	if _, err := verify.New(options); err == nil || !strings.Contains(err.Error(), "cut.json") {
		t.Errorf("a list that is cut short gave %v", err)
	}
}

func catalogueOf(ranges, reverseDNS string) agents.Catalogue {
	agent := agents.Agent{Operator: "Example", Ranges: agents.List(ranges), ReverseDNS: agents.List(reverseDNS)}
	agent.Token = "ExampleBot"
	return agents.Catalogue{agent}
}

func TestDownloads(t *testing.T) {
	var isDown atomic.Bool
	pages := sitetest.Pages{
		"/list": listOf("192.0.2.0/28"), "/empty": `{"prefixes": []}`,
		"/page": `<html><code>{&quot;prefixes&quot;: [{&quot;ip_prefix&quot;: &quot;192.0.2.1&quot;}]}</code>`,
	}
	server := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case isDown.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/list", http.StatusMovedPermanently)
		default:
			pages.ServeHTTP(w, r)
		}
	}))
	said, cache := "", t.TempDir()
	expect := func(path string, want ...store.Verification) {
		t.Helper()
		options := verify.Options{Catalogue: catalogueOf(server.URL+path, ""), Cache: cache, Say: func(message string) { said = message }}
		sitetest.Equal(t, []store.Verification{check(t, options, "ExampleBot 192.0.2.1", 0), check(t, options, "ExampleBot 203.0.113.9", 0)}, want)
	}
	expect("/moved", store.Verified, store.Impostor)
	sitetest.Equal(t, server.Asked(), []string{"/moved", "/list"}) // the second time, from the cache
	expect("/page", store.Verified, store.Impostor)
	sitetest.Equal(t, said, "")
	expect("/empty", store.Unverifiable, store.Unverifiable)
	expect("/missing", store.Unverifiable, store.Unverifiable)
	sitetest.Equal(t, strings.Contains(said, "could not download "+server.URL+"/missing"), true)

	isDown.Store(true)
	copies, err := os.ReadDir(cache)
	must(t, err)
	for _, file := range copies {
		must(t, os.Chtimes(filepath.Join(cache, file.Name()), time.Time{}, time.Now().AddDate(0, 0, -2)))
	}
	expect("/moved", store.Verified, store.Unverifiable)
}

// serveDNS answers from records that are a name or an IPv4 address each, or "fail".
func serveDNS(t *testing.T, records map[string]string) *net.Resolver {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { server.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, from, err := server.ReadFrom(packet)
			var m dnsmessage.Message
			if err != nil || m.Unpack(packet[:n]) != nil {
				return
			}
			m.Response, m.RecursionAvailable, m.Additionals = true, true, nil
			header := dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET}
			switch record := records[header.Name.String()]; {
			case record == "":
				m.RCode = dnsmessage.RCodeNameError
			case record == "fail":
				m.RCode = dnsmessage.RCodeServerFailure
			case m.Questions[0].Type == dnsmessage.TypePTR:
				m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.PTRResource{PTR: dnsmessage.MustNewName(record)}}}
			default:
				m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: netip.MustParseAddr(record).As4()}}}
			}
			if answer, err := m.Pack(); err == nil {
				_, _ = server.WriteTo(answer, from) // the test fails without it
			}
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", server.LocalAddr().String())
	}}
}

func TestDNS(t *testing.T) {
	options := verify.Options{Catalogue: catalogueOf("", ".bot.example"), Resolver: serveDNS(t, map[string]string{
		"1.2.0.192.in-addr.arpa.": "a.BOT.example.", "a.bot.example.": "192.0.2.1",
		"2.2.0.192.in-addr.arpa.": "a.bot.example.",
		"3.2.0.192.in-addr.arpa.": "notbot.example.", "notbot.example.": "192.0.2.3",
		"4.2.0.192.in-addr.arpa.": "fail",
		"5.2.0.192.in-addr.arpa.": "b.bot.example.", "b.bot.example.": "fail",
	})}
	for i, want := range []store.Verification{store.Verified, store.Impostor, store.Impostor, store.Unverifiable, store.Unverifiable, store.Unverifiable} {
		if got := check(t, options, fmt.Sprint("ExampleBot 192.0.2.", i+1), 0); got != want {
			t.Errorf("192.0.2.%d is %s, want %s", i+1, got, want)
		}
	}
	sitetest.Equal(t, check(t, options, "ExampleBot 192.0.2.3", 400), store.Unverifiable)
}

func TestForwardedFor(t *testing.T) {
	proxies := verify.NewProxies([]netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")})
	for chain, want := range map[string]string{
		"192.0.2.1 203.0.113.9":                     "203.0.113.9 false",
		"192.0.2.1 10.0.0.1":                        "192.0.2.1 false",
		"192.0.2.1 203.0.113.9 172.70.0.1 10.0.0.1": "203.0.113.9 true",
		"192.0.2.1 198.51.100.7":                    "192.0.2.1 false",
		"192.0.2.1 unknown 127.0.0.1":               "invalid IP false",
		"172.70.0.1":                                "172.70.0.1 true",
		"192.0.2.1 203.0.113.9 35.191.1.1":          "192.0.2.1 true",
		"192.0.2.1 35.191.1.1":                      "192.0.2.1 true",
		"fd00::1":                                   "fd00::1 false",
	} {
		hops := lists.Map(strings.Fields(chain), func(hop string) netip.Addr {
			address, _ := netip.ParseAddr(hop)
			return address
		})
		client := proxies.Trace(hops[len(hops)-1], func() []netip.Addr { return hops[:len(hops)-1] })
		if got := fmt.Sprint(client.Address, client.ViaCDN); got != want {
			t.Errorf("%s gives %s, want %s", chain, got, want)
		}
	}
}
