package words

import "testing"

func TestClipCountsCharactersAndMarksOnlyACut(t *testing.T) {
	for text, want := range map[string]string{"": "", "café": "café", "cafés": "caf…", "日本語のページ": "日本語…"} {
		if got := Clip(text, 4); got != want {
			t.Errorf("Clip(%q, 4) = %q, want %q", text, got, want)
		}
	}
}
