package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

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

// The tester's buttons. Typing presses none, and so contacts no site.
const (
	pressedTest    = "test"    // read the live file, unless the box holds a draft
	pressedRead    = "read"    // put the live file in the box
	pressedCompare = "compare" // read the live file, and leave the box alone
)

// A testerPage is a URL, a file and what the one says about the other.
type testerPage struct {
	URL        string
	Crawlers   choice
	Box        string
	Whole      bool // list every line
	PublicOnly bool
	Faults     faults
	Unfinished string // what is wrong with a URL that is still being typed
	Typos      string // tokens that may be mistyped

	Live   robotsfile.File // has no Name until one is read
	File   robotsfile.File // the one that is judged by
	Edited bool            // File is a draft
	Unread weburl.Origin   // the URL's, if Live is not its file

	Explanation *tester.Explanation
	Difference  *difference
	Findings    []lint.Problem
	Listing     listing
}

func (s *server) tester(w http.ResponseWriter, r *http.Request) error {
	p, err := testerIn(r.PostForm)
	if err != nil {
		return err
	}
	p.PublicOnly = s.publicOnly()
	pressed := r.PostForm.Get("do")
	address, err := p.address(pressed)
	if err != nil && pressed == "" {
		p.Unfinished = words.Sentence(err.Error())
	} else {
		p.Faults.note("url", err)
	}
	if !address.IsZero() && p.reads(pressed) {
		p.read(r.Context(), s.settings().Connection.Options, address.Origin(), pressed == pressedRead)
	}
	p.judge(address, s.Catalogue)
	return writePage(w, s.pages.tester, p)
}

func (s *server) downloadTested(w http.ResponseWriter, r *http.Request) error {
	p, err := testerIn(r.PostForm)
	if err == nil {
		sendRobots(w, p.File.Robots.Body)
	}
	return err
}

// testerIn reads the form. The live file travels in it, so the server keeps nothing.
func testerIn(form url.Values) (*testerPage, error) {
	p := &testerPage{URL: form.Get("url"), Crawlers: choiceIn(form), Box: inBox(form.Get("robots")), Whole: form.Has("whole")}
	if carried := form.Get("live"); carried != "" {
		var robots store.Robots
		if err := json.Unmarshal([]byte(carried), &robots); err != nil {
			return nil, refusal{http.StatusBadRequest, "the form's copy of the live file is damaged: open the tester afresh"}
		}
		if _, err := weburl.Parse(robots.Origin); err != nil {
			return nil, refusal{http.StatusBadRequest, "the form's copy of the live file names no site: open the tester afresh"}
		}
		p.Live = robotsfile.Stored(robots)
	}
	p.File, p.Edited = draftOf(p.Box, p.Live)
	return p, nil
}

// Carried returns the live file for the form to send back.
func (p *testerPage) Carried() (string, error) {
	carried, err := json.Marshal(p.Live.Robots)
	return string(carried), err
}

// HoldsDraft reports whether the box has work of the user's in it.
func (p *testerPage) HoldsDraft() bool { return p.Edited && strings.TrimSpace(p.Box) != "" }

// reads reports whether a button asks for the live file.
func (p *testerPage) reads(pressed string) bool {
	return pressed == pressedRead || pressed == pressedCompare || pressed == pressedTest && !p.HoldsDraft()
}

// address returns the URL to test, which is zero if there is none yet.
func (p *testerPage) address(pressed string) (weburl.URL, error) {
	var base weburl.URL
	if p.Live.Name != "" {
		base = weburl.Origin(p.Live.Robots.Origin).Root()
	} else if p.HoldsDraft() && !p.reads(pressed) {
		base = weburl.NoOrigin.Root()
	}
	if strings.TrimSpace(p.URL) == "" {
		if pressed == "" {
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
	p.Live = robotsfile.Live(ctx, origin.RobotsTxt(), options)
	if !p.HoldsDraft() || overDraft && p.Live.Robots.Outcome.Known() {
		p.Box = inBox(string(p.Live.Robots.Body))
	}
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
