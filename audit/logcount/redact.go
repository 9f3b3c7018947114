package logcount

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// redacted stands in a URL for what may be about a person.
const redacted = "REDACTED"

var (
	// inPath are the ways to put a session or a signed token in a path.
	inPath = regexp.MustCompile(`;[^/]*=[^/]*|\([SFX]\([^/]*\)\)|eyJ[\w-]{10,}(\.[\w-]+)*`)
	// keyInPath is a long run that no word makes, after a word such as "reset".
	keyInPath   = regexp.MustCompile(`(?i)((?:` + strings.Join(keyWords(), "|") + `)[^/]*/(?:[\w-]{1,12}/)?)(?:[^/]*[a-z\d]{20}|[\da-f-]{36})[^/]*`)
	mailAddress = regexp.MustCompile(`[\w.+-]+(@|%40|%2540)[a-zA-Z][\w-]*(\.[\w-]+)*\.[a-zA-Z]{2,}`)
	ipAddress   = regexp.MustCompile(`\d{1,3}(\.\d{1,3}){3}|(?i:([\da-f]{1,4}(:|%3A)){7}[\da-f]{1,4}|([\da-f]{1,4}(:|%3A)){2,6}((:|%3A)[\da-f]{0,4})+)`)
)

func keyWords() []string {
	return []string{"reset", "confirm", "verif", "invit", "activat", "unsubscribe", "token", "magic"}
}

// Redact takes IP addresses, mail addresses, sessions, the keys of reset links and the values of parameters such as token out of a path and query.
// Fetchers bring the links that people paste, and an impostor is somebody's own machine.
func Redact(target string) string {
	file, query, hasQuery := strings.Cut(target, "?")
	if strings.ContainsAny(file, ";(") || strings.Contains(file, "eyJ") {
		file = inPath.ReplaceAllString(file, redacted)
	}
	if lower := strings.ToLower(file); len(file) > 24 && slices.ContainsFunc(keyWords(), func(word string) bool { return strings.Contains(lower, word) }) {
		file = keyInPath.ReplaceAllString(file, "${1}"+redacted)
	}
	if target = file; hasQuery {
		target += "?" + strings.Join(lists.Map(strings.Split(query, "&"), redactParameter), "&")
	}
	if strings.Contains(target, "@") || strings.Contains(target, "%40") || strings.Contains(target, "%2540") {
		target = mailAddress.ReplaceAllString(target, redacted)
	}
	if strings.Count(target, ".") >= 3 || strings.Count(target, ":")+strings.Count(target, "%3A") >= 3 {
		target = ipAddress.ReplaceAllString(target, redacted)
	}
	return target
}

func redactParameter(parameter string) string {
	name, value, _ := strings.Cut(parameter, "=")
	lower := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "]"), "%5d")
	endings := []string{"token", "secret", "password", "passwd", "pwd", "session", "sessionid", "session_id", "sessid", "auth", "signature", "credential", "apikey", "_key", "nonce", "mail", "phone"}
	isSecret := slices.Contains([]string{"key", "sig", "sid", "ip", "pass", "otp", "code"}, lower) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(lower, ending) })
	// A value may be an address with secrets of its own, or a signed token.
	holdsMore := slices.ContainsFunc([]string{"=", "%3D", "%253D", "@", "%40", "eyJ"}, func(sign string) bool { return strings.Contains(value, sign) })
	if value != "" && (isSecret || holdsMore) {
		return name + "=" + redacted
	}
	return parameter
}

// A redactor keeps robots.txt's verdict on what it redacts, as hits are judged only later.
type redactor struct {
	robots *matcher.File
	rules  map[matcher.Crawler]*matcher.Rules
}

// redact returns, where the hidden part decides, an address made from the deciding rule, which is public.
func (r *redactor) redact(target string, crawler matcher.Crawler) string {
	safe := Redact(target)
	if safe == target {
		return safe
	}
	if r.rules[crawler] == nil {
		r.rules[crawler] = r.robots.Select(crawler).Compile()
	}
	switch rule := r.rules[crawler].Decide(target).Rule; rule {
	case r.rules[crawler].Decide(safe).Rule:
		return safe
	case nil:
		before, _, _ := strings.Cut(safe, redacted)
		return before
	default:
		pattern, isWhole := strings.CutSuffix(rule.Pattern, "$")
		if !isWhole {
			pattern = strings.TrimSuffix(pattern, "*") + "*"
		}
		return "/" + strings.TrimPrefix(strings.ReplaceAll(pattern, "*", redacted), "/")
	}
}
