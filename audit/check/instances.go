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

// firstNew returns a cause that is not known, or is more severe than it was. That a page which was blocked on
// purpose is linked is no news, and nor is it that pages which were blocked have not been read.
func (r *Results) firstNew(known map[instance]finding.Severity) (title string, _ *Cause) {
	for _, f := range r.Findings {
		for i, cause := range f.Causes {
			isNew := slices.ContainsFunc(instancesOf(f.ID, cause), func(i instance) bool { return known[i] < cause.Severity })
			if isNew && f.ID != blockedButLinkedID && !f.AboutCoverage() {
				return f.Title, &f.Causes[i]
			}
		}
	}
	return "", nil
}
