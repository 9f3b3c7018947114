package crawl

import (
	"iter"
	"regexp"
	"strings"

	"robotaudit/audit/weburl"
)

// A token is a folder or a parameter's value that may be a session id.
type token struct {
	before, value, after string // the URL's path and query, in three
	slot                 string // where it stands: "name=", or the folders before it
}

func (t token) pattern() string { return t.before + "*" + t.after }

// A role is what the tokens in one slot have shown themselves to be.
type role uint8

const (
	unsure     role = iota
	session         // one page gave several different pages a new token each
	identifier      // one page listed many tokens side by side, as a catalogue does
)

// sessions tells session ids from product ids, which look alike, by how pages use them.
type sessions map[string]role

// A use is what one page puts in one slot.
type use struct {
	links            int
	patterns, values map[string]bool
}

// learn looks at the tokens that a page gives its new links, and does not have itself.
func (s sessions) learn(from weburl.URL, found []weburl.URL) {
	uses := map[string]*use{}
	for _, to := range found {
		for token := range tokensOf(to) {
			if s[token.slot] == identifier || strings.Contains(from.Target(), token.value) {
				continue
			}
			if uses[token.slot] == nil {
				uses[token.slot] = &use{patterns: map[string]bool{}, values: map[string]bool{}}
			}
			u := uses[token.slot]
			u.links++
			u.patterns[token.pattern()], u.values[token.value] = true, true
		}
	}
	for slot, u := range uses {
		isFolder := !strings.HasSuffix(slot, "=")
		if u.links > 2*len(u.patterns) || isFolder && len(u.values) > 1 {
			s[slot] = identifier
		} else if len(u.patterns) > 1 {
			s[slot] = session
		}
	}
}

// idIn finds a URL's session id.
func (s sessions) idIn(address weburl.URL) (id token, found bool) {
	for id := range tokensOf(address) {
		role := s[id.slot]
		if role == session || role == unsure && namesSession(id.slot) && looksRandom(id.value) {
			return id, true
		}
	}
	return token{}, false
}

func tokensOf(address weburl.URL) iter.Seq[token] {
	return func(yield func(token) bool) {
		target, path := address.Target(), address.Path()
		for start, end := 1, 0; start < len(target); start = end + 1 {
			separators := "&;"
			if start <= len(path) {
				separators = "/?;"
			}
			end = start + strings.IndexAny(target[start:], separators)
			if end < start {
				end = len(target)
			}
			slot, named := target[:start], false
			if equals := strings.IndexByte(target[start:end], '='); equals >= 0 {
				slot = target[start : start+equals+1]
				start, named = start+len(slot), namesSession(slot)
			}
			value := target[start:end]
			if (named || looksRandom(value)) && !yield(token{target[:start], value, target[end:], slot}) {
				return
			}
		}
	}
}

func namesSession(slot string) bool {
	switch name, isParameter := strings.CutSuffix(strings.ToLower(slot), "="); name {
	case "sid", "oscsid", "zenid", "cfid", "cftoken":
		return true
	default:
		return isParameter && strings.Contains(name, "sess")
	}
}

var escape = regexp.MustCompile(`%(25)*..`)

// looksRandom reports whether text has a run of letters and digits that is no word.
func looksRandom(text string) bool {
	const withDigits, withoutDigits = 8, 16
	if strings.Contains(text, "%") {
		text = escape.ReplaceAllString(text, "-")
	}
	isMark := func(r rune) bool { return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	for run := range strings.FieldsFuncSeq(text, isMark) {
		if len(run) >= withoutDigits || len(run) >= withDigits && hasDigit(run) {
			return true
		}
	}
	return false
}
