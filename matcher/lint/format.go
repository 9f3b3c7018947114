package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"robotaudit/matcher"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

// A format is what kind of file was served as robots.txt.
type format int

const (
	plainText format = iota
	webPage
	wideText // UTF-16 or UTF-32
	binary   // an image or an archive
)

var (
	pageTag     = regexp.MustCompile(`(?i)<(!doctype html|html|head|body|script|meta|title|div|h1)[\s>]`)
	wideLetters = regexp.MustCompile(`^[^ -~]{0,5}([ -~]\x00{1,3}){4}`)
	binaryBytes = regexp.MustCompile(`[\x01-\x08]`)
)

// IsPlainText reports whether a file is text that crawlers can read, and not a
// web page, UTF-16 or an image.
func IsPlainText(file *matcher.File) bool { return formatOf(file) == plainText }

// formatOf judges a file by what comes before its first group.
func formatOf(file *matcher.File) format {
	for _, line := range file.Lines {
		text := strings.TrimSpace(line.Text)
		switch {
		case line.Field == matcher.UserAgent:
			return plainText
		case wideLetters.MatchString(text):
			return wideText
		case len(file.Groups) == 0 && binaryBytes.MatchString(text):
			return binary
		case !strings.HasPrefix(text, "#") && pageTag.MatchString(text+" "):
			return webPage
		}
	}
	return plainText
}

func htmlFile(s *subject) []Problem {
	if s.format != webPage {
		return nil
	}
	if slices.ContainsFunc(s.Groups, func(g *matcher.Group) bool { return len(g.Rules) > 0 }) {
		return []Problem{{Message: "This is a web page with rules inside it. Google obeys those that stand alone on a line; other crawlers may obey none."}}
	}
	return []Problem{{Message: "This is a web page, not a robots.txt. Crawlers find no rules in it, so everything is allowed for them."}}
}

func badCharacters(s *subject) []Problem {
	switch s.format {
	case wideText:
		return []Problem{{
			Severity: finding.Critical,
			Message:  "The file is saved as UTF-16, which crawlers cannot read. None of its rules applies, so everything is allowed.",
			Fix:      "Save the file again with the encoding set to UTF-8.",
		}}
	case binary:
		return []Problem{{
			Message: "This is not text: it may be an image, a document or compressed data. Crawlers find no rules in it, so everything is allowed.",
			Fix:     "Serve a plain-text file at /robots.txt.",
		}}
	}
	return faultsOf(BadCharacters)(s)
}

func fileTooLarge(s *subject) []Problem {
	if s.Overflow == "" || s.format != plainText {
		return nil
	}
	lost := 0
	for _, line := range matcher.Parse([]byte(s.Overflow)).Lines {
		if line.IsRule() || line.Field == matcher.Sitemap {
			lost++
		}
	}
	last := s.line(len(s.Lines))
	cutRule := last.Cut && last.IsRule()
	if lost == 0 && !cutRule {
		return nil
	}
	message := fmt.Sprintf("Google stops reading at this line, 500 KiB into the file, and never sees the %s after it.", words.Count(lost, "rule"))
	if len(s.Overflow) > matcher.MaxBytes {
		message = "Google stops reading at this line, 500 KiB into the file, and never sees the greater part of it."
	}
	if cutRule {
		message += fmt.Sprintf(" The line itself is cut to %s, which matches more than was meant.", quote(last.Text))
	}
	return []Problem{{Line: last.Number, Message: message}}
}
