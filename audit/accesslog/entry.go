package accesslog

import (
	"net/netip"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"robotaudit/matcher"
)

// An Entry is one request. Its methods work on demand, since most requests are
// no crawler's, and return "" for what the log does not say.
//
// The strings share memory with a large block of the log: clone those you keep.
type Entry struct {
	Time   time.Time // in UTC, to the second
	Status int       // 0 if no answer was sent

	format *format
	values [fieldCount]string // as the log spells them
	record string             // of JSON: where to look for the fields that values lacks
	tail   string             // of the combined format: what follows the user agent
}

func (e *Entry) value(f field) string {
	value := e.values[f]
	if value == "" && e.record != "" {
		value, _ = lookUp(e.record, e.format.names[f])
	}
	if isAbsent(value) {
		return ""
	}
	if decode := e.format.decode[f]; decode != nil {
		return decode(value)
	}
	return value
}

// isAbsent reports whether a value is a log's way to write none.
func isAbsent(value string) bool { return value == "" || value == "-" }

func (e *Entry) isInternal() bool {
	return e.record != "" && e.format.isInternal != nil && e.format.isInternal(e.record)
}

// UserAgent returns the User-Agent header.
func (e *Entry) UserAgent() string { return e.value(agentField) }

// Referrer returns the Referer header.
func (e *Entry) Referrer() string { return e.value(referrerField) }

// ID returns the name that a CDN gave the request. Vercel can log one request several times.
func (e *Entry) ID() string { return e.value(idField) }

// Checksum is the same whenever the line is read again, even if it was cut after its user agent the first time.
// Databases hold sums of it, so it must not change.
func (e *Entry) Checksum() uint64 {
	if e.record != "" {
		return xxhash.Sum64String(e.record)
	}
	const prime = 1099511628211
	sum := uint64(e.Time.Unix())
	for _, f := range [...]field{clientField, targetField, queryField, statusField, agentField} {
		sum = sum*prime + xxhash.Sum64String(e.values[f])
	}
	return sum
}

// Client returns the address that connected, which is not valid if the log has none.
func (e *Entry) Client() netip.Addr {
	clients := e.value(clientField)
	return parseAddress(clients[strings.LastIndexByte(clients, ',')+1:])
}

// Forwarded returns the X-Forwarded-For chain before [Entry.Client], from left
// to right. Anyone can write its left end, and a hop may not be valid.
func (e *Entry) Forwarded() (hops []netip.Addr) {
	chain, clients := e.value(forwardedField), e.value(clientField)
	if last := strings.LastIndexByte(clients, ','); last >= 0 {
		chain = clients[:last]
	} else if e.tail != "" {
		_, chain = readTail(e.tail)
	}
	if chain == "" {
		return nil
	}
	for hop := range strings.SplitSeq(chain, ",") {
		hops = append(hops, parseAddress(hop))
	}
	return hops
}

// parseAddress reads an address with or without a port. It is not valid if the text is neither.
func parseAddress(text string) netip.Addr {
	text = strings.Trim(text, " +") // IIS writes a space as a plus
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Unmap()
	}
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	return netip.Addr{}
}

// Method returns the request's method.
func (e *Entry) Method() string {
	if method, _ := splitRequest(e.value(targetField)); method != "" {
		return method
	}
	return e.value(methodField)
}

// Host returns the host that was asked, in lower case and with no port.
func (e *Entry) Host() string {
	host, _ := e.url()
	if host == "" {
		host = e.value(hostField)
	}
	if host == "" && e.tail != "" {
		host, _ = readTail(e.tail)
	}
	if host == "" || host == "_" { // nginx's name for a server with none
		return ""
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// Target returns the path and query, spelt as robots.txt is matched against
// them. It is "" for a request with no path, such as "OPTIONS *" or noise.
func (e *Entry) Target() string {
	_, target := e.url()
	if !strings.HasPrefix(target, "/") {
		return ""
	}
	if query := e.Query(); query != "" && !strings.Contains(target, "?") {
		target += "?" + query
	}
	return matcher.Encode(target)
}

// Query returns the query as it was sent. It costs much less than [Entry.Target].
func (e *Entry) Query() string {
	_, target := e.url()
	if _, query, found := strings.Cut(target, "?"); found {
		return query
	}
	return strings.TrimPrefix(e.value(queryField), "?")
}

// url splits what was asked for, which has a host only if it is an absolute URL.
func (e *Entry) url() (host, target string) {
	_, target = splitRequest(e.value(targetField))
	if strings.HasPrefix(target, "/") {
		return "", target
	}
	_, rest, absolute := strings.Cut(target, "://")
	if !absolute {
		return "", ""
	}
	end := strings.IndexAny(rest, "/?")
	switch {
	case end < 0:
		return rest, "/"
	case rest[end] == '?':
		return rest[:end], "/" + rest[end:]
	}
	return rest[:end], rest[end:]
}

// splitRequest takes a request line, such as "GET / HTTP/1.1", or a target alone.
func splitRequest(request string) (method, target string) {
	space := strings.IndexByte(request, ' ')
	if space < 0 || strings.IndexByte(request[:space], '/') >= 0 {
		return "", request
	}
	method, target = request[:space], request[space+1:]
	if before, version := cutLastWord(target); before != "" && strings.HasPrefix(version, "HTTP/") {
		target = before
	}
	return method, target
}
