package impact

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// Lengths of text.
const line, article = 200, 1000

// isEmptied spots a page of which only a line is left, such as an error message, or only its menus.
func (c comparison) isEmptied(f *Fate) bool {
	was, is := f.was, f.End.Answer.TextLength
	if is == store.UnknownLength {
		return false
	}
	onlyMenus := was.OwnLength >= article && 20*(is-c.textLength) < was.OwnLength && 5*(was.TextLength-is) > 4*was.OwnLength
	return is < line && was.TextLength > max(line, 5*is) || onlyMenus && !f.was.IsStart && was.Name.Matches(c.nameOf(f.End))
}

// saysNotFound tells a page that has come to say so from an article about the 404 error.
func saysNotFound(f *Fate) bool {
	says := func(title, heading string, address weburl.URL) bool {
		return site.SaysNotFound(store.Fingerprint{Title: title, Heading: heading}) || Identity(address) == "/404"
	}
	was, is := f.was, f.End
	return f.existed && says(is.Answer.Title, is.Answer.Heading, is.Address) &&
		!says(was.Name.Title, was.Name.Heading, f.address()) && !strings.Contains(Slug(f.address())+was.Name.Title, "404") && !strings.Contains(Slug(f.address()), "not found")
}

// isFile reports whether a web page has become a download, as when a server sends its source.
func isFile(f *Fate) bool {
	return f.was.TextLength > 0 && f.End.Answer.TextLength == store.UnknownLength && f.End.Answer.Problem == ""
}

// wasFile reports whether a download has become a web page, which may be a viewer or an apology.
func wasFile(f *Fate) bool {
	return f.was.TextLength == store.UnknownLength && !f.HadName() && f.End.Answer.TextLength != store.UnknownLength
}

var holdingWords = regexp.MustCompile(`(?i)maintenance|coming.?soon|back.?soon|under.?construction|suspended|/install\b|setup-config|wartung`)

// isHoldingPage reports whether a start page has lost all its links and most of its text, or has newly come to say that the site is away.
func isHoldingPage(f *Fate) bool {
	was, is := f.was, f.End.Answer
	if is.TextLength == store.UnknownLength || !f.existed {
		return false
	}
	saidSo := holdingWords.MatchString(f.address().Path() + was.Name.Title + was.Name.Heading)
	saysSo := holdingWords.MatchString(is.Title+is.Heading) && (3*is.TextLength < 2*was.TextLength || f.End.Address != f.address())
	return was.HasLinks && !is.HasLinks && was.TextLength > max(line, 2*is.TextLength) || !saidSo && (saysSo || holdingWords.MatchString(f.End.Address.Path()))
}

// findUniform spots a folder whose pages differed in length, and are now much the same: their titles were carried over, and not their content.
func (c comparison) findUniform(fates []*Fate) {
	const leastSpread, shrunk = 40, 4
	var byFolder lists.Groups[string, []*Fate]
	for _, f := range fates {
		if f.was.TextLength > 0 && f.End.Answer.TextLength > 0 && f.was.Address == f.Page.Address && !IsArchive(f.Page.Address) && f.was.Name.Matches(c.nameOf(f.End)) {
			folder := byFolder.At(path.Dir(strings.TrimSuffix(f.End.Address.Path(), "/")), nil)
			*folder = append(*folder, f)
		}
	}
	all := countOf(fates)
	for _, folder := range byFolder.Values {
		if differentPages(folder) <= mostAtOther || 10*countOf(folder).Clicks < all.Clicks {
			continue
		}
		_, was := spreadOf(lists.Map(folder, func(f *Fate) int32 { return f.was.TextLength }))
		usual, is := spreadOf(lists.Map(folder, func(f *Fate) int32 { return f.End.Answer.TextLength }))
		for _, f := range folder {
			if was >= leastSpread && was > shrunk*is && f.End.Answer.TextLength < usual+was && !f.hasSameText() {
				f.lose(Uniform)
			}
		}
	}
}

// spreadOf returns the median of some lengths, and their median distance from it.
func spreadOf(lengths []int32) (median, spread int32) {
	slices.Sort(lengths)
	median = lengths[len(lengths)/2]
	distances := lists.Map(lengths, func(length int32) int32 { return max(length-median, median-length) })
	slices.Sort(distances)
	return median, distances[len(distances)/2]
}
