package accesslog

import (
	"cmp"
	"encoding/hex"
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
	v[targetField], v[statusField] = words.next(), words.next()
	size := words.next()
	for words.rest != "" && words.rest[0] != '"' { // such as the time taken
		words.next()
	}
	if headers, found := cutTraefikTail(words.rest); found {
		e.format = &p.text.traefik
		v[referrerField], v[agentField], _ = strings.Cut(headers, `" "`)
	} else if v[referrerField] = words.next(); strings.HasPrefix(words.rest, `"`) {
		v[agentField] = words.next()
		e.tail = words.rest
	} else {
		e.format = &p.text.common
	}
	return !words.cut && size != "" && p.finish(e)
}

// cutTraefikTail takes `count "router" "backend" 11ms` and the outer quotes off
// the referrer and agent. It goes from the right, as Traefik escapes no quotes.
func cutTraefikTail(text string) (headers string, found bool) {
	if !strings.HasSuffix(text, "ms") {
		return "", false
	}
	var count string
	for range 4 {
		text, count = cutLastWord(text)
	}
	headers, found = strings.CutSuffix(strings.TrimPrefix(text, `"`), `"`)
	return headers, found && isNumber(count)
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
		targetField: columns[12], agentField: columns[13],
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
		if endsInAddress(word) {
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
		switch word := words.next(); {
		case !endsInAddress(word):
			host = cmp.Or(host, hostIn(strings.Trim(strings.TrimPrefix(word, "host="), `"`)))
		case hostIn(word) == "": // with a port, it is the upstream's
			chain = cmp.Or(chain, word)
		}
	}
	return host, chain
}

// endsInAddress reports whether the last item of a list has the look of an IP address.
func endsInAddress(list string) bool {
	dots, colons := 0, 0
	for i := len(list) - 1; i >= 0 && list[i] != ',' && list[i] != ' '; i-- {
		switch c := list[i]; {
		case c == '.':
			dots++
		case c == ':':
			colons++
		case c < '0' || c > '9' && (c|0x20 < 'a' || c|0x20 > 'f'):
			return false
		}
	}
	return dots == 3 || colons == 7 || colons > 1 && strings.Contains(list, "::")
}

// hostIn returns the word if it is a domain name, or an address with a port.
func hostIn(word string) string {
	name, port, hasPort := strings.Cut(word, ":")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || dot == len(name)-1 || strings.ContainsAny(name, `/@=[ "`) {
		return ""
	}
	if hasPort && isNumber(port) || !hasPort && name[dot+1] > '9' {
		return word
	}
	return ""
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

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
	plain := make([]byte, 0, len(value))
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
