package check

import (
	"slices"

	"robotaudit/matcher/finding"
)

// An instance is one URL or line of a finding, named so that it is the same under another file.
type instance struct{ id, subject string }

// instance tells a cause from the others: by its rule, and what it concerns first.
func (c Cause) instance() instance { return instancesOf(c.Origin.File.Lines[c.Lines[0]-1].Text, c)[0] }

func instancesOf(id string, cause Cause) (instances []instance) {
	for _, a := range cause.URLs {
		instances = append(instances, instance{id, a.URL.Address.String()})
	}
	for _, address := range cause.Addresses {
		instances = append(instances, instance{id, address})
	}
	if instances != nil {
		return instances
	}
	for _, line := range cause.Lines {
		instances = append(instances, instance{id, cause.Origin.File.Lines[line-1].Text})
	}
	return append(instances, instance{id: id})
}

func (r *Results) severities() map[instance]finding.Severity {
	severities := map[instance]finding.Severity{}
	for _, f := range r.Findings {
		for _, cause := range f.Causes {
			for _, i := range instancesOf(f.ID, cause) {
				severities[i] = max(severities[i], cause.Severity)
			}
		}
	}
	return severities
}

// firstNew returns a cause that was not there before, or is more severe than it was. That a page which was blocked on purpose
// is linked is no news, nor is it that pages which were blocked have not been read, or that a check can now run.
func (r *Results) firstNew(before Results) (title string, _ *Cause) {
	known := before.severities()
	for _, f := range r.Findings {
		if f.ID == blockedButLinkedID || f.AboutCoverage() || slices.ContainsFunc(before.NotChecked, func(s Skipped) bool { return s.ID == f.ID && s.didNotRun }) {
			continue
		}
		for i, cause := range f.Causes {
			if slices.ContainsFunc(instancesOf(f.ID, cause), func(i instance) bool { return known[i] < cause.Severity }) {
				return f.Title, &f.Causes[i]
			}
		}
	}
	return "", nil
}
