package job

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"robotaudit/audit"
	"robotaudit/cmd/internal/settings"
)

// A logFile is a file that may be an access log.
type logFile struct {
	path     string
	isNamed  bool  // by itself, so it must be one
	checksum int64 // of its path, size and time, which changes when it does
}

// findLogs expands folders and patterns.
func findLogs(paths []string) (files []logFile, err error) {
	for _, path := range paths {
		found, err := logsAt(path)
		if err == nil && found == nil {
			err = fmt.Errorf("there is no log at %s: check the path", path)
		}
		if err != nil {
			return nil, audit.BadInput(explainDenial(err))
		}
		files = append(files, found...)
	}
	return files, settings.OneStdin(paths...)
}

func logsAt(path string) (files []logFile, err error) {
	if path == settings.Stdin {
		return []logFile{{path: path, isNamed: true}}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return logsIn(path)
	case err == nil:
		return []logFile{logFileOf(path, info, true)}, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	matches, err := filepath.Glob(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, match := range matches {
		found, err := logsIn(match)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// logsIn returns the plain files at or below a path. It follows links to files, and leaves out what is hidden.
func logsIn(path string) (files []logFile, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist): // rotated away, or a dead link
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []logFile{logFileOf(path, info, false)}, nil
	case !info.IsDir():
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		below := filepath.Join(path, entry.Name())
		if target, err := os.Stat(below); strings.HasPrefix(entry.Name(), ".") || err == nil && target.IsDir() && !entry.IsDir() {
			continue
		}
		found, err := logsIn(below)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, err
}

func logFileOf(path string, info fs.FileInfo, isNamed bool) logFile {
	return logFile{path, isNamed, int64(xxhash.Sum64String(fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())))}
}

func explainDenial(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: run as a user who may read the logs, such as one in the group adm", err)
	}
	return err
}
