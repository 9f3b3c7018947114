package generate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/signal"
)

const maxValueBytes = 8192

// cleanPath turns what was typed or pasted into a rule's path.
func (r *request) cleanPath(typed string) (string, error) {
	if err := checkValue(typed); err != nil {
		return "", err
	}
	typed = strings.TrimSpace(typed)
	address, fragment, _ := strings.Cut(typed, "#")
	path := matcher.Escape(lint.RepairPath(address))
	pattern := matcher.ParsePattern(path)
	pasted := lint.IsAddress(typed) && fragment == "" && (path == "/" || strings.HasSuffix(matcher.Escape(address), path))
	repaired := path != matcher.Escape(typed) && !pasted
	switch {
	case repaired && pattern.Matches("/*"): // a guess must never block or allow the whole site
		return "", fmt.Errorf(`%q has no path that crawlers see: give one such as /private/, or "/" for the whole site`, typed)
	case !compare.CanMatch(pattern) || len(path) > maxValueBytes:
		return "", fmt.Errorf("%q can match no URL: give a path such as /private/", typed)
	case strings.Contains(address, ": "):
		return "", fmt.Errorf("%q looks like a whole line: give the path alone", typed)
	}
	if repaired {
		r.pathWarnings = append(r.pathWarnings, lint.Problem{
			ID: "path-corrected", Severity: finding.Warning,
			Message: fmt.Sprintf("%q would not work as a rule, so it is written as %q.", typed, path),
			Fix:     "Check that this is the path that you meant.",
		})
	}
	return path, nil
}

// splitPaths takes several paths that were typed as one apart.
func (r *request) splitPaths(typed []string) (paths []string) {
	for _, line := range filled(typed) {
		parts := lint.SplitValues(line)
		paths = append(paths, parts...)
		if len(parts) > 1 {
			r.pathWarnings = append(r.pathWarnings, lint.Problem{
				ID: "path-is-list", Severity: finding.Notice,
				Message: fmt.Sprintf("%q is read as %d paths.", line, len(parts)),
				Fix:     `Nothing, if that is meant. In a single path, write %20 for a space and * for a comma.`,
			})
		}
	}
	return paths
}

// cleanAddresses checks the values of Sitemap or License lines.
func cleanAddresses(typed []string) ([]string, error) {
	var addresses []string
	for _, address := range slices.Concat(lists.Map(filled(typed), lint.SplitValues)...) {
		if err := checkValue(address); err != nil {
			return nil, err
		}
		if !lint.IsAddress(address) {
			return nil, fmt.Errorf("%q is not a full address: start it with https:// and the host name", address)
		}
		address, _, _ = strings.Cut(address, "#")
		addresses = append(addresses, strings.ReplaceAll(address, " ", "%20"))
	}
	return addresses, nil
}

// addAddresses writes the Sitemap and License lines that the file lacks.
func (r *request) addAddresses(doc *Document, file *matcher.File) {
	// Below a User-agent line, a licence would be for that group alone.
	doc.prepend(missingLines(signal.License, r.licences, signal.Licences(file)))
	doc.appendBlock(missingLines(compare.Sitemap, r.sitemaps, file.Sitemaps()))
}

func missingLines(field string, wanted, present []string) []string {
	var lines []string
	for _, value := range wanted {
		if !slices.Contains(present, value) {
			lines = lists.AppendNew(lines, field+": "+value)
		}
	}
	return lines
}

// filled returns the values that are not blank, trimmed.
func filled(values []string) []string {
	var kept []string
	for _, value := range values {
		if trimmed := strings.TrimSpace(value); trimmed != "" {
			kept = append(kept, trimmed)
		}
	}
	return kept
}

// checkValue refuses text that could start a line of its own.
func checkValue(value string) error {
	if len(value) > maxValueBytes {
		return fmt.Errorf("%.40q… is longer than %d bytes", value, maxValueBytes)
	}
	if strings.ContainsFunc(value, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }) {
		return fmt.Errorf("%q has a line break or a control character in it: give each value by itself", value)
	}
	return nil
}
