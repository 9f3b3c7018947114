package successor

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"robotaudit/audit/impact"
)

// A page stands for all the addresses that are spellings of it.
type page struct {
	Page
	slug        string
	parent, top string // folders
	allWords    []string
}

func newPage(given Page) *page {
	parent := path.Dir(strings.TrimSuffix(given.Address.Path(), "/"))
	top, _, _ := strings.Cut(strings.TrimPrefix(parent, "/"), "/")
	return &page{Page: given, slug: impact.Slug(given.Address), parent: parent[strings.LastIndex(parent, "/")+1:], top: top}
}

// An identity is the same for the spellings of one page.
type identity struct {
	address string
	name    impact.Name
}

func (p Page) identity() identity { return identity{impact.Identity(p.Address), p.Name} }

// A kind is what a sign is made of. The most telling come first.
type kind uint8

const (
	byNameAndSlug kind = iota
	byTitleAndHeading
	byNameAndFolder
	byNameAndSection
	byName
	bySlug
)

func (k kind) String() string {
	return [...]string{"title or heading, and path", "title and heading", "title or heading, and folder", "title or heading, and section", "title or heading", "path"}[k]
}

// A sign is something that a page may take along to its new address.
type sign struct {
	kind          kind
	first, second string
}

func (p *page) signs() []sign {
	names := p.Name.Keys()
	signs := make([]sign, 0, 4*len(names)+2)
	add := func(k kind, first, second string) {
		if first != "" && (second != "" || k >= byName) {
			signs = append(signs, sign{k, first, second})
		}
	}
	add(byTitleAndHeading, p.Name.Title, p.Name.Heading)
	for _, name := range names {
		add(byNameAndSlug, name, p.slug)
		add(byNameAndFolder, name, p.parent)
		add(byNameAndSection, name, p.top)
		add(byName, name, "")
	}
	if strings.ContainsFunc(p.slug, unicode.IsLetter) {
		add(bySlug, p.slug, "")
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(a.kind, b.kind) })
	return signs
}

var languageFolder = regexp.MustCompile(`^[a-z]{2}([-_][a-zA-Z]{2})?$`)

// contradiction returns a clause that says why two pages with a sign in common may be different ones, or "".
func (p *page) contradiction(other *page) string {
	// One page's title may have more words than the other's, but "women" for "men" is another page.
	differs := func(a, b string) bool {
		return a != "" && b != "" && !other.hasWordsOf(a) && !p.hasWordsOf(b)
	}
	switch {
	case languageFolder.MatchString(p.top) && languageFolder.MatchString(other.top) && !strings.EqualFold(p.top[:2], other.top[:2]):
		return "in another language's folder"
	case !impact.IsArchive(p.Address) && impact.IsArchive(other.Address):
		return "it is a list of other pages"
	case differs(p.Name.Title, other.Name.Title):
		return "with another title"
	case differs(p.Name.Heading, other.Name.Heading):
		return "with another heading"
	}
	return ""
}

func (p *page) hasWordsOf(text string) bool {
	own := wordsOf(p.Name.Keys()...)
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !slices.Contains(own, word) })
}

// resembles reports whether the rest of two pages bears out the one sign that they share.
func (p *page) resembles(other *page, shared kind) bool {
	if p.Name == (impact.Name{}) { // "post 17" may be any post
		return len(strings.FieldsFunc(p.slug, func(r rune) bool { return !unicode.IsLetter(r) })) > 1 || !strings.ContainsFunc(p.slug, unicode.IsDigit)
	}
	own, others := wordsOf(p.Name.Keys()...), wordsOf(other.Name.Keys()...)
	if shared == bySlug {
		return likeness(own, others) > 0.6
	}
	return likeness(own, others) >= 0.5
}

func (p *page) words() []string {
	if p.allWords == nil {
		p.allWords = wordsOf(p.Name.Title, p.Name.Heading, p.slug)
	}
	return p.allWords
}

// wordsOf returns the words of some texts, sorted and once each.
func wordsOf(texts ...string) []string {
	all := strings.Fields(strings.Join(texts, " "))
	slices.Sort(all)
	return slices.Compact(all)
}

// likeness is the share of two sets' words that both have (Dice's coefficient).
func likeness(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
