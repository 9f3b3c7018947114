// Package templates holds the HTML, CSS and JavaScript of every page. They are
// embedded, need no build step, and load nothing from outside.
package templates

import (
	"embed"
	"html/template"
	"io/fs"

	"robotaudit/matcher/words"
)

//go:embed *.html *.css *.js
var files embed.FS

// Page parses the named files, of which the first is the page, with the shared
// parts of layout.html. A page may use its own functions and these:
//
//	style, script    a file of this package, to put inline
//	number, count    1,200 and 1,200 pages
//	percent, list    12% and "a, b and c"
func Page(functions template.FuncMap, names ...string) (*template.Template, error) {
	return template.New(names[0]).Funcs(template.FuncMap{
		"style":   inline[template.CSS],
		"script":  inline[template.JS],
		"number":  words.Number[int],
		"count":   words.Count[int],
		"percent": words.Percent,
		"list":    words.List,
	}).Funcs(functions).ParseFS(files, append([]string{"layout.html"}, names...)...)
}

// Files returns the files, for pages that link to their styles and scripts.
func Files() fs.FS { return files }

func inline[T ~string](name string) (T, error) {
	content, err := files.ReadFile(name)
	return T(content), err
}
