package logcount

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"robotaudit/audit/fetch"
	"robotaudit/matcher/agents"
)

// A sender is who a User-Agent header says made a request. The zero sender is a visitor.
type sender struct {
	agent *agents.Agent
	bot   string // the name of one that the catalogue lacks

	runsAnywhere bool // it is the operator's program on a user's machine, so its address proves nothing
}

// senders remembers the headers that it has read, as a log repeats few.
type senders struct {
	catalogue  agents.Catalogue
	recognizer agents.Recognizer
	byHeader   map[uint64]sender // by its checksum, which is quicker to compare
}

func (s *senders) of(header string) sender {
	const mostRemembered, longest = 50_000, 1000
	header = header[:min(len(header), longest)]
	checksum := xxhash.Sum64String(header)
	from, isKnown := s.byHeader[checksum]
	if isKnown {
		return from
	}
	if agent, found := s.recognizer.Recognize(header); found {
		from.agent = &s.catalogue[slices.IndexFunc(s.catalogue, func(a agents.Agent) bool { return a.Token == agent.Token })]
		from.runsAnywhere = strings.Contains(header, "claude-code/")
	} else {
		from.bot = strings.Clone(botName(header))
	}
	if len(s.byHeader) == mostRemembered {
		clear(s.byHeader)
	}
	s.byHeader[checksum] = from
	return from
}

var (
	contact = regexp.MustCompile(`(https?://|www\.)\S+|\S+@\S+`)
	// A name has too few digits, and no dots, to hold an address.
	botWord = regexp.MustCompile(`(?i)\b[a-z]{1,20}\d{0,3}[a-z_-]{0,20}(bot|crawler|spider|scraper)[a-z_-]{0,20}`)
	product = regexp.MustCompile(`(?i)(?:^|compatible; ?)([a-z][a-z _-]{2,30})[/;]`)
)

// botName returns the name of a program that calls itself a bot or gives its owner's page, and otherwise "".
// The rest of the header is not kept, as it may say who the owner is.
func botName(header string) string {
	lower := strings.ToLower(header)
	hasWord := slices.ContainsFunc([]string{"bot", "crawler", "spider", "scraper"}, func(word string) bool { return strings.Contains(lower, word) })
	hasPage := strings.Contains(lower, "http://") || strings.Contains(lower, "https://")
	if !hasWord && !hasPage || strings.Contains(lower, fetch.Token) || strings.Contains(lower, "cubot") { // a make of phone
		return ""
	}
	header = contact.ReplaceAllString(header, " ")
	if name := botWord.FindString(header); name != "" {
		return name
	}
	for _, match := range product.FindAllStringSubmatch(header, -1) {
		if name := match[1]; name != "Mozilla" && name != "MSIE" {
			return name
		}
	}
	return ""
}
