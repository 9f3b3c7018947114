package compare

import (
	"testing"

	"robotaudit/matcher/agents"
)

func TestName(t *testing.T) {
	for value, want := range map[string]string{
		"Googlebot/2.1":               "Googlebot",
		"MJ12bot/1.4":                 "MJ12bot",
		"ltx71 - (http://ltx71.com/)": "ltx71",
		"Site Sucker 2 (Mac)":         "Site Sucker 2",
	} {
		if got := Name(agents.Builtin(), value); got != want {
			t.Errorf("%q names %q, want %q", value, got, want)
		}
	}
}
