package generate

import (
	"fmt"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
)

// prove reads the new text as a crawler would, and checks for every URL that
// each crawler got what was asked and nothing else.
func prove(before, after *matcher.File, agentEdits []*agentEdit) error {
	type reading struct {
		*solution
		groups string
	}
	proven := map[reading]bool{}
	for _, a := range agentEdits {
		selection := after.Select(a.Crawler)
		if key := (reading{a.solution, compare.GroupsKey(selection)}); !proven[key] {
			proven[key] = true
			if err := a.proveRules(selection); err != nil {
				return err
			}
		}
		if err := a.proveSettings(before, after); err != nil {
			return err
		}
	}
	return nil
}

func (a *agentEdit) proveRules(after matcher.Selection) error {
	rules := rulesOf(after)
	for _, violation := range a.violations {
		example, found, err := rules.find(violation)
		if err != nil {
			return err
		}
		if found {
			return fmt.Errorf("%q would not get the verdict asked for %q: edit its groups by hand", a.Token, example.Example)
		}
	}
	var expected compare.Expected
	for _, req := range a.requirements {
		if req.Allow {
			expected.Allowed = append(expected.Allowed, req.patterns()...)
		} else {
			expected.Blocked = append(expected.Blocked, req.pattern)
		}
	}
	switch unexpected, outcome := compare.UnexpectedChanges(a.selection, after, expected); outcome {
	case compare.Different:
		return fmt.Errorf("it would also change %q for %q: edit its groups by hand", unexpected[0].Example, a.Token)
	case compare.Undecided:
		return compare.ErrUndecided
	}
	return nil
}

func (a *agentEdit) proveSettings(before, after *matcher.File) error {
	if a.isWhollyBlocked() {
		return nil
	}
	for _, field := range compare.SettingFields() {
		right := compare.Setting(before, a.Crawler, field) == compare.Setting(after, a.Crawler, field)
		if wanted := a.settings[field]; wanted != nil {
			right = sameSet(currentValues(after, a.Crawler, field), merged(field, currentValues(before, a.Crawler, field), wanted))
		}
		if !right {
			return fmt.Errorf("%q would get the wrong %s: end each group with an Allow or Disallow line first", a.Token, field)
		}
	}
	return nil
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}
