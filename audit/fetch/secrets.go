package fetch

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotaudit/audit/weburl"
)

// A Secret is a key in an address or a header, such as the one that lets us past a staging site's gate.
type Secret struct {
	Value       string // as an address spells it
	Placeholder string // what the rest of the program sees
	Site        string // the only one that is sent the value, as [weburl.Origin.Site] names it
	spellings   *regexp.Regexp
	core        string // the longest part that every spelling has, in lower case
}

// NewSecret knows a value however a server escapes it, once or twice, and in any letter case.
func NewSecret(value, placeholder, site string) Secret {
	plain, err := url.PathUnescape(value)
	if err != nil {
		plain = value
	}
	var pattern strings.Builder
	for _, c := range plain {
		switch escapes := strings.ReplaceAll(fmt.Sprintf("% X", []byte(string(c))), " ", "%(?:25)?"); {
		case c == '+' || c == ' ':
			pattern.WriteString(`(?:[+ ]|%(?:25)?2[0B]|&#43;)`)
		case isUnescaped(c):
			pattern.WriteRune(c)
		default:
			pattern.WriteString("(?:" + regexp.QuoteMeta(html.EscapeString(string(c))) + "|" + regexp.QuoteMeta(string(c)) + "|%(?:25)?" + escapes + ")")
		}
	}
	parts := append(strings.FieldsFunc(plain, func(c rune) bool { return !isUnescaped(c) }), "")
	core := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	return Secret{value, placeholder, site, regexp.MustCompile("(?i)" + pattern.String()), strings.ToLower(core)}
}

func isUnescaped(c rune) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

// ShortestSecret leaves out the values that turn up by chance.
const ShortestSecret = 4

var plainWords = regexp.MustCompile(`^\p{Lu}?[\p{Ll}._-]{0,19}$`)

// LooksLikeKey reports whether a text is too odd to turn up in a page by chance.
func LooksLikeKey(text string) bool { return len(text) >= 8 && !plainWords.MatchString(text) }

// Secrets are kept within the client: it puts them into requests, and takes
// them out of answers. So nothing that is stored or reported can hold one.
type Secrets []Secret

var placeholder = regexp.MustCompile(`\$\([A-Za-z_][\w.]*\)`)

// Placeholder returns what stands for the secret of a name. An address would escape braces.
func Placeholder(name string) string { return "$(" + name + ")" }

// HasPlaceholder reports whether a secret may have been taken out of a text.
func HasPlaceholder(text []byte) bool { return placeholder.Match(text) }

// Lacking returns a placeholder in a text that stands for none of the secrets, or "".
func (s Secrets) Lacking(text string) string {
	for _, name := range placeholder.FindAllString(text, -1) {
		if !slices.ContainsFunc(s, func(secret Secret) bool { return strings.HasSuffix(secret.Placeholder, name) }) {
			return name
		}
	}
	return ""
}

// Conceal replaces each secret in a text.
func (s Secrets) Conceal(text string) string {
	if len(s) == 0 {
		return text
	}
	lower := strings.ToLower(text)
	for _, secret := range s {
		if strings.Contains(lower, secret.core) { // which is far quicker than the expression
			text = secret.spellings.ReplaceAllLiteralString(text, secret.Placeholder)
		}
	}
	return text
}

func (s Secrets) concealURL(address weburl.URL) weburl.URL {
	if len(s) == 0 || address.IsZero() {
		return address
	}
	return address.Origin().At(s.Conceal(address.RequestURI()))
}

func (s Secrets) concealIn(answer *Response) {
	if len(s) == 0 {
		return
	}
	for _, values := range answer.Header {
		for i, value := range values {
			values[i] = s.Conceal(value)
		}
	}
	answer.Body = []byte(s.Conceal(string(answer.Body)))
}

// reveal returns the address to request. A staging host also gets the secrets of the live site that it answers for.
func (s Secrets) reveal(served weburl.URL, live weburl.Origin) weburl.URL {
	for _, secret := range s {
		if secret.Site == served.Origin().Site() || secret.Site == live.Site() {
			served = served.Origin().At(strings.ReplaceAll(served.RequestURI(), secret.Placeholder, secret.Value))
		}
	}
	return served
}
