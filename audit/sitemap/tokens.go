package sitemap

import (
	"bytes"
	"encoding/xml"
	"html"
	"strings"
	"unicode/utf8"
)

const xmlSpace = " \t\r\n"

// tagName returns the name of a raw tag, prefix included.
func tagName(raw []byte) []byte {
	name := bytes.TrimLeft(raw, "</")
	for i, c := range name {
		if c <= ' ' || c == '/' || c == '>' {
			return name[:i]
		}
	}
	return name
}

// attribute returns the value of an attribute in a raw tag, or "". The tokenizer
// would decode it by the rules of HTML, which turn "&reg_id=" into "®_id=".
func attribute(tag, name string) string {
	for {
		before, after, found := strings.Cut(tag, "=")
		after = strings.TrimLeft(after, xmlSpace)
		if !found || after == "" {
			return ""
		}
		var value string
		if quote := after[:1]; quote == `"` || quote == "'" {
			value, tag, _ = strings.Cut(after[1:], quote)
		} else {
			value, tag, _ = strings.Cut(strings.TrimSuffix(after, ">"), " ")
		}
		before = strings.TrimRight(before, xmlSpace)
		if strings.EqualFold(before[strings.LastIndexAny(before, xmlSpace)+1:], name) {
			return unescape(value)
		}
	}
}

// unescape decodes whole references and leaves any other "&" as it stands, so
// that "&copy=3" survives.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	var decoded strings.Builder
	for {
		before, after, found := strings.Cut(text, "&")
		decoded.WriteString(before)
		if !found {
			return decoded.String()
		}
		if name := referenceName(after); inXML(name) || xml.HTMLEntity[name] != "" {
			decoded.WriteString(html.UnescapeString("&" + name + ";"))
			text = after[len(name)+1:]
		} else {
			decoded.WriteByte('&')
			text = after
		}
	}
}

func hasBareAmpersand(raw []byte) bool {
	_, rest, found := bytes.Cut(raw, []byte("&"))
	if !found {
		return false
	}
	for afterAmpersand := range strings.SplitSeq(string(rest), "&") {
		if !inXML(referenceName(afterAmpersand)) {
			return true
		}
	}
	return false
}

// referenceName returns the text between an "&" and a ";" close behind it, or "".
func referenceName(afterAmpersand string) string {
	const longest = len("#x0010FFFF;")
	return afterAmpersand[:max(0, strings.IndexByte(afterAmpersand[:min(len(afterAmpersand), longest)], ';'))]
}

// inXML reports whether XML itself defines a reference.
func inXML(name string) bool {
	switch name {
	case "amp", "lt", "gt", "quot", "apos":
		return true
	}
	number, isNumeric := strings.CutPrefix(name, "#")
	return isNumeric && number != "" && strings.Trim(number, "x0123456789abcdefABCDEF") == ""
}

func hasBadBytes(raw []byte) bool {
	for _, c := range raw {
		if c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return true
		}
	}
	return !utf8.Valid(raw)
}
