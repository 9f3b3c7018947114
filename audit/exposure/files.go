package exposure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/crawl"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/signal"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// Each page is tried against each path that a signal names.
const maxPaths = 500

// A pathPreference is a preference for the pages that match a pattern.
type pathPreference struct {
	preference
	path    string
	pattern matcher.Pattern
}

// declarations are what a site states in robots.txt and the well-known files.
type declarations struct {
	byPath     [signalKindCount][]pathPreference // the first that matches a page holds
	general    []preference                      // not tied to pages
	unanswered [signalKindCount]Preference       // why a file gave no answer, where there is more to say
}

func (d *declarations) add(path string, p preference) {
	d.byPath[p.kind] = append(d.byPath[p.kind], pathPreference{p, path, matcher.ParsePattern(matcher.Escape(path))})
}

func (d *declarations) note(kind signalKind, answer Answer, detail string) {
	d.unanswered[kind] = Preference{Answer: answer, Detail: words.Sentence(detail)}
}

func declarationsOf(s *site.Site) *declarations {
	d := &declarations{}
	d.readUsageToken(s.Home.File)
	d.readSignals(s.Home.File, signal.ContentSignal)
	d.readSignals(s.Home.File, signal.ContentUsage)
	for _, address := range signal.Licences(s.Home.File) {
		d.general = append(d.general, preference{licence, Yes, "robots.txt, which names " + address})
	}
	if body := d.wellKnown(s, mining, crawl.TDMRepPath); body != nil {
		d.readReservations(body)
	}
	if body := d.wellKnown(s, guide, crawl.LLMsPath); markdownTitle.Match(body) {
		d.general = append(d.general, preference{guide, Yes, crawl.LLMsPath})
	} else if body != nil {
		d.note(guide, NotStated, "the file "+crawl.LLMsPath+" lacks the Markdown title that makes it one")
	}
	for kind := range signalKindCount {
		if len(d.byPath[kind]) > maxPaths {
			d.byPath[kind] = nil
			d.note(kind, NotChecked, "it names more than the limit of "+words.Count(maxPaths, "path"))
		}
	}
	return d
}

func lineSource(number int) string { return fmt.Sprint("robots.txt line ", number) }

// readUsageToken takes the group's rules in the order in which they outrank each other.
func (d *declarations) readUsageToken(file *matcher.File) {
	selection := file.Select(agents.UsageCrawler())
	if selection.Groups == nil {
		return
	}
	for _, candidate := range selection.Candidates() {
		stated := preference{usageToken, yesIf(!candidate.Rule.Blocks()), lineSource(candidate.Rule.Line)}
		d.byPath[usageToken] = append(d.byPath[usageToken], pathPreference{stated, candidate.Rule.Pattern, candidate.Pattern})
	}
	if !compare.BlocksAll(selection) { // what the group does not disallow, it allows
		d.add("", preference{usageToken, Yes, lineSource(selection.Groups[0].Agents[0].Number)})
	}
}

// readSignals ties to pages the lines that are for every crawler. One in a
// named group is listed with its name.
func (d *declarations) readSignals(file *matcher.File, field string) {
	for _, line := range file.Lines {
		if line.Field != matcher.Other || !strings.EqualFold(line.Key, field) {
			continue
		}
		source, forAll := lineSource(line.Number), line.Group != nil && line.Group.Names(matcher.Star)
		if line.Group == nil {
			source += " (above every group, where crawlers may skip it)"
		} else if !forAll {
			source += " (in the group for " + line.Group.Agents[0].Value + ")"
		}
		path, preferences := parseSignal(field, line.Value, source)
		for _, stated := range preferences {
			if forAll {
				d.add(cmp.Or(path, "/"), stated)
			} else {
				d.general = append(d.general, stated)
			}
		}
		for kind := range signalKindCount {
			if preferences == nil && kind.question().signal == field {
				d.note(kind, NotStated, fmt.Sprintf("line %d of robots.txt is not in the form that crawlers read", line.Number))
			}
		}
	}
	for kind := range signalKindCount {
		if kind.question().signal == field { // the longest path wins, and "no" wins a tie
			slices.SortStableFunc(d.byPath[kind], func(a, b pathPreference) int { return cmp.Or(len(b.path)-len(a.path), cmp.Compare(a.answer, b.answer)) })
		}
	}
}

// wellKnown returns a file's content, or notes why there is none.
func (d *declarations) wellKnown(s *site.Site, kind signalKind, path string) []byte {
	address := s.Home.Name.At(path).String()
	i := slices.IndexFunc(s.Files, func(file store.File) bool { return file.URL == address })
	if i < 0 {
		d.note(kind, NotChecked, "the audit stopped before it asked for "+path)
		return nil
	}
	switch file := s.Files[i]; {
	case file.Status == http.StatusNotFound, file.Status == http.StatusGone:
		d.note(kind, NotStated, "there is no "+path)
	case file.Detail != "":
		d.note(kind, NotChecked, "the audit could not read "+path+": "+file.Detail)
	case len(file.Body) == 0:
		d.note(kind, NotStated, "there is only a web page or an empty file at "+path)
	default:
		return bytes.TrimPrefix(file.Body, []byte("\ufeff"))
	}
	return nil
}

func (d *declarations) readReservations(body []byte) {
	var entries []struct {
		Location    string      `json:"location"`
		Reservation json.Number `json:"tdm-reservation"`
	}
	if json.Unmarshal(body, &entries) != nil {
		d.note(mining, NotStated, "the file "+crawl.TDMRepPath+" is not a JSON array of locations, so it states nothing")
		return
	}
	for _, entry := range entries {
		if answer := reservation(entry.Reservation.String()); answer != "" && entry.Location != "" {
			d.add(entry.Location, preference{mining, answer, crawl.TDMRepPath})
		}
	}
}

var markdownTitle = regexp.MustCompile(`(?m)^#[ \t]+\S`)
