package check

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

// A Patch is a cause's lines of the suggested robots.txt, and what they do.
type Patch struct {
	Diff           string       // unified
	Fixed          int          // the cause's URLs: an edit that leaves one wrong is not offered
	Allows, Blocks []weburl.URL // the other URLs whose verdicts change
}

// patchFor returns the step that removes a cause, if one does for good.
func patchFor(cause *Cause, steps []draft) *Patch {
	at := len(steps)
	for at > 1 && cause.repair.works(steps[at-1].file) {
		at--
	}
	if at == len(steps) {
		return nil
	}
	patch := &Patch{Diff: udiff.Unified("robots.txt", "robots.txt", plainText(steps[at-1].file), plainText(steps[at].file)), Fixed: len(cause.URLs)}
	listed := map[weburl.URL]bool{}
	for _, a := range cause.URLs {
		listed[a.URL.Address] = true
	}
	for _, shift := range steps[at].shifts {
		switch {
		case listed[shift.address]:
		case shift.allowed:
			patch.Allows = append(patch.Allows, shift.address)
		default:
			patch.Blocks = append(patch.Blocks, shift.address)
		}
		listed[shift.address] = true
	}
	return patch
}

// plainText has plain line endings, as a diff shows them.
func plainText(file *matcher.File) string {
	var text strings.Builder
	for _, line := range file.Lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}
