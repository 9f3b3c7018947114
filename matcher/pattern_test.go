package matcher

import "testing"

func TestBlanketPatterns(t *testing.T) {
	for text, want := range map[string]bool{"": true, "/": true, "*": true, "/*": true, "/*$": true, "*$": true, "/$": false, "/a*": false, "*/*/": false} {
		if IsBlanket(text) != want {
			t.Errorf("IsBlanket(%q) is %v", text, !want)
		}
	}
}
