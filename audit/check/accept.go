package check

import (
	"robotaudit/audit/policy"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
)

// Accept makes findings of a check's causes: one for each acceptance that covers some, and one for the rest, if any.
func Accept(check finding.Info, causes []Cause, expected policy.Policy) (open, accepted []Finding) {
	for _, acceptance := range expected.AcceptancesOf(check.ID) {
		var covered []Cause
		covered, causes = splitCauses(causes, acceptance)
		if covered != nil {
			found := NewFinding(check, covered)
			found.Acceptance = acceptance
			accepted = append(accepted, found)
		}
	}
	if causes != nil {
		open = []Finding{NewFinding(check, causes)}
	}
	return open, accepted
}

// splitCauses describes each part of a cause anew, so that its count and severity are its own.
// A cause that cannot be split is accepted only when all its URLs are.
func splitCauses(causes []Cause, acceptance policy.Acceptance) (covered, rest []Cause) {
	if acceptance.URLs == nil {
		return causes, nil
	}
	covers := acceptance.Matcher()
	for _, cause := range causes {
		in, out := lists.Partition(cause.URLs, func(a AffectedURL) bool { return covers(a.URL.Address) })
		addressesIn, addressesOut := lists.Partition(cause.Addresses, func(address string) bool { return covers(weburl.Restore(address)) })
		switch {
		case len(in)+len(addressesIn) > 0 && len(out)+len(addressesOut)+cause.Unlisted == 0:
			covered = append(covered, cause)
		case in != nil && out != nil && cause.describe != nil:
			covered, rest = append(covered, describe(in, cause.describe)), append(rest, describe(out, cause.describe))
		default:
			rest = append(rest, cause)
		}
	}
	return covered, rest
}
