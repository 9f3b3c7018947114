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
			f.Retitled = isAnother && !f.Was.IsStart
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
	switch was := f.Was; {
	case !f.stands() || f.End.Answer == nil:
	case was.Scripted && isUnrendered(c.site, f.End) && 2*f.End.Answer.TextLength < was.TextLength:
		f.Unchecked = true
	case was.Unrendered && f.End.ScriptsDo(store.SuppliesText) && was.TextLength <= line:
		f.Was = Earlier{Address: was.Address, IsStart: was.IsStart}
	}
}

// stands reports whether nothing is known against the page that a fate ends at.
func (f *Fate) stands() bool { return !f.Unchecked && (f.Reason == 0 || f.Reason == Impaired) }

func (f *Fate) lose(reason Reason) { f.Cause = Cause{Reason: reason, Via: f.lastVia()} }

// nameOf names the page that a fate ends at.
func (c comparison) nameOf(f *Fate) Name {
	if f.name == nil {
		f.name = new(c.NameOf(f.End))
	}
	return *f.name
}

func (c comparison) wasRenamed(f *Fate) bool {
	return f.Was.Name != Name{} && f.Was.Name != c.nameOf(f)
}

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
			oldNames[f.Was.Name], ends[Identity(f.End.Address)] = true, true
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
	was, keys := f.Was, f.Was.Telling.Keys()
	if was.Address.IsZero() || c.nameOf(f).hasAny(keys) || was.IsStart && showsStartPage(c.site, f.End) || f.hasSameText() && f.End == f.Page {
		return false
	}
	if stop := f.firstCanonicalized(); stop != nil && c.NameOf(stop).hasAny(keys) {
		return !c.isVariant(f)
	}
	holders := func(key string) int { return c.holders()[heldAs(was.Address, key)] }
	if was.Holders <= commonName && slices.ContainsFunc(keys, func(key string) bool { return holders(key) >= was.Holders }) {
		return true
	}
	slug := slugKey(was.Address)
	return f.End != f.Page && len(slug) > 1+shortWord && slug != slugKey(f.End.Address) && !c.isVariant(f) && holders(slug) == 1
}

func (f *Fate) hasSameText() bool {
	return f.Was.TextLength > 0 && f.Was.TextLength == f.End.Answer.TextLength && f.Was.TextCRC == f.End.Answer.TextCRC
}
