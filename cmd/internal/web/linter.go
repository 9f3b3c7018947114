package web

import (
	"bytes"
	"sync/atomic"

	"robotaudit/audit/robotsfile"
	"robotaudit/matcher/lint"
)

// A linter remembers its last file, which stays the same while a URL is typed.
// For a long file, linting is most of an answer's time.
type linter struct{ last atomic.Pointer[linted] }

type linted struct {
	body     []byte
	findings []lint.Finding
}

func (l *linter) findings(file robotsfile.File) []lint.Finding {
	body := file.Robots.Body
	if len(body) == 0 { // its findings depend on the server's answer
		return file.Lint()
	}
	last := l.last.Load()
	if last == nil || !bytes.Equal(last.body, body) {
		last = &linted{body, file.Lint()}
		l.last.Store(last)
	}
	return last.findings
}
