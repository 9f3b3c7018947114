package web

import (
	"net/http"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

// A whatIfPage is an edit to an audit's robots.txt, and what it would do to the audit's URLs.
type whatIfPage struct {
	*loaded
	Box        string
	Original   robotsfile.File
	Draft      robotsfile.File
	Edited     bool
	Difference *difference
	Findings   lists.Excerpt[lint.Problem]
}

func (s *server) whatIf(w http.ResponseWriter, r *http.Request) error {
	p, err := s.whatIfIn(r)
	if err != nil {
		return err
	}
	if p.Edited && p.Home.Known() {
		edit := whatif.Compare(s.Catalogue, p.Original, p.Draft, nil)
		edit.Count(p.governed)
		p.Difference, p.Findings = differenceOf(edit), fewOf(p.Draft.Lint(s.Catalogue))
	}
	return writePage(w, s.pages.whatIf, p)
}

func (s *server) downloadWhatIf(w http.ResponseWriter, r *http.Request) error {
	p, err := s.whatIfIn(r)
	if err == nil {
		sendRobots(w, p.Draft.Robots.Body)
	}
	return err
}

func (s *server) whatIfIn(r *http.Request) (*whatIfPage, error) {
	audit, err := s.loadedFor(r)
	if err != nil {
		return nil, err
	}
	p := &whatIfPage{loaded: audit, Original: robotsfile.Stored(audit.Home.Robots), Box: inBox(string(audit.Home.Robots.Body))}
	if r.PostForm.Has("robots") {
		p.Box = inBox(r.PostForm.Get("robots"))
	}
	p.Draft, p.Edited = draftOf(p.Box, p.Original)
	return p, nil
}
