//go:build lab

package labtest

import "testing"

// TestAudit audits each changed site with no earlier audit to compare with.
func TestAudit(t *testing.T) {
	each(t, []table{wordpressChanges, mediawikiChanges, dokuwikiChanges}, func(t *testing.T, s site, c change, accident bool) {
		checkAlarm(t, s.audit(t, c, t.TempDir()), accident)
	})
}

// TestAuditTwice audits into one folder before and after each change, so that
// pages which were indexable before count as wanted.
func TestAuditTwice(t *testing.T) {
	each(t, []table{wordpressOverTime, mediawikiOverTime, dokuwikiOverTime}, func(t *testing.T, s site, c change, accident bool) {
		dir := t.TempDir()
		s.audit(t, change{}, dir)
		checkAlarm(t, s.audit(t, c, dir), accident)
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
