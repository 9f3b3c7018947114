package migrate

import (
	"io/fs"
	"path"
	"strings"

	"robotaudit/audit/redirects"
	"robotaudit/audit/weburl"
)

// A FolderIndex tells which addresses a folder of built files may answer, which saves asking it
// for each old address of a large map. By a nil index, it may answer any.
type FolderIndex struct {
	site  weburl.Origin
	names map[string]bool // of all that it holds, in lower case
	host  redirects.Host
}

// IndexFolder returns nil if part of the folder cannot be read: the audit then meets that error, and reports it.
func IndexFolder(folder fs.FS, site weburl.Origin) *FolderIndex {
	names := map[string]bool{}
	listErr := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		names[strings.ToLower(path.Base(name))] = true
		return err
	})
	host, hostErr := redirects.ReadHost(folder, site)
	if listErr != nil || hostErr != nil {
		return nil
	}
	return &FolderIndex{site, names, host}
}

// mayServe is false only for an address that is sure to answer 404. Systems differ in how they spell an escaped name.
func (f *FolderIndex) mayServe(address weburl.URL) bool {
	name := strings.ToLower(path.Base(address.Path()))
	if f == nil || name == "/" || strings.Contains(name, "%") || f.names[name] || f.names[name+".html"] {
		return true
	}
	status, _ := f.host.Rule(address.On(f.site), false)
	return status != 0
}
