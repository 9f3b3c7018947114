package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain makes text from a site or a user safe to show: it cannot move the
// cursor, start a line of its own, or reorder the text around it.
func Plain(text string) string {
	for i := range len(text) { // millions of cells pass through here, nearly all plain already
		if text[i] < ' ' || text[i] > '~' {
			return strings.Map(plainRune, text)
		}
	}
	return text
}

func plainRune(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\u2028', r == '\u2029':
		return utf8.RuneError
	}
	return r
}

// Clip cuts text to at most n characters.
func Clip(text string, n int) string {
	if len(text) <= n || utf8.RuneCountInString(text) <= n {
		return text
	}
	return string([]rune(text)[:n-1]) + "…"
}
