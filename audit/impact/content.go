package impact

import (
	"cmp"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// How many different pages may end at one: a few old pages are often merged on purpose.
const (
	MostAtStart = 2
	mostAtOther = 10
)

// A comparison finds the pages that end at one which can be indexed, but is no longer that page.
type comparison struct {
	*Template
	mostAtStart int
	names       map[*site.URL]Name
}

func newComparison(template *Template, mostAtStart int) comparison {
	return comparison{template, mostAtStart, map[*site.URL]Name{}}
}

func (c comparison) run(fates []*Fate) {
	for _, f := range fates {
		c.compareLikeWithLike(f)
	}
	standing := func() []*Fate {
		return slices.DeleteFunc(slices.Clone(fates), func(f *Fate) bool { return !f.stands() || c.site.IsStart(f.Page) })
	}
	c.findMerged(standing())
	c.findAlike(standing())
	c.findUniform(standing())
	rest, arrivals := standing(), map[*site.URL]int{}
	for _, f := range rest {
		if f.End != f.Page {
			arrivals[f.End]++
		}
	}
	for _, f := range rest {
		isAnother := c.wasRenamed(f) && !c.isVariant(f)
		// A page that is merged into another may well end at a shorter one.
		isMerged := isAnother && f.End != f.Page && (arrivals[f.End] > 1 || f.AtStart || f.End.Answer.HasLinks)
		switch {
		case isFile(f):
			f.lose(NotAPage)
		case c.isReplaced(f):
			f.lose(Replaced)
		case !isMerged && c.isEmptied(f):
			f.lose(Emptied)
		case saysNotFound(f):
			f.lose(SoftNotFound)
		default:
			lostTitle := f.was.Name.Title != "" && c.nameOf(f.End).Title == ""
			f.Retitled = (isAnother || lostTitle || wasFile(f)) && !f.was.IsStart
		}
	}
	for _, f := range fates {
		switch {
		case !f.stands() || !c.site.IsStart(f.Page):
		case isFile(f):
			f.lose(NotAPage)
		case isHoldingPage(f):
			f.lose(Holding)
		}
	}
}

// compareLikeWithLike keeps what scripts drew from being held against what was served, at either time.
func (c comparison) compareLikeWithLike(f *Fate) {
	switch was := f.was; {
	case !f.stands() || f.End.Answer == nil:
	case was.Scripted && isUnrendered(c.site, f.End) && 2*f.End.Answer.TextLength < was.TextLength:
		f.Unchecked = true
	case was.Unrendered && f.End.ScriptsDo(store.SuppliesText) && was.TextLength <= line:
		f.was = &Earlier{Address: was.Address, IsStart: was.IsStart}
	}
}

// stands reports whether nothing is known against the page that a fate ends at.
func (f *Fate) stands() bool { return !f.Unchecked && (f.Reason == 0 || f.Reason == Impaired) }

func (f *Fate) lose(reason Reason) { f.Cause = Cause{Reason: reason, Via: f.lastVia()} }

// nameOf is [Template.NameOf], worked out once for each page.
func (c comparison) nameOf(page *site.URL) Name {
	name, known := c.names[page]
	if !known {
		name = c.NameOf(page)
		c.names[page] = name
	}
	return name
}

func (c comparison) wasRenamed(f *Fate) bool { return f.HadName() && f.was.Name != c.nameOf(f.End) }

// findAlike needs a sign that the pages once differed: other names before, or clicks of their own.
func (c comparison) findAlike(fates []*Fate) {
	var byContent lists.Groups[store.Fingerprint, []*Fate]
	for _, f := range fates {
		content := f.End.Answer.Fingerprint
		if content.TextLength > 0 && content.Title+content.Heading != "" && (f.End == f.Page && f.Page.Clicks > 0 && mayBePlaceholder(f.Page) || c.wasRenamed(f)) {
			group := byContent.At(content, nil)
			*group = append(*group, f)
		}
	}
	for n, group := range byContent.Values {
		oldNames, ends := map[Name]bool{}, map[string]bool{}
		clicked := slices.DeleteFunc(slices.Clone(group), func(f *Fate) bool { return f.Page.Clicks == 0 || f.End != f.Page })
		for _, f := range group {
			oldNames[f.was.Name], ends[Identity(f.End.Address)] = true, true
		}
		if min(len(oldNames), len(ends)) > MostAtStart || differentPages(clicked) > mostAtOther {
			for _, f := range group {
				f.Cause = Cause{Reason: Alike, Place: cmp.Or(byContent.Keys[n].Title, byContent.Keys[n].Heading)}
			}
		}
	}
}

// mayBePlaceholder is false where a fingerprint cannot tell pages apart: in a gallery, whose pages differ only by their pictures.
func mayBePlaceholder(page *site.URL) bool {
	const caption = 100
	return !page.Answer.HasMedia || page.Answer.TextLength > caption
}

// isReplaced takes a page with a new name to have been rewritten, unless another page has
// its old one. If none has, its old slug will do, unless that is only a short word.
func (c comparison) isReplaced(f *Fate) bool {
	const commonName, shortWord = 3, 7
	was, keys := f.was, f.was.Telling.Keys()
	if !f.existed || c.nameOf(f.End).hasAny(keys) || was.IsStart && showsStartPage(c.site, f.End) || f.hasSameText() && f.End == f.Page {
		return false
	}
	if stop := f.firstCanonicalized(); stop != nil && c.nameOf(stop).hasAny(keys) {
		return !c.isVariant(f)
	}
	holders := func(key string) int { return c.holders()[heldAs(f.address(), key)] }
	if was.Holders <= commonName && slices.ContainsFunc(keys, func(key string) bool { return holders(key) >= was.Holders }) {
		return true
	}
	slug := slugKey(f.address())
	return f.End != f.Page && len(slug) > 1+shortWord && slug != slugKey(f.End.Address) && !c.isVariant(f) && holders(slug) == 1
}

func (f *Fate) hasSameText() bool {
	return f.was.TextLength > 0 && f.was.TextLength == f.End.Answer.TextLength && f.was.TextCRC == f.End.Answer.TextCRC
}
