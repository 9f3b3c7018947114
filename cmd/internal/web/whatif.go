package web

import (
	"net/http"
	"net/url"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

// A whatIfPage is an edit to an audit's robots.txt, and what it would do to the audit's URLs.
type whatIfPage struct {
	*loaded
	editor
	Original   robotsfile.File
	Draft      robotsfile.File
	Edited     bool
	Difference *difference
	Findings   lists.Excerpt[lint.Problem]
}

func (s *server) whatIf(w http.ResponseWriter, r *http.Request, audit *loaded) error {
	p, err := whatIfIn(r.PostForm, audit)
	if err != nil {
		return err
	}
	if p.Edited && p.Home.Known() {
		edit := whatif.Compare(s.Catalogue, p.Original, p.Draft, nil)
		if err := r.Context().Err(); err != nil {
			return err
		}
		edit.Count(p.governed)
		p.Difference, p.Findings = differenceOf(edit), fewOf(p.Draft.Lint(s.Catalogue))
	}
	return writePage(w, s.pages.whatIf, p)
}

func downloadWhatIf(w http.ResponseWriter, r *http.Request, audit *loaded) error {
	p, err := whatIfIn(r.PostForm, audit)
	if err != nil {
		return err
	}
	return sendDraft(w, p.Draft, p.Original)
}

func whatIfIn(form url.Values, audit *loaded) (*whatIfPage, error) {
	box, err := editorIn(form)
	if err != nil {
		return nil, err
	}
	p := &whatIfPage{loaded: audit, editor: box, Original: robotsfile.Stored(audit.Home.Robots)}
	switch pressed := form.Get("do"); {
	case pressed == pressedRead || !form.Has("robots"):
		p.replace(inBox(string(p.Original.Robots.Body)), p.Original)
	case pressed == pressedRestore:
		p.restore(p.Original)
	}
	p.Draft, p.Edited = draftOf(p.Box, p.Original)
	return p, nil
}

// CanDownload reports whether the box holds a whole file.
func (p *whatIfPage) CanDownload() bool { return !lacksEnd(p.Draft, p.Original) }
