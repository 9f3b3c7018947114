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

	"robotaudit/audit/redirects"
	"robotaudit/audit/weburl"
)

// A Folder answers from built files as a static host would. Going through an
// [os.Root] keeps ".." and symbolic links from leading outside it.
type Folder struct {
	root *os.Root
	base weburl.URL
	host redirects.Host
}

// OpenFolder opens the files that will be served at base. A host takes rules only from the root of a site.
func OpenFolder(name string, base weburl.URL) (*Folder, error) {
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	f := &Folder{root: root, base: base}
	if base.Path() == "/" {
		if f.host, err = redirects.ReadHost(root.FS(), base.Origin()); err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	return f, nil
}

// RoundTrip answers from a file, unless a rule of the folder's says otherwise.
func (f *Folder) RoundTrip(request *http.Request) (*http.Response, error) {
	address := f.base.Origin().At(request.URL.RequestURI())
	response, err := f.file(request.URL.Opaque, request.URL.RawQuery)
	if err != nil {
		return nil, err
	}
	if status, to := f.host.Rule(address, response.StatusCode != http.StatusNotFound); status != 0 {
		if err := response.Body.Close(); err != nil {
			return nil, err
		}
		if response, err = f.ruled(status, to); err != nil {
			return nil, err
		}
	}
	f.host.AddHeaders(response.Header, address)
	if response.Header.Get("Basic-Auth") != "" { // Netlify's way to ask for a password
		return answer(http.StatusUnauthorized, http.Header{}), response.Body.Close()
	}
	return response, nil
}

// ruled answers as a rule of the folder's says.
func (f *Folder) ruled(status int, to weburl.URL) (*http.Response, error) {
	switch {
	case status != http.StatusOK:
		return answer(status, http.Header{"Location": {to.String()}}), nil
	case to.Origin().Site() != f.base.Origin().Site(), strings.HasPrefix(to.Path(), "/.netlify/"):
		return nil, errProxied
	}
	response, err := f.file(to.Path(), "")
	if err == nil && response.StatusCode == http.StatusMovedPermanently {
		return f.file(to.Path()+"/", "")
	}
	return response, err
}

// file answers from the files alone.
func (f *Folder) file(requested, query string) (*http.Response, error) {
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
			location := url.URL{Opaque: requested + "/", RawQuery: query}
			return answer(http.StatusMovedPermanently, http.Header{"Location": {location.RequestURI()}}), nil
		}
		return f.serve(file)
	}
	if _, err := f.root.Lstat(name); errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	return answer(http.StatusNotFound, http.Header{}), nil
}

func (f *Folder) serve(name string) (*http.Response, error) {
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
