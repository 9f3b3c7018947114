package impact

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// A Name is a page's title and first heading as lower-case words, without the parts that most pages share, such as a brand.
type Name struct {
	Title   string `json:"title,omitzero"`
	Heading string `json:"heading,omitzero"`
}

// Keys returns the title and the heading, once each and if they are not empty.
func (n Name) Keys() []string {
	return slices.DeleteFunc(slices.Compact([]string{n.Title, n.Heading}), func(key string) bool { return key == "" })
}

// Matches reports whether two pages have a title or heading in common.
func (n Name) Matches(other Name) bool { return other.hasAny(n.Keys()) }

func (n Name) hasAny(keys []string) bool {
	return slices.Contains(keys, n.Title) || slices.Contains(keys, n.Heading)
}

// extends reports whether a name is another with a few more words, as "red kettle" is to "kettle".
func (n Name) extends(other Name) bool {
	long, short := " "+cmp.Or(n.Title, n.Heading)+" ", " "+cmp.Or(other.Title, other.Heading)+" "
	return strings.Contains(long, short) && len(strings.Fields(long)) <= 2*len(strings.Fields(short))
}

// wordsOf returns a text's words and numbers in lower case, with a space between: "Tea1, hot" is "tea 1 hot".
func wordsOf(text string) string {
	var all strings.Builder
	all.Grow(len(text))
	inWord, inNumber := false, false
	for _, r := range strings.ToLower(text) {
		isNumber := unicode.IsNumber(r)
		isPart := isNumber || unicode.IsLetter(r) || unicode.IsMark(r) || inWord && (r == '+' || r == '#') // C++ is not C
		if isPart && all.Len() > 0 && (!inWord || isNumber != inNumber) {
			all.WriteByte(' ')
		}
		if isPart {
			all.WriteRune(r)
		}
		inWord, inNumber = isPart, isNumber
	}
	return all.String()
}

// Slug returns the words of the part of an address that names its page.
func Slug(address weburl.URL) string {
	name := path.Base(withoutEnding(address.Path()))
	if query := (&site.URL{Address: address}).ItemQuery(); query != "" {
		name = query[strings.LastIndexAny(query, "=:")+1:]
	}
	plain, err := url.PathUnescape(name)
	if err != nil {
		plain = name
	}
	return wordsOf(strings.ReplaceAll(plain, "+", " "))
}

// A Template is what a site's pages have in common.
type Template struct {
	site       *site.Site
	shared     map[string]bool // parts of titles and headings
	textLength int32           // of the menus and footers, going by the shortest pages
	holders    func() map[string]int
}

// TemplateOf works it out from the site's first pages.
func TemplateOf(s *site.Site) *Template {
	const sample = 500
	counts, lengths := map[string]int{}, map[Name]int32{}
	for page := range s.Pages() {
		if len(lengths) == sample {
			break
		}
		if page.IfAllowed != site.Indexable {
			continue
		}
		written := Name{page.Answer.Title, page.Answer.Heading}
		if _, met := lengths[written]; !met && written != (Name{}) {
			lengths[written] = page.Answer.TextLength
			for _, part := range lists.AppendNew(partsOf(written.Title), partsOf(written.Heading)...) {
				counts[part]++
			}
		}
	}
	t := &Template{site: s, shared: map[string]bool{}}
	for part, count := range counts {
		if count > 1 && 2*count > len(lengths) {
			t.shared[part] = true
		}
	}
	if sorted := slices.Sorted(maps.Values(lengths)); len(sorted) > 0 {
		t.textLength = sorted[len(sorted)/10]
	}
	t.holders = sync.OnceValue(t.countHolders)
	return t
}

// partsOf cuts a title at bars and brackets, after a colon, and at a dash or the like that stands alone.
func partsOf(title string) (parts []string) {
	for section := range strings.FieldsFuncSeq(title, func(r rune) bool { return r == '|' || r == '｜' || r == '[' || r == ']' }) {
		start, end := 0, 0
		for word := range strings.SplitAfterSeq(section, " ") {
			end += len(word)
			if end < len(section) && !strings.HasSuffix(word, ": ") && strings.TrimLeft(word, "-–—:·•»«~/>") != " " {
				continue
			}
			if part := wordsOf(section[start:end]); part != "" {
				parts = lists.AppendNew(parts, part)
			}
			start = end
		}
	}
	return parts
}

