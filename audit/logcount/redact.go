package logcount

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher/lists"
)

// redacted stands in a URL for what may be about a person.
const redacted = "REDACTED"

var (
	mailAddress = regexp.MustCompile(`[\w.+-]+(@|%40|%2540)[a-zA-Z][\w-]*(\.[\w-]+)*\.[a-zA-Z]{2,}`)
	ipAddress   = regexp.MustCompile(`\d{1,3}(\.\d{1,3}){3}|(?i:([\da-f]{1,4}(:|%3A)){7}[\da-f]{1,4}|([\da-f]{1,4}(:|%3A)){2,6}((:|%3A)[\da-f]{0,4})+)`)
)

// Redact takes IP addresses, mail addresses, and the values of parameters such as token out of a path and query.
// Fetchers bring the links that people paste, and an impostor is somebody's own machine.
func Redact(target string) string {
	if file, query, found := strings.Cut(target, "?"); found {
		target = file + "?" + strings.Join(lists.Map(strings.Split(query, "&"), redactParameter), "&")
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
	lower := strings.ToLower(name)
	endings := []string{"token", "secret", "password", "passwd", "pwd", "session", "sessionid", "session_id", "sessid", "auth", "signature", "apikey", "_key", "mail", "phone"}
	isSecret := slices.Contains([]string{"key", "sig", "sid", "ip"}, lower) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(lower, ending) })
	if isSecret && value != "" {
		return name + "=" + redacted
	}
	return parameter
}
