package matcher

import "strings"

// A Rule is an Allow or Disallow line inside a group.
type Rule struct {
	Line    int
	Allow   bool
	Value   string // as written
	Pattern string // Value in the form that is matched; see [Escape]
	Group   *Group
}

func newRule(line Line) *Rule {
	return &Rule{
		Line:    line.Number,
		Allow:   line.Field == Allow,
		Value:   line.Value,
		Pattern: Escape(line.Value),
		Group:   line.Group,
	}
}

// String returns the rule in standard spelling, such as "Disallow: /cart".
func (r *Rule) String() string {
	field := Disallow
	if r.Allow {
		field = Allow
	}
	return strings.TrimSpace(field.String() + ": " + r.Value)
}

// Blocks reports whether the rule blocks the URLs that it decides.
// An empty Disallow matches every URL and blocks none.
func (r *Rule) Blocks() bool { return !r.Allow && r.Pattern != "" }

// Patterns returns what the rule matches with: its own pattern and, for
// "Allow: /d/index.html", also "/d/$", as Google lets that allow the folder.
func (r *Rule) Patterns() []string {
	slash := strings.LastIndexByte(r.Pattern, '/')
	if r.Allow && slash >= 0 && strings.HasPrefix(r.Pattern[slash:], "/index.htm") {
		return []string{r.Pattern, r.Pattern[:slash+1] + "$"}
	}
	return []string{r.Pattern}
}

// Escape puts text in the form that rules and URLs are compared in: bytes
// outside ASCII become %XX and existing escapes are upper-cased. Nothing is
// decoded, so "%2F" never equals "/".
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '%' || r >= 0x80 }) {
		return text
	}
	const hex = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(text)+8)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c >= 0x80:
			escaped = append(escaped, '%', hex[c>>4], hex[c&0xF])
		case c == '%' && i+2 < len(text) && isHex(text[i+1]) && isHex(text[i+2]):
			escaped = append(escaped, strings.ToUpper(text[i:i+3])...)
			i += 2
		default:
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

func isHex(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }
