package store

import (
	"context"
	"slices"
)

// An Outcome says what came of asking an origin for its robots.txt.
type Outcome string

// The outcomes. The first three give verdicts; the rest leave them unknown.
const (
	RobotsFound        Outcome = "found"
	RobotsSupplied     Outcome = "supplied" // the user's file was used instead
	RobotsMissing      Outcome = "missing"  // 4xx or endless redirects: everything is allowed
	RobotsUnreachable  Outcome = "unreachable"
	RobotsChallenged   Outcome = "challenged"
	RobotsNotContacted Outcome = "not-contacted"
)

// Known reports whether the outcome says what crawlers may fetch.
func (o Outcome) Known() bool { return o == RobotsFound || o == RobotsSupplied || o == RobotsMissing }

// Robots is an origin's robots.txt, byte for byte, and how it was served.
type Robots struct {
	Origin      string  `json:"Origin"`
	Outcome     Outcome `json:"Outcome"`
	Status      int     `json:"Status"`
	Detail      string  `json:"Detail"` // why there is no file, in words
	FinalURL    string  `json:"FinalURL"`
	Redirects   int     `json:"Redirects"`
	ContentType string  `json:"ContentType"`
	Body        []byte  `json:"Body"`
}

func robotsTable() table[Robots] {
	return table[Robots]{
		"robots", "origin, outcome, status, detail, final_url, redirects, content_type, body", "rowid",
		func(r *Robots) []any {
			return []any{&r.Origin, &r.Outcome, &r.Status, &r.Detail, &r.FinalURL, &r.Redirects, &r.ContentType, &r.Body}
		},
	}
}

// Robots returns a run's robots.txt files.
func (s *Store) Robots(ctx context.Context, run RunID) ([]Robots, error) {
	return collect(robotsTable().rows(ctx, s.db, run))
}

// HomeRobots returns the robots.txt of a run's home. Its outcome is not known if the run has none.
func (s *Store) HomeRobots(ctx context.Context, run Run) (Robots, error) {
	files, err := s.Robots(ctx, run.ID)
	if i := slices.IndexFunc(files, func(robots Robots) bool { return robots.Origin == run.Home }); i >= 0 {
		return files[i], nil
	}
	return Robots{Origin: run.Home}, err
}
