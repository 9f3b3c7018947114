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
type Proxies struct{ cdn, own bart.Lite }

// NewProxies knows private networks, the large CDNs, and some more public proxies that the user trusts.
func NewProxies(trusted []netip.Prefix) *Proxies {
	p := &Proxies{}
	for line := range strings.Lines(cdnNetworks) {
		networks, _, _ := strings.Cut(line, "#")
		for network := range strings.FieldsSeq(networks) {
			p.cdn.Insert(netip.MustParsePrefix(network))
		}
	}
	p.own.Insert(netip.MustParsePrefix("100.64.0.0/10")) // shared address space, which clusters use as private
	for _, network := range trusted {
		p.own.Insert(network)
	}
	return p
}

// Client returns who made a request, or the zero address if only proxies are known. It reads
// X-Forwarded-For from the right, and only as far as proxies wrote it: a client can write the rest.
func (p *Proxies) Client(peer netip.Addr, forwardedFor func() []netip.Addr) (client netip.Addr, viaCDN bool) {
	if !p.has(peer) {
		return peer, false
	}
	for _, hop := range slices.Backward(append(forwardedFor(), peer)) {
		if !p.has(hop) {
			return hop, viaCDN
		}
		viaCDN = viaCDN || p.cdn.Contains(hop)
	}
	return netip.Addr{}, viaCDN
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
