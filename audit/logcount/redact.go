package logcount

import (
	"regexp"
	"strings"
)

// Redacted stands in a URL for what may be about a person.
const Redacted = "REDACTED"

var (
	secretValue = regexp.MustCompile(`(?i)([?&;][\w.-]*(token|secret|passw(or)?d|pwd|session_?(id)?|sessid|auth|signature|api_?key|e-?mail|phone)=|[?&](key|sig|sid|ip)=)[^&]+`)
	mailAddress = regexp.MustCompile(`[\w.+-]+(@|%40|%2540)[a-zA-Z][\w-]*(\.[\w-]+)*\.[a-zA-Z]{2,}`)
	ipAddress   = regexp.MustCompile(`\d{1,3}(\.\d{1,3}){3}|(?i:([\da-f]{1,4}(:|%3A)){7}[\da-f]{1,4}|([\da-f]{1,4}(:|%3A)){2,6}((:|%3A)[\da-f]{0,4})+)`)
)

// Redact takes IP addresses, mail addresses, and the values of parameters such as token out of a path and query.
// Fetchers bring the links that people paste, and an impostor is somebody's own machine.
func Redact(target string) string {
	if strings.Contains(target, "=") {
		target = secretValue.ReplaceAllString(target, "${1}"+Redacted)
	}
	if strings.ContainsAny(target, "@%") {
		target = mailAddress.ReplaceAllString(target, Redacted)
	}
	if strings.Count(target, ".") >= 3 || strings.Count(target, ":")+strings.Count(target, "%3A") >= 3 {
		target = ipAddress.ReplaceAllString(target, Redacted)
	}
	return target
}
