package web

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
)

func TestATextBoxKeepsAFilesBytes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"\nUser-agent: *\n", "\rDisallow: /", "\r\nAllow: /", "a", "é", "\xe9", "\xe8", "\x00", "\r", "\n", " "})
	rapid.Check(t, func(t *rapid.T) {
		file := []byte(rapid.SampledFrom([]string{"", byteOrderMark + "User-agent: *\n"}).Draw(t, "start") + strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		posted := strings.ReplaceAll(inBox(string(file)), "\n", "\r\n")
		if got := fromBox(posted, file); !bytes.Equal(got, file) {
			t.Fatalf("untouched, %q comes back as %q", file, got)
		}
		commented := fromBox("# note\r\n"+posted, file)
		if outcome := compare.Files(agents.Builtin(), matcher.Parse(file), matcher.Parse(commented)).Outcome; outcome != compare.Equivalent {
			t.Fatalf("with a comment, %q comes back as %q, which is %s", file, commented, outcome)
		}
	})
}
