package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotaudit/matcher"
	"robotaudit/matcher/compare"
)

var (
	address = regexp.MustCompile(`(?i)^https?://[^/?\s]+`)
	// A name with a dot may also be a file's, so it needs "www." or a "/" after it.
	hostName = regexp.MustCompile(`(?i)^(?:(www\.[a-z0-9.-]+)(?:/|$)|([a-z0-9.-]+\.[a-z]{2,}(?::\d+)?)/)`)
	fileName = regexp.MustCompile(`(?i)\.(php|html?|aspx?|jsp|cgi)$`)
	// A gap before what starts a value, or after what ends one. A path may have a space or a comma of its own.
	betweenValues = regexp.MustCompile(`(?i)(?:[,;]?\s+|,)(/|https?://)|[,;]?\s+([*.])|(/|\$|\.xml|\.gz)[,;]?\s+|[,;]\s+`)
)

// IsAddress reports whether text starts as a full http or https address does.
func IsAddress(text string) bool { return address.MatchString(text) }

// SplitValues returns the paths or addresses that were typed on one line. It leaves
// the line whole if it holds a field's name, or if a part would match the whole site.
func SplitValues(text string) []string {
	values := strings.FieldsFunc(betweenValues.ReplaceAllString(text, "$3\n$1$2"), func(r rune) bool { return r == '\n' })
	isWholeSite := func(value string) bool { return matcher.IsBlanket(RepairPath(value)) }
	if len(values) < 2 || strings.Contains(text, ": ") || strings.Contains(text, "\n") || slices.ContainsFunc(values, isWholeSite) {
		return []string{text}
	}
	return values
}

func hostOf(text string) string {
	parts := hostName.FindStringSubmatch(text)
	if parts == nil || fileName.MatchString(parts[2]) {
		return ""
	}
	return parts[1] + parts[2]
}

// withoutStrays removes what word processors and web pages add to text:
// invisible characters, hard spaces and quotation marks around it.
func withoutStrays(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Cc), r == utf8.RuneError:
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "ï»¿", ""))
	if unquoted := strings.TrimLeft(text, " \"'“”„‘’«»`"); unquoted != strings.TrimLeft(text, " ") {
		return strings.TrimRight(unquoted, " \"'“”„‘’«»`")
	}
	return strings.TrimRight(strings.TrimSpace(text), "“”")
}

// RepairPath returns the rule's path that text was probably meant to be: a
// full address cut to its path and query, a missing "/" supplied, and spaces
// and the like escaped. A valid path comes back as it is.
func RepairPath(text string) string {
	if utf8.ValidString(text) && (hasStrayEnds(text) || !canMatch(text)) {
		text = withoutStrays(text)
	}
	if origin := address.FindString(text); origin != "" {
		text = text[len(origin):]
	} else {
		text = text[len(hostOf(text)):]
	}
	switch {
	case strings.HasPrefix(text, "./"), strings.HasPrefix(text, "../"):
		text = strings.TrimLeft(text, ".")
	case isExtension(text), strings.HasPrefix(text, "?"), strings.HasPrefix(text, "&"):
		text = "/*" + text
	case !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*"):
		text = "/" + text
	}
	if !canMatch(text) {
		text = matcher.Encode(strings.NewReplacer(`\.`, ".", `\?`, "?", `\`, "/").Replace(text))
	}
	return text
}

// isExtension tells ".pdf" from a hidden name such as ".git".
func isExtension(text string) bool {
	text = strings.ToLower(strings.TrimSuffix(text, "$"))
	return text == path.Ext(text) && (assetFile.MatchString(text) || fileName.MatchString(text) || text == ".pdf")
}

func canMatch(value string) bool {
	return compare.CanMatch(matcher.ParsePattern(matcher.Escape(value)))
}

// hasStrayEnds looks only at the ends, as some scripts join letters with invisible characters.
func hasStrayEnds(value string) bool {
	clean := withoutStrays(value)
	return clean != value && strings.Contains(value, clean)
}

func pathFault(line matcher.Line) *fault {
	value := line.Value
	switch clean := withoutStrays(value); {
	case value == "":
		return nil
	case !utf8.ValidString(value):
		return &fault{BadCharacters, "encoding", Problem{
			Message: quote(value) + " is not in UTF-8, so it will miss URLs that are.",
			Fix:     "Save the file again with the encoding set to UTF-8.",
		}}
	case hasStrayEnds(value) && clean == "":
		return strayFault(line, "")
	case hasStrayEnds(value):
		return strayFault(line, RepairPath(value))
	case canMatch(value):
		return nil
	case IsAddress(value) || hostOf(value) != "":
		return neverMatches(line, PathNotAbsolute, "it has a host name in it")
	case value[0] != '/' && value[0] != '*':
		return neverMatches(line, PathNotAbsolute, `it does not start with "/"`)
	case strings.ContainsAny(value, " \t"):
		return spaceFault(line)
	case matcher.Encode(value) == matcher.Escape(value):
		return neverMatches(line, PathNotAbsolute, `"." and ".." are taken out of URLs before they are compared`)
	}
	return neverMatches(line, BadCharacters, "some of its characters are always escaped in a URL")
}

func neverMatches(line matcher.Line, id, reason string) *fault {
	consequence := "blocks nothing"
	if line.Field == matcher.Allow {
		consequence = "allows nothing"
	}
	found := &fault{id, reason, Problem{Message: quote(line.Field.String()+": "+line.Value) + " " + consequence + ", as " + reason + "."}}
	// Following a correction must never block the whole site.
	if repaired := RepairPath(line.Value); canMatch(repaired) && (line.Field == matcher.Allow || !matcher.IsBlanket(repaired)) {
		found.Corrected = rewritten(line, line.Field.String(), repaired)
	}
	return found
}

func spaceFault(line matcher.Line) *fault {
	found := neverMatches(line, BadCharacters, "a URL never holds a raw space")
	found.Fix = "Write a space in a path as %20, and give each path a line of its own."
	paths := strings.Fields(strings.ReplaceAll(line.Value, ", ", " "))
	if slices.ContainsFunc(paths, matcher.IsBlanket) {
		found.Corrected = "" // "/ admin" could be meant in several ways
	} else if !slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, "/") }) {
		found.Corrected = eachOnItsLine(line.Field, paths)
	}
	return found
}

func strayFault(line matcher.Line, clean string) *fault {
	return &fault{BadCharacters, "strays", Problem{
		Message:   quote(line.Value) + " has quotation marks or invisible characters in it. Crawlers take them literally, so the line does not work.",
		Fix:       "Retype the line in a plain-text editor.",
		Corrected: rewritten(line, line.Field.String(), clean),
	}}
}
