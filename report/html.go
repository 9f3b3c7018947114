package report

import (
	"io"

	"robotaudit/audit"
)

func writeHTML(w io.Writer, r *audit.Result, brand Brand) error {
	_, err := io.WriteString(w, r.Headline().Text+brand.Name)
	return err
}
