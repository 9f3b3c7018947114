package generate

import (
	"fmt"
	"slices"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
)

// prove reads the new text as a crawler would, and checks for every URL that
// each member got what was asked and nothing else.
func prove(before, after *matcher.File, members []*agentEdit) error {
	type reading struct {
		*solution
		groups string
	}
	proven := map[reading]bool{}
	for _, m := range members {
		selection := after.Select(m.Crawler)
		if key := (reading{m.solution, compare.GroupsKey(selection)}); !proven[key] {
			proven[key] = true
			if err := m.proveRules(selection); err != nil {
				return err
			}
		}
		if err := m.proveSettings(before, after); err != nil {
			return err
		}
	}
	return nil
}

func (m *agentEdit) proveRules(after matcher.Selection) error {
	rules := rulesOf(after)
	for _, breach := range m.breaches {
		witness, found, err := rules.find(breach)
		if err != nil {
			return err
		}
		if found {
			return fmt.Errorf("%q would not get the verdict asked for %q: edit its groups by hand", m.Token, witness.Example)
		}
	}
	var expected compare.Expected
	for _, t := range m.tasks {
		if t.Allow {
			expected.Opened = append(expected.Opened, t.patterns()...)
		} else {
			expected.Blocked = append(expected.Blocked, t.pattern)
		}
	}
	switch surprises, outcome := compare.UnexpectedChanges(m.selection, after, expected); outcome {
	case compare.Different:
		return fmt.Errorf("it would also change %q for %q: edit its groups by hand", surprises[0].Example, m.Token)
	case compare.Undecided:
		return compare.ErrUndecided
	}
	return nil
}

func (m *agentEdit) proveSettings(before, after *matcher.File) error {
	if m.closed && m.Token != matcher.Star {
		return nil // it fetches nothing to which they could apply
	}
	for _, field := range compare.SettingFields() {
		right := compare.Setting(before, m.Crawler, field) == compare.Setting(after, m.Crawler, field)
		if wanted := m.settings[field]; wanted != nil {
			right = sameSet(currentValues(after, m.Crawler, field), merged(field, currentValues(before, m.Crawler, field), wanted))
		}
		if !right {
			return fmt.Errorf("%q would get the wrong %s: end each group with an Allow or Disallow line first", m.Token, field)
		}
	}
	return nil
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}
