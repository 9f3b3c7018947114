package web

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A folder is the output folder. No name or link leads out of it.
type folder string

// isSiteName reports whether a name can be that of a site's folder.
func isSiteName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && !strings.HasPrefix(name, ".")
}

// open opens a plain file in a site's folder.
func (f folder) open(site, name string) (*os.File, fs.FileInfo, error) {
	if !isSiteName(site) {
		return nil, nil, errNoPage
	}
	file, err := os.OpenInRoot(string(f), filepath.Join(site, name))
	if err != nil {
		return nil, nil, errNoPage
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, errors.Join(errNoPage, file.Close())
	}
	return file, info, nil
}

func (f folder) has(site, name string) bool {
	file, _, err := f.open(site, name)
	return err == nil && file.Close() == nil
}

func (f folder) read(site, name string) ([]byte, error) {
	file, _, err := f.open(site, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// dirFor returns the folder for a site's next audit.
func (f folder) dirFor(site string) (string, error) {
	if !isSiteName(site) {
		return "", fmt.Errorf("%q is not a host name: write it like https://example.com", site)
	}
	dir := filepath.Join(string(f), site)
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a link or a file, so no audit is written there: move it aside", dir)
	}
	return dir, nil
}

// write replaces a file in a site's folder, whole or not at all.
func (f folder) write(site, name string, content io.Reader) error {
	path := filepath.Join(site, name)
	return f.change(func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, err := root.Create(path + ".new")
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		if err := errors.Join(err, file.Close()); err != nil {
			return errors.Join(err, root.Remove(path+".new"))
		}
		return root.Rename(path+".new", path)
	})
}

// remove removes a file or a folder from a site's folder, if it is there.
func (f folder) remove(site, name string) error {
	return f.change(func(root *os.Root) error { return root.RemoveAll(filepath.Join(site, name)) })
}

func (f folder) change(change func(*os.Root) error) error {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	return errors.Join(change(root), root.Close())
}
