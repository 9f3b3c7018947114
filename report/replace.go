package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// A file is a report and the function that writes it.
type file struct {
	name  string
	write func(io.Writer) error
}

// replace writes every file under another name and renames none until all are
// whole, so that a failure leaves the earlier reports as they were.
func replace(dir string, files []file) error {
	temporary := func(f file) string { return filepath.Join(dir, "."+f.name+".new") }
	var writers errgroup.Group
	for _, f := range files {
		writers.Go(func() error {
			if err := create(temporary(f), f.write); err != nil {
				return fmt.Errorf("writing %s: %w", filepath.Join(dir, f.name), withoutPath(err))
			}
			return nil
		})
	}
	err := writers.Wait()
	for _, f := range files {
		if err == nil {
			err = os.Rename(temporary(f), filepath.Join(dir, f.name))
		}
		if err != nil {
			_ = os.Remove(temporary(f)) // the next run overwrites any that is left
		}
	}
	return err
}

func create(path string, write func(io.Writer) error) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<16)
	err = write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, out.Close())
}

// withoutPath drops the temporary file's name from an error.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}

// remove removes those of the named files that exist.
func remove(dir string, names ...string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
