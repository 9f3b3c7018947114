package check

import (
	"cmp"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/generate"
)

// What a suggestion may cost, counted in URLs: each edit is replayed over all of them, and
// judging the site afresh reads them again. The first cause is always tried.
const (
	maxReplayed   = 4_000_000
	maxRejudged   = 400_000
	leastRejudges = 20 // a site too large for this many is not judged afresh at all
	urlsPerLine   = 50 // what a line of the file costs
	urlsPerAnswer = 4
	maxFollowUps  = 2 // edits that only fix what another would break
)

// A Rejudge runs the checks on the same facts under another robots.txt.
type Rejudge func(robots []byte) (Results, error)

// A draft is the file with the edits that have been proven so far.
type draft struct {
	results Results // of the file as it was last judged
	edits   []edit  // made since then
	text    string
	file    *matcher.File
	goals   []func(*matcher.File) bool // of those edits, which later ones must not undo
	shifts  []shift                    // of the latest step
}

type suggester struct {
	rejudge           Rejudge
	replays, rejudges int // that are left
	err               error
}

// Suggest makes one robots.txt of all the safe fixes, a cause at a time, and gives each cause its lines.
// It goes on until the edited file's own findings have no safe fix left.
func (r *Results) Suggest(rejudge Rejudge) error {
	s := r.subject
	if len(r.repairable()) == 0 || s.Home.File.Overflow != "" || fetch.HasPlaceholder(s.Home.Robots.Body) { // we must have all of the file to offer one
		return nil
	}
	g := newSuggester(s, rejudge)
	steps := []draft{{results: *r, text: string(s.Home.Robots.Body), file: s.Home.File}}
	obstacles := map[instance]string{}
	tried := map[*Cause]bool{}
	for g.replays > 0 && g.err == nil {
		current := steps[len(steps)-1]
		causes := slices.DeleteFunc(current.results.repairable(), func(c *Cause) bool { return tried[c] })
		if len(causes) == 0 {
			break
		}
		tried[causes[0]] = true
		if causes[0].repair.works(current.file) {
			continue
		}
		next, obstacle := g.fix(current, causes[0], maxFollowUps)
		if obstacle == "" {
			steps = append(steps, next)
		}
		obstacles[causes[0].instance()] = obstacle
	}
	for _, cause := range r.repairable() {
		cause.Patch = patchFor(cause, steps)
		if obstacle := obstacles[cause.instance()]; cause.Patch == nil && obstacle != "" {
			cause.WhyNoPatch = "No edit is suggested, as the simple one would " + obstacle + ". Decide whether that is wanted."
			cause.Hint = "Try an edit of your own with robotaudit diff."
		}
	}
	if len(steps) > 1 {
		r.Suggested = []byte(steps[len(steps)-1].text)
	}
	return g.err
}

func newSuggester(s *subject, rejudge Rejudge) *suggester {
	replayCost, answers := 1+urlsPerLine*len(s.Home.File.Lines), 0
	for u := range s.URLs() {
		replayCost++
		if u.Answer != nil {
			answers++
		}
	}
	g := &suggester{rejudge: rejudge, replays: max(1, maxReplayed/replayCost), rejudges: maxRejudged / (replayCost + urlsPerAnswer*answers)}
	if g.rejudges < leastRejudges {
		g.rejudges = 0
	}
	return g
}

// repairable returns the causes above a notice that an edit of the home's file may remove, in the order to try them.
func (r *Results) repairable() (causes []*Cause) {
	for _, f := range r.Findings {
		for i, cause := range f.Causes {
			if cause.repair != nil && cause.Origin == r.subject.Home && cause.Severity > finding.Notice {
				causes = append(causes, &f.Causes[i])
			}
		}
	}
	slices.SortStableFunc(causes, func(a, b *Cause) int { return cmp.Compare(a.repair.stage, b.repair.stage) })
	return causes
}

// fix makes the first of a cause's repairs that is proven safe. If none is, it says what stands in the way.
func (g *suggester) fix(d draft, cause *Cause, followUps int) (next draft, obstacle string) {
	proof := newProof(d.results)
	for _, way := range cause.repair.choices {
		next = d.with(way.edits, cause.repair.works)
		if slices.ContainsFunc(next.goals, func(works func(*matcher.File) bool) bool { return !works(next.file) }) {
			continue
		}
		var harm string
		g.replays--
		next.shifts, harm = proof.shifts(d.file, next.file, cause, way)
		if harm == "" && g.rejudges > 0 {
			next, harm = g.settle(next, followUps)
		}
		if harm == "" {
			return next, ""
		}
		obstacle = cmp.Or(obstacle, harm)
	}
	return d, cmp.Or(obstacle, "be overruled by other lines")
}

func (d draft) with(edits []edit, goal func(*matcher.File) bool) draft {
	d.edits, d.goals = slices.Concat(d.edits, edits), append(slices.Clip(d.goals), goal)
	document := generate.NewDocument(string(d.results.subject.Home.Robots.Body))
	for _, apply := range d.edits {
		apply(document)
	}
	d.text = document.String()
	d.file = matcher.Parse([]byte(d.text))
	return d
}

// settle judges a draft afresh, and fixes any finding that its last edit brought about.
func (g *suggester) settle(d draft, followUps int) (_ draft, harm string) {
	before := d.results
	g.rejudges--
	results, err := g.rejudge([]byte(d.text))
	if err != nil {
		g.err, g.rejudges = err, 0
		return d, err.Error()
	}
	d.results, d.edits, d.goals = results, nil, nil
	for {
		title, cause := d.results.firstNew(before)
		if cause == nil {
			return d, ""
		}
		harm = "bring a new finding, " + quote(title)
		if followUps == 0 || cause.repair == nil || cause.Origin != d.results.subject.Home || g.rejudges <= 0 {
			return d, harm
		}
		next, obstacle := g.fix(d, cause, followUps-1)
		if obstacle != "" {
			return d, harm
		}
		next.shifts = slices.Concat(d.shifts, next.shifts)
		d = next
	}
}
