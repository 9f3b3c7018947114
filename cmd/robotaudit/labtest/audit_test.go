//go:build lab

package labtest

import (
	"testing"

	"robotaudit/audit/browser"
)

// TestAudit audits each changed site with no earlier audit to compare with.
func TestAudit(t *testing.T) {
	each(t, []table{wordpressChanges, mediawikiChanges, dokuwikiChanges}, func(t *testing.T, s site, c change, accident bool) {
		checkAlarm(t, s.audit(t, c, t.TempDir()), accident)
	})
}

// TestAuditTwice audits into one folder before and after each change, so that
// pages which were indexable before count as wanted.
func TestAuditTwice(t *testing.T) {
	tables := []table{wordpressOverTime}
	if !testing.Short() {
		tables = append(tables, mediawikiOverTime, dokuwikiOverTime)
	}
	each(t, tables, func(t *testing.T, s site, c change, accident bool) {
		dir := t.TempDir()
		s.audit(t, change{}, dir)
		checkAlarm(t, s.audit(t, c, dir), accident)
	})
}

// TestRendering audits with a browser: sites whose scripts do not matter raise no alarm, and are only sampled.
func TestRendering(t *testing.T) {
	t.Setenv(browser.Variable, "")
	inPosts := func(code string) change { return inPostHeads("<script>" + code + "</script>") }
	each(t, []table{{
		site: wordpress,
		accidents: map[string]change{
			"script-adds-noindex": inPosts(`document.head.append(Object.assign(document.createElement("meta"), {name: "robots", content: "noindex"}))`),
		},
		harmless: map[string]change{"as-it-is": {}},
	}, {site: dokuwiki, harmless: map[string]change{"as-it-is": {}}}}, func(t *testing.T, s site, c change, accident bool) {
		r := s.audit(t, c, t.TempDir())
		checkAlarm(t, r, accident)
		if r.URLs.Rendered == 0 || !accident && 3*r.URLs.Rendered > r.URLs.Fetched {
			t.Errorf("%d of %d pages were rendered", r.URLs.Rendered, r.URLs.Fetched)
		}
	})
}

func checkAlarm(t *testing.T, r report, accident bool) {
	t.Helper()
	critical := r.ids("critical")
	switch {
	case accident && len(critical) == 0:
		t.Errorf("an accident gave no critical finding; the warnings are %v", r.ids("warning"))
	case !accident && len(critical) > 0:
		t.Errorf("a harmless change gave critical findings: %v", critical)
	case !accident && r.Blind != "":
		t.Errorf("the audit did not see the site: %s", r.Blind)
	case accident:
		t.Logf("critical: %v", critical)
	}
}
