package access

import "robotaudit/matcher"

// A Verdict says whether a crawler may fetch a URL.
type Verdict uint8

// The verdicts. A URL is unknown when its origin's robots.txt could not be read.
const (
	Unknown Verdict = iota
	Allowed
	Blocked
)

func (v Verdict) String() string { return [...]string{"unknown", "allowed", "blocked"}[v] }

// MarshalText writes the verdict as its name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// VerdictOf turns the matcher's answer into a verdict.
func VerdictOf(match matcher.Match) Verdict {
	if match.Allowed() {
		return Allowed
	}
	return Blocked
}

// A Tally counts verdicts.
type Tally struct {
	Allowed int `json:"allowed"`
	Blocked int `json:"blocked"`
	Unknown int `json:"unknown"`
}

// Add counts a verdict n times.
func (t *Tally) Add(verdict Verdict, n int) {
	*[...]*int{&t.Unknown, &t.Allowed, &t.Blocked}[verdict] += n
}

// Total returns how many verdicts were counted.
func (t Tally) Total() int { return t.Allowed + t.Blocked + t.Unknown }
