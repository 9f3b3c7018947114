package accesslog

import (
	"encoding/hex"
	"net/netip"
	"strings"
)

// parseCombined reads
//
//	HEAD [time] "request" status bytes "referrer" "agent" TAIL
//
// which is also the common format, with nothing after the bytes, and Traefik's.
func (p *parser) parseCombined(line string, e *Entry) bool {
	anchor := strings.Index(line, `] "`)
	open := strings.LastIndexByte(line[:max(anchor, 0)], '[')
	if open < 0 {
		return false
	}
	*e = Entry{format: &p.text.combined}
	v, words := &e.values, words{rest: line[anchor+2:]}
	v[hostField], v[clientField] = readHead(line[:open])
	v[timeField] = line[open+1 : anchor]
	v[targetField], v[statusField], v[bytesField] = words.next(), words.next(), words.next()
	if strings.Contains(words.rest, `"`) {
		for words.rest != "" && words.rest[0] != '"' { // such as the time taken
			words.next()
		}
		v[referrerField] = words.next()
		words.cut = words.cut || !strings.HasPrefix(words.rest, `"`)
		v[agentField], e.tail = words.next(), words.rest
	} else {
		e.format = &p.text.common
	}
	if strings.HasSuffix(e.tail, "ms") && e.tail[0] != '"' {
		e.format = &p.text.traefik
	}
	return !words.cut && v[bytesField] != "" && p.finish(e)
}

// parseALB reads a line of an AWS Application Load Balancer.
func (p *parser) parseALB(line string, e *Entry) bool {
	var columns [14]string
	words := words{rest: line}
	for i := range columns {
		columns[i] = words.next()
	}
	client := columns[3][:max(strings.LastIndexByte(columns[3], ':'), 0)] // even an IPv6 address has a port, and no brackets
	*e = Entry{format: &p.text.alb, values: [fieldCount]string{
		timeField: columns[1], clientField: strings.Trim(client, "[]"), statusField: columns[8],
		bytesField: columns[11], targetField: columns[12], agentField: columns[13],
	}}
	return !words.cut && words.rest != "" && strings.HasPrefix(columns[2], "app/") && p.finish(e)
}

// readHead finds the host and the clients in what stands before the time:
//
//	[prefix] [host[:port]] client[, client] - user
//	[prefix] client host user
//
// It goes from the left, since anyone can send a user name that looks like an address.
func readHead(head string) (host, clients string) {
	previous, start := "", 0
	for end := 0; end < len(head); {
		word, rest, _ := strings.Cut(head[end:], " ")
		end += len(word) + 1
		if strings.HasSuffix(word, ",") {
			continue
		}
		if isAddress(word) {
			if strings.HasPrefix(rest, "- ") {
				return hostIn(previous), head[start : end-1]
			}
			if next, user, _ := strings.Cut(rest, " "); hostIn(next) != "" && strings.Count(user, " ") == 1 {
				return next, head[start : end-1]
			}
		}
		previous, start = word, end
	}
	return "", ""
}

// readTail finds a host and a forwarded-for chain in the two fields after the user agent.
func readTail(tail string) (host, chain string) {
	words := words{rest: tail}
	for range 2 {
		word := words.next()
		if _, last := cutLastWord(strings.ReplaceAll(word, ",", " ")); chain == "" && isAddress(last) {
			chain = word
		} else if host == "" && strings.Trim(word, "0123456789.:") != "" { // an upstream's address is no host
			host = hostIn(strings.Trim(strings.TrimPrefix(word, "host="), `"`))
		}
	}
	return host, chain
}

func isAddress(word string) bool {
	if word == "" || word[0] > '9' && !strings.Contains(word, ":") { // spares most words the cost of an error
		return false
	}
	_, err := netip.ParseAddr(word)
	return err == nil
}

// hostIn returns the word if it is a domain name, or an address with a port.
func hostIn(word string) string {
	name, port, hasPort := strings.Cut(word, ":")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || dot == len(name)-1 || hasPort && (port == "" || strings.Trim(port, "0123456789") != "") ||
		!hasPort && name[dot+1] <= '9' || strings.ContainsAny(name, `/@=[ "`) {
		return ""
	}
	return word
}

func cutLastWord(text string) (before, word string) {
	space := strings.LastIndexByte(text, ' ')
	return text[:max(space, 0)], text[space+1:]
}

// words splits text at spaces, outside quotes.
type words struct {
	rest string
	cut  bool // a quote was not closed where it should be
}

func (w *words) next() (word string) {
	if !strings.HasPrefix(w.rest, `"`) {
		word, w.rest, _ = strings.Cut(w.rest, " ")
		return word
	}
	for end := 1; ; end++ {
		quote := strings.IndexByte(w.rest[end:], '"')
		if quote < 0 {
			w.rest, w.cut = "", true
			return ""
		}
		end += quote
		word = w.rest[1:end]
		if escapes := len(word) - len(strings.TrimRight(word, `\`)); escapes%2 == 0 {
			w.rest = w.rest[end+1:]
			w.cut = w.cut || w.rest != "" && w.rest[0] != ' '
			w.rest = strings.TrimLeft(w.rest, " ")
			return word
		}
	}
}

// unescape undoes the backslash escapes of Apache and nginx.
func unescape(value string) string {
	if strings.IndexByte(value, '\\') < 0 {
		return value
	}
	var plain []byte
	for i := 0; i < len(value); i++ {
		c := value[i]
		if c == '\\' && i+1 < len(value) {
			if letter := strings.IndexByte(`"\bnrtv`, value[i+1]); letter >= 0 {
				c, i = "\"\\\b\n\r\t\v"[letter], i+1
			} else if code, err := hex.DecodeString(value[i+2 : min(i+4, len(value))]); value[i+1] == 'x' && err == nil && len(code) == 1 {
				c, i = code[0], i+3
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}
