package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"robotaudit/audit"
	"robotaudit/audit/sheet"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// Name returns what to call a file in a message.
func Name(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// OneStdin refuses to read standard input as more than one of the files.
func OneStdin(paths ...string) error {
	if first := slices.Index(paths, Stdin); first >= 0 && slices.Contains(paths[first+1:], Stdin) {
		return audit.BadInputf(`only one file can come from standard input: give a name in place of the other "-"`)
	}
	return nil
}

// Read returns a file's first limit bytes, never as nil.
func Read(name string, stdin io.Reader, limit int64) ([]byte, error) {
	return readWith(name, stdin, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, limit)) })
}

// ReadWhole refuses a file of over limit bytes with [sheet.ErrTooLarge], before it is in memory.
func ReadWhole(name string, stdin io.Reader, limit int64) ([]byte, error) {
	return readWith(name, stdin, func(r io.Reader) ([]byte, error) {
		data, err := sheet.Load(r, limit)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Name(name), err)
		}
		return data, nil
	})
}

func readWith(name string, stdin io.Reader, read func(io.Reader) ([]byte, error)) ([]byte, error) {
	if name == Stdin {
		data, err := read(stdin)
		return data, audit.BadInput(err)
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, audit.BadInputf("there is no file %s: check the path", name)
	}
	if err != nil {
		return nil, audit.BadInput(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, audit.BadInputf("%s is a folder: name a file in it", name)
	}
	data, err := read(file)
	return data, audit.BadInput(err)
}

// A List says where a list of URLs is, and how to read it.
type List struct {
	File         string
	Name         string // what messages call it, if not File
	URLColumn    string
	WeightColumn string
}

// Read reads the list, and says what it held. Bare paths in it are on base, which may be zero.
func (l List) Read(stdin io.Reader, base weburl.URL, say func(string)) (urllist.List, error) {
	data, err := ReadWhole(l.File, stdin, sheet.MaxBytes)
	if err != nil {
		return urllist.List{}, err
	}
	list, err := urllist.Read(data, urllist.Options{Base: base, URLColumn: l.URLColumn, WeightColumn: l.WeightColumn})
	name, hint := cmp.Or(l.Name, Name(l.File)), ""
	switch {
	case err == nil:
		say(name + ": " + list.Summary())
		return list, nil
	case errors.Is(err, weburl.ErrNeedsBase):
		hint = "; say which site with --base-url"
	case errors.Is(err, urllist.ErrWeight):
		hint = "; or set --weight-column to " + urllist.NoWeights
	case errors.Is(err, urllist.ErrWhichURLs):
		hint = ", or choose with --url-column"
	case errors.Is(err, urllist.ErrWhichWeight):
		hint = ", or choose with --weight-column"
	case errors.Is(err, urllist.ErrIndex):
		hint = "; an audit can follow one whose address is given with --sitemap"
	}
	return list, audit.BadInputf("%s: %w%s", name, err, hint)
}
