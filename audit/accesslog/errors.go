package accesslog

import "regexp"

// A NoAgentsError says that the server was set to log no user agents.
type NoAgentsError struct{ Advice string }

func (e *NoAgentsError) Error() string {
	return "the log has no user agents, so crawlers cannot be told from visitors: " + e.Advice
}

// A NotLogError says that no line of a file could be read as a request.
type NotLogError struct{ Advice string }

func (e *NotLogError) Error() string { return "no line reads as an access log: " + e.Advice }

// notLog guesses from a file's first bytes what it is instead.
func notLog(head string) *NotLogError {
	for _, guess := range []struct{ pattern, advice string }{
		{`^(PK\x03\x04|BZh\d|.7zXZ|7z..'\x1c|PAR1)`, "it is packed in a way other than gzip or zstd, so unpack it first"},
		{`(?m)^(\d{4}/\d\d/\d\d [\d:]{8} \[[a-z]+\]|\[\w{3} \w{3} [^]]+\] \[[\w:]+\])`, "it is an error log, so look beside it for the access log"},
		{`^\W*\{\s*"`, "its JSON has unknown keys, so map the fields, as in " + fieldsExample},
		{`(?m)^\d{4}-\d\d-\d\d\s[\d:]{8}\s.*\sGET\s`, "if it is from IIS or CloudFront, it needs its #Fields line"},
	} {
		if regexp.MustCompile(guess.pattern).MatchString(head) {
			return &NotLogError{guess.advice}
		}
	}
	return &NotLogError{"give a web server's or CDN's own file, in the combined, W3C, ALB or a JSON format"}
}
