package web

import (
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"robotaudit/audit/sitetest"
)

func TestUploadingALog(t *testing.T) {
	t.Parallel()
	s := start(t, Access{})
	page := s.ended(s.post("/audits", url.Values{"site": {sitetest.Serve(t, shop()).URL}}))
	upload := func(path, since, log string, ticked ...string) reply {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		must(t, form.WriteField("robots-since", since))
		for _, name := range ticked {
			must(t, form.WriteField(name, "on"))
		}
		file, err := form.CreateFormFile("log", "access.log")
		must(t, err)
		_, err = io.WriteString(file, log)
		must(t, err)
		must(t, form.Close())
		return s.do(http.MethodPost, path+"/logs", body.String(), "Content-Type", form.FormDataContentType())
	}
	s.get(page.path + "/runs/1/file/report.html").lacks("#visits")
	// This operator has no list to download, and no names to look up.
	const line = `10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET /cart/a HTTP/1.1" 200 5 "-" "Bytespider"` + "\n"
	upload(page.path, "2026-01-01", line+strings.Repeat("\n", maxFormBytes)+"noise\n").
		says("#imported", "Read 2 lines; 1 unreadable. The report now has 1 hit by 1 crawler").says("#files", "violations.csv")
	for _, path := range []string{page.path, page.path + "/runs/1"} {
		s.get(path+"/file/report.html").says("#visits", "Disallow: /cart/")
	}
	upload(page.path, "", line).says("#imported", "1 counted before").says("#logs", "Forget the logs")
	upload(page.path, "", strings.Replace(line, "/cart/a", "/blog/oak", 1), "replace").says("#imported", "The report now has 1 hit")

	upload(page.path, "", "no log\n").says("main", "Nothing was imported")
	upload(page.path, "", "other.test:443 "+line).says("main", "give it with “The site's name in the log”.")
	upload(page.path, "soon", line).says("main", "a day in the past")
	sitetest.Equal(t, upload("/audits/unknown.example", "", line).status, http.StatusNotFound)
}
