package redirects

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"robotaudit/audit/sheet"
	"robotaudit/matcher/lists"
)

// A dialect is the sheet that one program writes, and the way its server matches rows.
type dialect struct {
	names     string         // the headings that it writes
	telling   int            // how many of those, from the left, a sheet must have
	from, to  string         // two of the names
	signature *regexp.Regexp // its rows with tabs between the cells, if they are known without headings

	bare     bool     // paths come without their first slash
	anySlash bool     // a row applies with or without a trailing slash
	trims    bool     // patterns see the path with no slash at either end
	flagged  bool     // only a row that says so is a pattern
	inOrder  bool     // a pattern wins over the literal rows below it
	nowhere  string   // the target that it writes for a conditional row
	regexp   compiler // for the rows that say they are regular expressions
}

func handMade() dialect { return dialect{regexp: sheetRegexp} }

func dialects() []dialect {
	return []dialect{{ // WordPress Redirection; whether it ignores the slash is a setting that is not exported
		names: "source,target,regex,code,type,hits,title,status", telling: 4, from: "source", to: "target",
		signature: regexp.MustCompile(`^[^\t]+\t[^\t]*\t[01]\t(0|[2-5]\d\d)\t`),
		flagged:   true, inOrder: true, nowhere: "/unknown",
		regexp: func(d draft) (*pattern, error) {
			return pattern{form: pathAndQuery, splices: true}.compile(d.from, d.anyCase)
		},
	}, { // Yoast
		names: "origin,target,type,format", telling: 4, from: "origin", to: "target",
		signature: regexp.MustCompile(`(?i)^[^\t]+\t[^\t]*\t\d{3}\t(plain|regex)\t`),
		bare:      true, anySlash: true, flagged: true,
		regexp: func(d draft) (*pattern, error) {
			return pattern{form: pathAndQuery}.compile(allowSlash(d.from), d.anyCase)
		},
	}, { // Rank Math
		names: "id,source,matching,destination,type,category,status,ignore", telling: 4, from: "source", to: "destination",
		signature: regexp.MustCompile(`(?i)^\d*\t[^\t]+\t(exact|contains|start|end|regex)\t[^\t]*\t\d{3}\t`),
		bare:      true, anySlash: true, flagged: true, trims: true,
		regexp: func(d draft) (*pattern, error) {
			return pattern{form: trimmedPath}.compile(strings.Trim(d.from, "/"), false) // it ignores case in exact rows only
		},
	}, { // Magento
		names: "request path,target path", telling: 2, from: "request path", to: "target path",
		bare: true, anySlash: true, flagged: true, regexp: sheetRegexp,
	}, { // Magento's rows with no headings, which could as well be made by hand
		names: "request path,target path,redirect type", telling: 3, from: "request path", to: "target path",
		signature: regexp.MustCompile(`^[^/\t:][^\t:]*\t[^\t]+\t(0|30[12])\t+$`),
		bare:      true, regexp: sheetRegexp,
	}, { // robotaudit's own suggestions
		names: "old,new,evidence,old title,new title,clicks", telling: 6, from: "old", to: "new",
		flagged: true, regexp: sheetRegexp,
	}}
}

// isShopify asks for its two headings alone, since hand-made sheets use them too.
func isShopify(headings sheet.Row) bool {
	return slices.Equal(slices.DeleteFunc(names(headings), func(name string) bool { return name == "" || name == "id" }),
		[]string{"redirect from", "redirect to"})
}

// names returns headings in one spelling.
func names(headings sheet.Row) []string {
	return lists.Map(headings.Cells, func(heading string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	})
}

// heads reports whether a row is the dialect's headings.
func (d dialect) heads(row sheet.Row) bool {
	found := append(names(row), "id") // which people leave out
	return !slices.ContainsFunc(row.Cells, isRooted) &&
		!slices.ContainsFunc(strings.Split(d.names, ",")[:d.telling], func(name string) bool { return !slices.Contains(found, name) })
}

// missingHeadings returns the headings for rows that have none, if every full row is the dialect's.
func (d dialect) missingHeadings(head []sheet.Row) (headings sheet.Row, found bool) {
	if d.signature == nil {
		return headings, false
	}
	for _, row := range head {
		switch {
		case d.signature.MatchString(strings.Join(row.Cells, "\t") + "\t"):
			found = true
		case isComment(row), isTotal(row):
		case !found && row.Filled() == 1 && !isRooted(row.Cells[0]): // a title
			headings.Number = row.Number
		case !found && !slices.ContainsFunc(row.Cells, isRooted), row.Cell(d.telling-1) != "":
			return headings, false
		}
	}
	headings.Cells = strings.Split(d.names, ",")
	return headings, found
}
