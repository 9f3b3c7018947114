package matcher

import "testing"

func TestEncode(t *testing.T) {
	for text, want := range map[string]string{
		"/a b/café":      "/a%20b/caf%C3%A9",
		"/{x}'?{x}'":     "/%7Bx%7D'?{x}%27",
		"/50%-off/%2f|*": "/50%-off/%2F|*",
	} {
		if got := Encode(text); got != want || !IsTarget(got) || IsTarget(text) {
			t.Errorf("Encode(%q) = %q, want the target %q", text, got, want)
		}
	}
}

func TestIsTargetRefusesDotSegmentsInThePath(t *testing.T) {
	for text, want := range map[string]bool{"a": false, "/a/..": false, "/%2E/a": false, "/.a/...": true, "/?/../": true} {
		if got := IsTarget(text); got != want {
			t.Errorf("IsTarget(%q) = %v, want %v", text, got, want)
		}
	}
}
