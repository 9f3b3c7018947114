package finding

import (
	"strings"
	"testing"
)

func TestSeverityNames(t *testing.T) {
	for _, severity := range []Severity{Notice, Warning, Critical} {
		var read Severity
		if err := read.UnmarshalText([]byte(strings.ToUpper(severity.String()))); err != nil || read != severity {
			t.Errorf("%s was read as %s: %v", severity, read, err)
		}
	}
	if _, err := ParseSeverity("error"); err == nil {
		t.Error(`"error" was taken for a severity`)
	}
}
