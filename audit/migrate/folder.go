package migrate

import (
	"io/fs"
	"path"
	"strings"

	"robotaudit/audit/redirects"
	"robotaudit/audit/weburl"
)

// FileNames are the names of all that a folder of built files holds, in lower case. They save
// asking it for each old address of a large map. With none, any address may have a file.
type FileNames map[string]bool

// ReadFileNames returns none if the folder has rules of its own, or if part of it
// cannot be listed: the audit then meets that error, and reports it.
func ReadFileNames(folder fs.FS) FileNames {
	names := FileNames{}
	err := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		names[strings.ToLower(path.Base(name))] = true
		return err
	})
	if err != nil || names[redirects.HostFile] {
		return nil
	}
	return names
}

// mayServe is false only for an address that is sure to answer 404. Systems differ in how they spell an escaped name.
func (n FileNames) mayServe(address weburl.URL) bool {
	name := strings.ToLower(path.Base(address.Path()))
	return n == nil || name == "/" || strings.Contains(name, "%") || n[name] || n[name+".html"]
}
