package verify

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const (
	lookupTimeout = 3 * time.Second
	// After this many failures in a row the resolver is taken to be out of reach, and is left alone.
	maxLookupFailures = 2 * parallel
)

// A hostname is what reverse and then forward DNS say of an address.
type hostname uint8

const (
	noAnswer      hostname = iota // which includes having no name: resolvers with no network say that of every address
	operatorsName                 // its name is the operator's, and leads back to it
	othersName                    // its name is another's, or leads elsewhere
)

func (v *Verifier) lookUp(ctx context.Context, address netip.Addr, suffixes []string) hostname {
	if v.lookupFailures.Load() >= maxLookupFailures {
		return noAnswer
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	answer, err := confirmName(ctx, v.options.Resolver, address, suffixes)
	if failure, isDNS := errors.AsType[*net.DNSError](err); err == nil || isDNS && failure.IsNotFound {
		v.lookupFailures.Store(0)
	} else {
		v.lookupFailures.Add(1)
	}
	return answer
}

func confirmName(ctx context.Context, resolver *net.Resolver, address netip.Addr, suffixes []string) (hostname, error) {
	names, err := resolver.LookupAddr(ctx, address.String())
	if err != nil || len(names) == 0 {
		return noAnswer, err
	}
	network := "ip4"
	if address.Is6() {
		network = "ip6"
	}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSuffix(name, "."))
		if !slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
			continue
		}
		addresses, err := resolver.LookupNetIP(ctx, network, name+".")
		if err != nil {
			return noAnswer, err
		}
		if slices.ContainsFunc(addresses, func(a netip.Addr) bool { return a.Unmap() == address }) {
			return operatorsName, nil
		}
	}
	return othersName, nil
}
