package impact

import (
	"slices"
	"testing"
)

func TestATitleIsCutAtItsSeparators(t *testing.T) {
	for title, want := range map[string][]string{
		"Oak table | Shop":            {"oak table", "shop"},
		"Help: returns – Shop » Home": {"help", "returns", "shop", "home"},
		"[New] Hand-made 3:1 a/b｜店":   {"new", "hand made 3 1 a b", "店"},
		"Shop -- Shop :: -5% -":       {"shop", "5"},
		"- | :":                       nil,
	} {
		if got := partsOf(title); !slices.Equal(got, want) {
			t.Errorf("%q has the parts %q, want %q", title, got, want)
		}
	}
}
