package verify

import (
	_ "embed"
	"net/netip"
	"slices"
	"strings"

	"github.com/gaissmai/bart"
)

//go:embed cdn.txt
var cdnNetworks string

// Proxies are the addresses that pass requests on, and so say nothing of who made them.
type Proxies struct{ cdn, own, google bart.Lite }

// NewProxies knows private networks, the large CDNs, and some more public proxies that the user trusts.
func NewProxies(trusted []netip.Prefix) *Proxies {
	p := &Proxies{}
	for line := range strings.Lines(cdnNetworks) {
		networks, _, _ := strings.Cut(line, "#")
		for network := range strings.FieldsSeq(networks) {
			p.cdn.Insert(netip.MustParsePrefix(network))
		}
	}
	for _, network := range []string{"35.191.0.0/16", "130.211.0.0/22"} { // Google Cloud's load balancers
		p.google.Insert(netip.MustParsePrefix(network))
	}
	p.cdn.Union(&p.google)
	p.own.Insert(netip.MustParsePrefix("100.64.0.0/10")) // shared address space, which clusters use as private
	for _, network := range trusted {
		p.own.Insert(network)
	}
	return p
}

// A Client is the furthest address to which a request can be traced.
type Client struct {
	Address netip.Addr // zero if the log has none
	IsProxy bool       // so who made the request is not known
	ViaCDN  bool
}

// Trace reads X-Forwarded-For from the right, and only as far as proxies wrote it: a client can write the rest.
func (p *Proxies) Trace(peer netip.Addr, forwardedFor func() []netip.Addr) (client Client) {
	if !p.has(peer) {
		return Client{Address: peer}
	}
	hops := append(forwardedFor(), peer)
	if i := slices.IndexFunc(hops, p.google.Contains); i >= 2 { // it writes its own public address after the client's
		hops = slices.Delete(hops, i-1, i)
	}
	for _, hop := range slices.Backward(hops) {
		if client.Address, client.IsProxy = hop, p.has(hop); !client.IsProxy {
			break
		}
		client.ViaCDN = client.ViaCDN || p.cdn.Contains(hop)
	}
	return client
}

func (p *Proxies) has(address netip.Addr) bool {
	return address.IsValid() && (address.IsPrivate() || !address.IsGlobalUnicast() || p.cdn.Contains(address) || p.own.Contains(address))
}

// isMasked reports whether an address looks cut short for privacy, as many hosts do to their logs.
func isMasked(address netip.Addr) bool {
	kept := 24
	if address.Is6() {
		kept = 64
	}
	return netip.PrefixFrom(address, kept).Masked().Addr() == address
}
