package migrate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"robotaudit/audit/check"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

// A Decision is the answer to whether the site may launch.
type Decision string

// The decisions.
const (
	Go      Decision = "go"
	NoGo    Decision = "no-go"
	Unknown Decision = "unknown" // no reason for a no-go was found, and not everything was seen
)

// decide gives a no-go for any sure fault, even when much else is in doubt.
func (j *judge) decide() {
	var faults, doubts []string
	if excess := j.excess(); excess != "" {
		faults = append(faults, excess)
	}
	for _, f := range j.Findings {
		switch {
		case InDoubt(f):
			doubts = append(doubts, j.doubtOf(f))
		case !isLoss(f) && j.Stops(f):
			faults = append(faults, f.Title+" ("+f.Extent()+").")
		}
	}
	j.Decision, j.Reasons = Go, slices.Concat(faults, doubts)
	if faults != nil {
		j.Decision = NoGo
	} else if doubts != nil {
		j.Decision = Unknown
	}
}

func (j *judge) doubtOf(f check.Finding) string {
	if Outcome(f.ID) == Unchecked {
		return j.describe(j.ByOutcome[Unchecked]) + " could not be checked."
	}
	return f.Title + ". " + f.Causes[0].Summary
}

// Stops reports whether a finding is a reason for a no-go.
func (r *Result) Stops(f check.Finding) bool {
	if isLoss(f) {
		return f.Severity == finding.Critical
	}
	return !InDoubt(f) && r.failOn != 0 && f.Severity >= r.failOn
}

// isLoss reports whether a finding lists lost URLs, which the user's limits judge together.
func isLoss(f check.Finding) bool {
	return Outcome(f.ID).IsLoss() || slices.Contains([]string{string(Removed), idWrongPage, idFunnel, idCanonical, idOffSite, idContentLost}, f.ID)
}

// InDoubt reports whether a finding is about what could not be found out.
func InDoubt(f check.Finding) bool {
	return Outcome(f.ID) == Unchecked || f.ID == idOldUnseen || f.ID == idNewUnseen
}

// excess says how the losses go past the user's limits, if they do.
func (j *judge) excess() string {
	clicks, urls := j.Options.MaxLostClicks, j.Options.MaxLostURLs
	lost := j.describe(j.Lost) + " would be lost"
	if j.Plan.Verify {
		lost = j.describe(j.Lost) + words.Agree(j.Lost.URLs, " is", " are") + " lost"
	}
	switch {
	case clicks.exceededBy(j.Lost.Clicks, j.Total.Clicks):
		return fmt.Sprintf("%s, over the limit of %s for clicks.", lost, clicks)
	case urls.exceededBy(int64(j.Lost.URLs), int64(j.Total.URLs)):
		return fmt.Sprintf("%s, over the limit of %s for URLs.", lost, urls)
	case !clicks.set && !urls.set && j.Lost.URLs > 0:
		return lost + "."
	}
	return ""
}

func (r *Result) describe(a Amount) string {
	if !r.HasClicks {
		return words.Count(a.URLs, "old URL")
	}
	return words.Count(a.URLs, "old URL") + " with " + words.Count(a.Clicks, "click")
}

// Share returns an amount's part of all clicks, or of all URLs if no clicks are known.
func (r *Result) Share(a Amount) string {
	part, whole := int64(a.URLs), int64(r.Total.URLs)
	if r.HasClicks {
		part, whole = a.Clicks, r.Total.Clicks
	}
	// Rounding must not make a share read as none or all.
	switch share := percent(part, whole, 1); {
	case share == 0 && part > 0:
		return "<0.1%"
	case share == 100 && part < whole:
		return ">99.9%"
	default:
		return strconv.FormatFloat(share, 'f', -1, 64) + "%"
	}
}

func percent(part, whole int64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(100*scale*float64(part)/float64(max(whole, 1))) / scale
}
