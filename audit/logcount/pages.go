package logcount

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// IsServed reports whether a status means that the client has what it asked for. Bot challenges answer 202.
func IsServed(status int) bool {
	return status/100 == 2 && status != http.StatusAccepted || status == http.StatusNotModified
}

// IsPage reports whether a path and query look like a page's or a document's, and not like those of a file that pages load.
func IsPage(target string) bool {
	file, _, _ := strings.Cut(target, "?")
	return slices.Contains([]string{"", ".html", ".htm", ".shtml", ".xhtml", ".php", ".asp", ".aspx", ".jsp", ".do", ".cfm", ".pdf"}, strings.ToLower(path.Ext(file)))
}

// Folder returns the top-level folder of a path and query, such as "/blog/", or "/" if it is in none.
func Folder(target string) string {
	file, _, _ := strings.Cut(target, "?")
	return file[:strings.IndexByte(file[1:], '/')+2]
}
