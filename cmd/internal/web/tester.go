package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/tester"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
	"robotaudit/store"
)

// A testerPage is a URL, a file and what the one says about the other.
type testerPage struct {
	URL      string
	Crawlers choice
	editor
	Whole      bool // list every line
	PublicOnly bool
	Faults     faults
	Unfinished string // what is wrong with a URL that is still being typed
	Typos      string // tokens that may be mistyped

	Live   robotsfile.File // has no Name until one is read
	Read   time.Time
	File   robotsfile.File // the one that is judged by
	Edited bool            // File is a draft
	Unread weburl.Origin   // the URL's, if Live is not its file

	Explanation *tester.Explanation
	Difference  *difference
	Findings    []lint.Problem
	Listing     listing
}

// A liveCopy is the live file as it travels in the form, so that the server keeps nothing.
type liveCopy struct {
	store.Robots
	Read time.Time `json:"Read"`
}

func (s *server) tester(w http.ResponseWriter, r *http.Request) error {
	p, err := testerIn(r.PostForm)
	if err != nil {
		return err
	}
	pressed := r.PostForm.Get("do")
	address, err := p.address(pressed)
	if err != nil && !contacts(pressed) {
		p.Unfinished = words.Sentence(err.Error())
	} else {
		p.Faults.note("url", err)
	}
	if origin := p.toRead(pressed, address); origin != "" && err == nil {
		options, err := s.settings().Connection.To(origin)
		if err != nil {
			return err
		}
		p.read(r.Context(), options, origin, pressed == pressedRead)
	}
	// A site that hangs holds up no other request, as the turn starts only here.
	return inTurn(r.Context(), s.judging, func() error { return s.showTested(w, p, address) })
}

func (s *server) showTested(w http.ResponseWriter, p *testerPage, address weburl.URL) error {
	p.PublicOnly = s.publicOnly()
	p.judge(address, s.Catalogue)
	return writePage(w, s.pages.tester, p)
}

func (s *server) downloadTested(w http.ResponseWriter, r *http.Request) error {
	p, err := testerIn(r.PostForm)
	if err != nil {
		return err
	}
	return sendDraft(w, p.File, p.Live)
}

func testerIn(form url.Values) (*testerPage, error) {
	box, err := editorIn(form)
	if err != nil {
		return nil, err
	}
	p := &testerPage{URL: form.Get("url"), Crawlers: choiceIn(form), editor: box, Whole: form.Has("whole")}
	if carried := form.Get("live"); carried != "" {
		var live liveCopy
		if err := json.Unmarshal([]byte(carried), &live); err != nil {
			return nil, refusal{http.StatusBadRequest, "the form's copy of the live file is damaged: open the tester afresh, in a new tab"}
		}
		if _, err := weburl.Parse(live.Origin); err != nil {
			return nil, refusal{http.StatusBadRequest, "the form's copy of the live file names no site: open the tester afresh, in a new tab"}
		}
		p.Live, p.Read = robotsfile.Stored(live.Robots), live.Read
	}
	if form.Get("do") == pressedRestore {
		if site := p.restore(p.Live); site != "" && site != p.Live.Robots.Origin { // it is no edit of this site's file
			p.Live = robotsfile.File{}
		}
	}
	p.File, p.Edited = draftOf(p.Box, p.Live)
	return p, nil
}

// Carried returns the live file for the form to send back, or "" if none was read.
func (p *testerPage) Carried() (string, error) {
	if p.Live.Name == "" {
		return "", nil
	}
	carried, err := json.Marshal(liveCopy{p.Live.Robots, p.Read})
	return string(carried), err
}

// CanDownload reports whether the box holds a whole file.
func (p *testerPage) CanDownload() bool { return p.Box != "" && !lacksEnd(p.File, p.Live) }

// HoldsDraft reports whether the box has work of the user's in it.
func (p *testerPage) HoldsDraft() bool { return p.Edited && strings.TrimSpace(p.Box) != "" }

// contacts reports whether a button may contact a site.
func contacts(pressed string) bool {
	return pressed == pressedTest || pressed == pressedRead || pressed == pressedCompare
}

// toRead returns the origin whose file a button asks for, or "" if it asks for none.
func (p *testerPage) toRead(pressed string, address weburl.URL) weburl.Origin {
	origin := weburl.Origin(p.Live.Robots.Origin)
	switch {
	case !contacts(pressed), pressed == pressedTest && p.HoldsDraft() && (address.IsZero() || address.Origin() != origin):
		return ""
	case address.IsZero():
		return origin
	}
	return address.Origin()
}

// address returns the URL to test, which is zero if there is none yet.
func (p *testerPage) address(pressed string) (weburl.URL, error) {
	var base weburl.URL
	if p.Live.Name != "" {
		base = weburl.Origin(p.Live.Robots.Origin).Root()
	} else if p.HoldsDraft() && pressed != pressedRead && pressed != pressedCompare {
		base = weburl.NoOrigin.Root()
	}
	if strings.TrimSpace(p.URL) == "" {
		if !contacts(pressed) || pressed != pressedTest && p.Live.Name != "" {
			return weburl.URL{}, nil
		}
		return weburl.URL{}, errors.New("give a URL, such as https://example.com/page")
	}
	address, err := weburl.ParseTypedOn(base, p.URL)
	if errors.Is(err, weburl.ErrNeedsBase) {
		err = fmt.Errorf("%w: give the full URL", err)
	}
	return address, err
}

// read fetches an origin's file. A draft is never lost to a file that could not be read.
func (p *testerPage) read(ctx context.Context, options fetch.Options, origin weburl.Origin, overDraft bool) {
	live := robotsfile.Live(ctx, origin.RobotsTxt(), options).Robots
	if !p.HoldsDraft() || overDraft && live.Outcome.Known() {
		p.replace(inBox(string(live.Body)), p.Live)
	}
	p.Live, p.Read = robotsfile.Stored(live), time.Now()
	p.File, p.Edited = draftOf(p.Box, p.Live)
}

func (p *testerPage) judge(address weburl.URL, known agents.Catalogue) {
	crawlers, err := settings.Site{Catalogue: known, Agents: []string{p.Crawlers.list()}}.ChooseAgents(func(typos string) { p.Typos = words.Sentence(typos) })
	p.Faults.note("tokens", err)
	if !address.IsZero() && address.Origin() != weburl.NoOrigin && string(address.Origin()) != p.Live.Robots.Origin {
		p.Unread = address.Origin()
	}
	if !p.HoldsDraft() && (p.Unread != "" || p.Live.Name == "") {
		return
	}
	var marks map[int]view.LineMark
	if !address.IsZero() && crawlers != nil {
		p.Explanation = new(tester.Against(p.File, crawlers, urllist.Of(address)).Explain(0))
		marks = view.LineMarks(*p.Explanation, shortFile)
	}
	if p.Edited && p.Live.Name != "" && p.Live.Robots.Outcome.Known() {
		p.Difference = differenceOf(whatif.Compare(known, p.Live, p.File, nil))
	}
	p.Findings = p.File.Lint(known)
	p.Listing = listingOf(p.File.File, marks, p.Findings, p.Whole)
}

// ShownFindings are the linter's most severe findings.
func (p *testerPage) ShownFindings() lists.Excerpt[lint.Problem] { return fewOf(p.Findings) }
