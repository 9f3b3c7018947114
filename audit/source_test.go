package audit_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
)

func TestParseSource(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", fstest.MapFS{"public/index.html": {}, "example.com/audit.db": {}, "list.csv": {}}))
	for _, c := range []struct{ site, base, want string }{
		{"example.com", "", "https://example.com/ from https://example.com"},
		{" HTTP://Example.com:80/robots.txt ", "", "http://example.com/ from http://example.com"},
		{"ann:secret@example.com/blog", "", "https://example.com/blog from https://example.com"},
		{"staging.test/shop", "example.com", "https://example.com/shop from https://staging.test"},
		{"public", "example.com/docs", "https://example.com/docs/ from https://example.com public"},
		{"public", "", "public is a folder: say where it will be served"},
		{"./missing", "example.com", "there is no folder ./missing"},
		{"./list.csv", "", "./list.csv is a file"},
		{"list.csv", "", "list.csv is a file"},
		{"ftp://example.com", "", "not an http or https address"},
		{"https://ann:secret@exa mple.com", "", `"…@exa mple.com" is not a valid address`},
		{"https://ann:secret%@example.com", "", "give the password in ROBOTAUDIT_AUTH"},
	} {
		base, _ := weburl.ParseTyped(c.base) // zero if there is none
		source, err := audit.ParseSource(c.site, base)
		got := fmt.Sprint(source.Start, " from ", source.Server, " ", source.Folder)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
			t.Errorf("%q with the base %q gives %q, want %q", c.site, c.base, got, c.want)
		}
	}
}
