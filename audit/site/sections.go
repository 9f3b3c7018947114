package site

import (
	"cmp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/weburl"
)

// Names of the sections that are not one folder.
const (
	TopLevel      = "/"
	OtherSections = "(other)"
)

const maxSections = 100

// A Section is the pages under one top-level folder.
type Section struct {
	Name    string // "/blog/", with the origin in front when that is not the site's own
	Pages   int
	Rulings map[*access.Ruling]int // how many of its pages have each
}

// Access counts the section's pages by whether a crawler may use them.
func (s Section) Access(agent access.Agent) (tally access.Tally) {
	for ruling, pages := range s.Rulings {
		tally.Add(ruling.Access(agent), pages)
	}
	return tally
}

// Content returns all the site's own content as one section.
func (s *Site) Content() Section {
	whole := newSection("")
	for _, origin := range s.Origins {
		for _, ruling := range origin.Rulings {
			whole.add(ruling, ruling.Pages)
		}
	}
	return whole.Content()
}

// Content returns the section without other sites' pages, nor those on a form of its address that only redirects.
func (s Section) Content() Section {
	content := newSection(s.Name)
	for ruling, pages := range s.Rulings {
		if ruling.Origin.HasContent {
			content.add(ruling, pages)
		}
	}
	return *content
}

type folder struct {
	origin weburl.Origin // empty for the site's own
	name   string
}

// Sections sorts the pages by top-level folder, largest first. A folder with
// nothing below it, such as "/about/", is a top-level page and no section.
func (s *Site) Sections() []Section {
	byFolder := map[folder]*Section{}
	for page := range s.Pages() {
		if in, below := s.folderOf(page); below && byFolder[in] == nil {
			byFolder[in] = newSection(string(in.origin) + "/" + in.name + "/")
		}
	}
	for page := range s.Pages() {
		in, _ := s.folderOf(page)
		if byFolder[in] == nil {
			in.name = ""
		}
		if byFolder[in] == nil {
			byFolder[in] = newSection(string(in.origin) + TopLevel)
		}
		byFolder[in].add(page.Ruling, 1)
	}

	var sections []Section
	for _, section := range byFolder {
		sections = append(sections, *section)
	}
	slices.SortFunc(sections, func(a, b Section) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Name, b.Name)) })
	return Fold(sections, maxSections)
}

// Fold returns at most n sections, the last holding all that did not fit.
func Fold(sections []Section, n int) []Section {
	if len(sections) <= n {
		return sections
	}
	rest := newSection(OtherSections)
	for _, section := range sections[n-1:] {
		for ruling, pages := range section.Rulings {
			rest.add(ruling, pages)
		}
	}
	return append(slices.Clone(sections[:n-1]), *rest)
}

func newSection(name string) *Section { return &Section{Name: name, Rulings: map[*access.Ruling]int{}} }

func (s *Section) add(ruling *access.Ruling, pages int) {
	s.Pages += pages
	s.Rulings[ruling] += pages
}

func (s *Site) folderOf(page *URL) (in folder, below bool) {
	name, rest, _ := strings.Cut(page.Address.Path()[1:], "/")
	in.name = name
	if !s.Owns(page) {
		in.origin = page.Ruling.Origin.Name
	}
	return in, rest != "" && name != ""
}