// NameOf names a page that was read.
func (t *Template) NameOf(page *site.URL) Name {
	own := func(text string) string {
		return strings.Join(slices.DeleteFunc(partsOf(text), func(part string) bool { return t.shared[part] }), " ")
	}
	return Name{own(page.Answer.Title), own(page.Answer.Heading)}
}

// slugKey sets a slug apart from the titles among which it is counted.
func slugKey(address weburl.URL) string { return "/" + Slug(address) }

var archivePath = regexp.MustCompile(`(?i)/(tags?|category|categories|author|topics?|kategorie|schlagwort)/.`)

// IsArchive reports whether an address is that of a list of other pages, whose title one of them may well have.
func IsArchive(address weburl.URL) bool { return archivePath.MatchString(address.Path()) }

// heldAs counts an archive's title apart from an article's.
func heldAs(address weburl.URL, key string) string {
	if IsArchive(address) {
		return "#" + key
	}
	return key
}

// countHolders counts the pages that can be indexed by their titles, headings and slugs.
func (t *Template) countHolders() map[string]int {
	holders := map[string]int{}
	for page := range t.site.Pages() {
		if page.IfAllowed == site.Indexable && !page.IsView() {
			for _, key := range append(t.NameOf(page).Keys(), slugKey(page.Address)) {
				holders[heldAs(page.Address, key)]++
			}
		}
	}
	return holders
}

// An Earlier is what is kept of a page, to tell whether a later one is the same. Only its address may be known.
type Earlier struct {
	Address weburl.URL `json:"address,omitzero"`
	Name    Name       `json:"name,omitzero"`

	Telling    Name   `json:"telling,omitzero"` // of the title and the heading, whichever fewest pages had
	Holders    int    `json:"holders,omitzero"` // how many had it
	TextCRC    uint32 `json:"text_crc,omitzero"`
	TextLength int32  `json:"text_length,omitzero"`
	OwnLength  int32  `json:"own_length,omitzero"` // without the template's
	HasLinks   bool   `json:"has_links,omitzero"`
	IsStart    bool   `json:"is_start,omitzero"`
	Impaired   bool   `json:"impaired,omitzero"`
	Scripted   bool   `json:"scripted,omitzero"`   // its text came from scripts
	Unrendered bool   `json:"unrendered,omitzero"` // it had scripts, and the run ran none
	Published  bool   `json:"published,omitzero"`  // a link or a sitemap led to it, and it was no utility page
}

// Remember describes a page that was read.
func (t *Template) Remember(page *site.URL) Earlier {
	was := Earlier{
		Address: page.Address, Name: t.NameOf(page), IsStart: isStartPage(t.site, page), Impaired: page.Answer.Lacks != nil,
		Scripted: page.ScriptsDo(store.SuppliesText), Unrendered: isUnrendered(t.site, page),
		HasLinks: page.Answer.HasLinks, TextCRC: page.Answer.TextCRC,
		TextLength: page.Answer.TextLength, OwnLength: page.Answer.TextLength - t.textLength, Published: isPublished(t.site, page),
	}
	was.Telling = was.Name
	byTitle, byHeading := max(t.holders()[heldAs(page.Address, was.Name.Title)], 1), max(t.holders()[heldAs(page.Address, was.Name.Heading)], 1)
	switch {
	case was.Name.Heading == "" || was.Name.Title != "" && byTitle < byHeading:
		was.Telling.Heading, was.Holders = "", byTitle
	case was.Name.Title == "" || byHeading < byTitle:
		was.Telling.Title, was.Holders = "", byHeading
	default:
		was.Holders = byTitle
	}
	return was
}

func isUnrendered(s *site.Site, page *site.URL) bool { return page.Answer.HasScript && !s.RanScripts() }
