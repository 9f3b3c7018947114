package page

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// furniture is what surrounds a page's own content, stands in for it, or is not shown.
const furniture = `head, script, style, noscript, svg, template:not([shadowrootmode]), nav, aside, footer, body > header, body > * > header, dialog,
	[role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=alertdialog], [role=alert], [role=progressbar], body [id^=onetrust]`

// furnitureName matches the ids and classes that sites give such parts.
var furnitureName = regexp.MustCompile(`(?i)(^|[\s_-])(footer|masthead|navbar|sidebar|breadcrumbs?|cookies?|consent|spinner|skeleton|loader)($|[\s_-])|(^|\s)(site-|page-)?(header|nav|menu)($|\s)`)

// Content is what a page has of its own, outside its menus, footers, banners and main heading.
type Content struct {
	Texts   []string // without white space
	Objects int      // pictures, recordings, frames and forms
	Players int      // those of them that are not pictures or forms
	InMain  bool     // it is only what the main element holds

	hasSentence bool
}

// Length returns the bytes of text. An object counts as its caption would, and a whole sentence is never less than one.
func (c Content) Length() (length int) {
	const caption = 60
	for _, text := range c.Texts {
		length += len(text)
	}
	if c.hasSentence {
		length = max(length, caption)
	}
	return length + caption*c.Objects
}

// SaysLoading reports whether some text tells the visitor to wait.
func (c Content) SaysLoading() bool { return slices.ContainsFunc(c.Texts, loading.MatchString) }

const loadingWords = `loading|pleasewait|lädt|wirdgeladen|chargement|cargando|caricamento|carregando|laden|загрузка|読み込み中|加载中`

// These are matched against text without its white space.
var (
	loading     = regexp.MustCompile(`(?i)^(` + loadingWords + `)`)
	placeholder = regexp.MustCompile(`(?i)` + loadingWords + `|javascript|\.\.$`)
)

// ContentOf builds a tree, so it is for few pages. To measure two forms of one page alike, give the first's InMain as preferMain.
func ContentOf(body []byte, contentType string, preferMain bool) (Content, error) {
	text, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return Content{}, err
	}
	document, err := goquery.NewDocumentFromReader(text)
	if err != nil {
		return Content{}, err
	}
	named := document.Find("body [id], body [class]").FilterFunction(func(_ int, element *goquery.Selection) bool {
		return furnitureName.MatchString(element.AttrOr("id", "") + " " + element.AttrOr("class", ""))
	})
	document.Find(furniture).AddSelection(named).Not("main, :has(main, article, h1)").Remove()
	document.Find("h1").Remove()
	var content Content
	root := document.Selection
	if main := document.Find("main, [role=main]"); preferMain && main.Length() == 1 {
		root, content.InMain = main, true
	}
	content.Players = root.Find(`video, audio, iframe, embed, object, canvas`).Length()
	content.Objects = content.Players + root.Find(`img:not([src*=spin], [src*=loading], [src*=loader], [src*=logo], [width="1"]), form`).Length()
	for node := range root.Nodes[0].Descendants() {
		if words := strings.Fields(node.Data); node.Type == html.TextNode && len(words) > 0 {
			text := strings.Join(words, "")
			content.Texts = append(content.Texts, text)
			content.hasSentence = content.hasSentence || node.Parent.Data == "p" && len(words) > 1 && strings.HasSuffix(text, ".") && !placeholder.MatchString(text)
		}
	}
	return content, nil
}
