// Package finding is what every kind of finding has in common, whether it is
// about a file, a site or a migration.
package finding

import (
	"fmt"
	"strings"
)

// Info describes one kind of finding.
type Info struct {
	ID          string   // users write it into scripts and configurations, so it never changes
	Severity    Severity // the usual one; a case may be more or less severe, by its harm
	Title       string
	Pass        string // what is true when it is not found, to follow "whether"
	Explanation string // what it costs
	Fix         string
	Hint        string // for whoever runs robotaudit. Only hints name its flags, as a report's other readers have no use for them
}

// A Severity says how much harm a finding does. A greater one does more.
type Severity int

// The severities, least first. The zero Severity is none of them.
const (
	Notice   Severity = iota + 1 // worth knowing; often deliberate
	Warning                      // the file or site probably does not do what was meant
	Critical                     // search traffic is being lost, or something private is exposed
)

// String returns "notice", "warning" or "critical".
func (s Severity) String() string {
	switch s {
	case Notice:
		return "notice"
	case Warning:
		return "warning"
	case Critical:
		return "critical"
	}
	return ""
}

// MarshalText writes the severity as its name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name, or none from empty text.
func (s *Severity) UnmarshalText(text []byte) (err error) {
	*s = 0
	if len(text) > 0 {
		*s, err = ParseSeverity(string(text))
	}
	return err
}

// ParseSeverity reads a severity's name, in any letter case.
func ParseSeverity(name string) (Severity, error) {
	for s := Notice; s <= Critical; s++ {
		if strings.EqualFold(strings.TrimSpace(name), s.String()) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("%q is not a severity: give critical, warning or notice", name)
}
