package page

import (
	"bytes"
	"iter"
	"strings"
)

// attributes are those of the current tag that matter here, nil when absent.
type attributes struct {
	href, src, srcset, poster []byte
	rel, as, hreflang, kind   []byte
	name, content, httpEquiv  []byte
}

func (s *scanner) attributes() (tag attributes) {
	for more := true; more; {
		var key, value []byte
		key, value, more = s.tokenizer.TagAttr()
		if field := tag.field(key); field != nil {
			*field = value
		}
	}
	return tag
}

func (a *attributes) field(key []byte) *[]byte {
	switch string(key) {
	case "href":
		return &a.href
	case "src":
		return &a.src
	case "srcset":
		return &a.srcset
	case "poster":
		return &a.poster
	case "rel":
		return &a.rel
	case "as":
		return &a.as
	case "hreflang":
		return &a.hreflang
	case "type":
		return &a.kind
	case "name":
		return &a.name
	case "content":
		return &a.content
	case "http-equiv":
		return &a.httpEquiv
	}
	return nil
}

// hasWord reports whether a space-separated attribute holds one of the words.
func hasWord(attribute []byte, words ...string) bool {
	for field := range bytes.FieldsSeq(attribute) {
		for _, word := range words {
			if strings.EqualFold(string(field), word) {
				return true
			}
		}
	}
	return false
}

// srcsetURLs yields a srcset's addresses. Each runs to the next white space,
// so it may hold commas; its descriptor runs to the next comma.
func srcsetURLs(srcset []byte) iter.Seq[[]byte] {
	const space = " \t\n\f\r"
	return func(yield func([]byte) bool) {
		for {
			if srcset = bytes.TrimLeft(srcset, space+","); len(srcset) == 0 {
				return
			}
			end := bytes.IndexAny(srcset, space)
			if end < 0 {
				end = len(srcset)
			}
			address := bytes.TrimRight(srcset[:end], ",")
			if !yield(address) {
				return
			}
			_, srcset, _ = bytes.Cut(srcset[len(address):], []byte(","))
		}
	}
}
