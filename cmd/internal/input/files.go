package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"robotaudit/audit/table"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// read returns a file's first limit bytes, never as nil.
func read(name string, stdin io.Reader, limit int64) ([]byte, error) {
	if name == Stdin {
		return io.ReadAll(io.LimitReader(stdin, limit))
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s: check the path", name)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file in it", name)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// A List says where a list of URLs is, and how to read it.
type List struct {
	File         string
	URLColumn    string
	WeightColumn string
}

// Read reads the list. Bare paths in it are on base, which may be zero.
func (l List) Read(stdin io.Reader, base weburl.URL) (urllist.List, error) {
	data, err := read(l.File, stdin, table.MaxBytes+1) // one more, so that the reader refuses it
	if err != nil {
		return urllist.List{}, err
	}
	list, err := urllist.Read(data, urllist.Options{Base: base, URLColumn: l.URLColumn, WeightColumn: l.WeightColumn})
	hint := ""
	switch {
	case err == nil:
		return list, nil
	case errors.Is(err, urllist.ErrNeedsBase):
		hint = "; say which site with --base-url"
	case errors.Is(err, urllist.ErrWeight):
		hint = "; or pass --weight-column " + urllist.NoWeights
	case errors.Is(err, urllist.ErrIndex):
		hint = "; audit can follow one given as --sitemap URL"
	}
	return list, fmt.Errorf("%s: %w%s", l.File, err, hint)
}
