package verify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gaissmai/bart"
	"github.com/google/renameio/v2/maybe"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

const (
	downloadEvery   = 24 * time.Hour
	downloadTimeout = 10 * time.Second
	maxRedirects    = 5
)

// ranges are one list of an operator's addresses.
type ranges struct {
	bart.Lite
	asOf time.Time // when it was complete; zero if it is not known to have been
}

// prefixField also finds Amazon's lists, which are inside web pages.
var prefixField = regexp.MustCompile(`"(?:ipv4Prefix|ipv6Prefix|ip_prefix|ipv6_prefix)"\s*:\s*"([^"]*)"`)

func parseRanges(text []byte, asOf time.Time) (*ranges, error) {
	list := &ranges{asOf: asOf}
	for _, field := range prefixField.FindAllStringSubmatch(html.UnescapeString(string(text)), -1) {
		prefix, err := ParseNetwork(field[1])
		if err != nil {
			return &ranges{}, err
		}
		list.Insert(prefix)
	}
	if list.Size() == 0 {
		return &ranges{}, errNoAddresses
	}
	return list, nil
}

var errNoAddresses = errors.New("it lists no addresses")

// ParseNetwork reads a network in CIDR notation, or one address.
func ParseNetwork(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), nil
	}
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return network, fmt.Errorf("%.60q is no network: write it like 192.0.2.0/24", text)
	}
	return network, nil
}

// readFolder reads each TOKEN.json, by its token in lower case.
func readFolder(dir string) (map[string]*ranges, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("the folder of address ranges cannot be read: %w", err)
	}
	lists := map[string]*ranges{}
	for _, entry := range entries {
		if token, isList := strings.CutSuffix(strings.ToLower(entry.Name()), ".json"); isList {
			path := filepath.Join(dir, entry.Name())
			if lists[token], err = readFile(path); err != nil && !errors.Is(err, errNoAddresses) {
				return nil, fmt.Errorf("%s is not usable: %w; save the operator's file again", path, err)
			}
		}
	}
	return lists, nil
}

func readFile(path string) (*ranges, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		CreationTime string `json:"creationTime"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	// Operators write the time in several ways. With no date, the list verifies and never accuses.
	created, _ := time.Parse(time.DateOnly, fmt.Sprintf("%.10s", file.CreationTime))
	return parseRanges(text, created)
}

// current returns an operator's list, from the cache if it has today's. The list is usable even beside an error.
func (v *Verifier) current(ctx context.Context, address string) (*ranges, error) {
	path := filepath.Join(v.options.Cache, fmt.Sprintf("%.8x", sha256.Sum256([]byte(address))))
	cached := v.cached(path)
	if time.Since(cached.asOf) < downloadEvery {
		return cached, nil
	}
	text, err := v.download(ctx, address)
	list := cached
	if err == nil {
		list, err = parseRanges(text, time.Now())
	}
	if err != nil {
		cached.asOf = time.Time{} // the operator may have added addresses since
		return cached, fmt.Errorf("could not download %s (%s), so hits that depend on it are unverifiable", address, fetch.Describe(err))
	}
	if v.options.Cache == "" {
		return list, nil
	}
	if err := errors.Join(os.MkdirAll(v.options.Cache, 0o777), maybe.WriteFile(path, text, 0o666)); err != nil {
		return list, fmt.Errorf("could not keep a copy of %s, so it will be downloaded again: %w", address, err)
	}
	return list, nil
}

// cached returns an empty list of no date if there is no usable copy.
func (v *Verifier) cached(path string) *ranges {
	info, statErr := os.Stat(path)
	text, err := os.ReadFile(path)
	if v.options.Cache == "" || statErr != nil || err != nil {
		return &ranges{}
	}
	list, _ := parseRanges(text, info.ModTime()) // a damaged copy is replaced
	return list
}

func (v *Verifier) download(ctx context.Context, address string) ([]byte, error) {
	url, err := weburl.Parse(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	client := fetch.New(ctx, fetch.Options{Site: url.Origin(), NoRetry: true})
	defer client.Close()
	response, _, err := client.Follow(ctx, url, fetch.Text(), maxRedirects)
	switch {
	case err != nil:
		return nil, err
	case !response.OK() || response.Cut != nil:
		return nil, errors.New(response.Describe())
	}
	return response.Body, nil
}
