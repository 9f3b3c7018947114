package fleet

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"robotaudit/audit/sitetest"
)

func TestCollectingLeavesNoFileOfAnEarlierAudit(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	err := errors.Join(
		os.CopyFS(from, fstest.MapFS{"report.html": {}, "report-settings.json": {}}),
		os.CopyFS(to, fstest.MapFS{"report.html": {}, "robots.suggested.txt": {}, "violations.csv": {}, "notes.txt": {}}),
		moveFiles(from, to, false),
	)
	names, listErr := fs.Glob(os.DirFS(to), "*")
	if err != nil || listErr != nil {
		t.Fatal(err, listErr)
	}
	sitetest.Equal(t, names, []string{"notes.txt", "report-settings.json", "report.html"})
}
