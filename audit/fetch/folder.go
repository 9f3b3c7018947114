package fetch

import (
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"robotaudit/audit/weburl"
)

// folder answers from built files as a static host would. Going through an
// [os.Root] keeps ".." and symbolic links from leading outside it.
type folder struct {
	root *os.Root
	base weburl.URL
}

func (f folder) RoundTrip(request *http.Request) (*http.Response, error) {
	requested := request.URL.Opaque
	mount := strings.TrimSuffix(f.base.Path(), "/")
	name, inside := strings.CutPrefix(requested, mount)
	if !inside || name != "" && name[0] != '/' {
		return nil, ErrOtherOrigin
	}
	if unescaped, err := url.PathUnescape(name); err == nil { // a lone "%" is part of the name
		name = unescaped
	}
	name = "." + name

	for _, file := range []string{name, name + ".html", name + "/index.html", name + "/index.htm"} {
		if info, err := f.root.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if strings.HasPrefix(file, name+"/") && !strings.HasSuffix(requested, "/") {
			location := url.URL{Opaque: requested + "/", RawQuery: request.URL.RawQuery}
			return answer(http.StatusMovedPermanently, http.Header{"Location": {location.RequestURI()}}), nil
		}
		return f.serve(file)
	}
	if _, err := f.root.Lstat(name); errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	return answer(http.StatusNotFound, http.Header{}), nil
}

func (f folder) serve(name string) (*http.Response, error) {
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	response := answer(http.StatusOK, http.Header{"Content-Type": {mediaTypeOf(name, file)}})
	response.Body = file
	return response, nil
}

// mediaTypeOf claims no charset, so that a page's own declaration decides.
// Text under an unknown name gets no type, as it may be a page.
func mediaTypeOf(name string, file *os.File) string {
	if known, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";"); known != "" {
		return known
	}
	var head [512]byte
	n, _ := file.ReadAt(head[:], 0) // reading the body meets any error again
	if sniffed := http.DetectContentType(head[:n]); !strings.HasPrefix(sniffed, "text/") {
		return sniffed
	}
	return ""
}

func answer(status int, header http.Header) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: http.NoBody}
}

// Mount returns the path that the audited folder is served under, or "/".
func (c *Client) Mount() string {
	if c.options.Folder == nil {
		return "/"
	}
	return strings.TrimSuffix(c.options.LiveURL.Path(), "/") + "/"
}
