// Package generate writes a robots.txt from a plan, or edits an existing one,
// and proves that the result does what was asked and nothing more.
package generate

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lint"
)

// A Plan is what a file should do.
//
// A path is a robots.txt pattern or a pasted URL. Agents are tokens or
// families, as [agents.Choose] reads them. Where two paths disagree about a
// URL the longer wins, as in robots.txt itself. What is asked for everyone
// reaches crawlers with groups of their own too, except that it allows nothing
// to a crawler that is blocked by name.
type Plan struct {
	Closed     bool     // block the whole site
	Disallow   []string // paths to block for everyone
	Allow      []string // exceptions
	Block      []string // agents to block from the whole site
	Groups     []Group
	Policy     []Statement
	CrawlDelay time.Duration
	Sitemaps   []string
	Signals    Signals
}

// A Group is what one crawler should do beside the general rules.
// To allow it "/" frees it from the plan's general blocks.
type Group struct {
	Agent           string
	Disallow, Allow []string
	CrawlDelay      time.Duration
}

// A Statement says that some crawlers may, or may not, fetch every URL that
// some paths match.
type Statement struct {
	Agents  []string // none, or "*", for everyone
	Paths   []string // none for the whole site
	Allowed bool

	// KeepExceptions spares the file's longer rules for parts of a path, so
	// that allowing "/shop/" leaves "/shop/cart" blocked.
	KeepExceptions bool

	// WholeGroup extends the statement to all who read the agents' groups. That
	// makes the smallest edit, as the agents need no new group of their own.
	WholeGroup bool

	// Overrules makes the statement win wherever it disagrees with the rest of
	// the plan, whichever path is longer. Of two that have it, the later wins.
	Overrules bool
}

// A Result is a file and what its owner should know before publishing it.
type Result struct {
	Text     string
	Warnings []lint.Problem // most severe first
}

// A FieldError is a value in a [Plan] that cannot be used.
type FieldError struct {
	Field string // the Plan's field, such as "Disallow"
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// Write returns a new file.
func (p Plan) Write(known agents.Catalogue) (Result, error) { return p.Edit(known, nil) }

// Edit returns an existing file with as little changed as the plan needs. The
// lines that stay keep their order and their bytes.
func (p Plan) Edit(known agents.Catalogue, existing []byte) (Result, error) {
	r, err := p.request(known)
	if err != nil {
		return Result{}, err
	}
	text := string(existing)
	fresh := strings.TrimSpace(text) == ""
	if fresh {
		text = "User-agent: *\nDisallow:\n"
	}
	before := matcher.Parse([]byte(text))
	if err := r.checkEditable(before); err != nil {
		return Result{}, err
	}
	agentEdits, err := r.agentEdits(before)
	if err != nil {
		return Result{}, err
	}

	doc := NewDocument(text)
	layOut(doc, before, agentEdits)
	r.addAddresses(doc, before)
	text = doc.String()

	after := matcher.Parse([]byte(text))
	if after.Overflow != "" {
		return Result{}, errors.New("the file would be longer than the 500 KiB that crawlers read: block folders, not single URLs")
	}
	if err := prove(before, after, agentEdits); err != nil {
		return Result{}, fmt.Errorf("cannot make this edit safely: %w", err)
	}
	return Result{Text: text, Warnings: r.warnings(before, after, agentEdits, fresh)}, nil
}

func (r *request) checkEditable(file *matcher.File) error {
	switch {
	case file.Overflow != "":
		return errors.New("the file is longer than the 500 KiB that crawlers read: shorten it first")
	case !lint.IsPlainText(file):
		return errors.New("the file is a web page or is not UTF-8 text: save it as plain UTF-8, or start a new one")
	}
	_, err := compare.ReadersOf(r.known, file)
	return err
}
