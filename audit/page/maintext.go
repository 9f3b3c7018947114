package page

import (
	"bytes"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"
)

// furniture is what surrounds a page's own content, or is not shown.
const furniture = `head, script, style, noscript, svg, template:not([shadowrootmode]), nav, aside, footer, body > header, body > * > header, dialog,
	[role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=alertdialog],
	body [id*="cookie" i], body [class*="cookie-" i], body [id*="consent" i], body [class*="consent" i], body [id^="onetrust"]`

// MainText returns how many bytes of text a page has outside its menus, footers and banners, without
// white space. A described picture counts as a caption would. It builds a tree, so it is for few pages.
func MainText(body []byte, contentType string) (int32, error) {
	const caption = 60
	text, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return 0, err
	}
	document, err := goquery.NewDocumentFromReader(text)
	if err != nil {
		return 0, err
	}
	document.Find(furniture).Not(":has(main, h1)").Remove()
	content := document.Find("main, [role=main]")
	if content.Length() != 1 {
		content = document.Selection
	}
	length := caption * content.Find(`img[alt]:not([alt=""])`).Length()
	for word := range strings.FieldsSeq(content.Text()) {
		length += len(word)
	}
	return int32(length), nil
}
