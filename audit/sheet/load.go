package sheet

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// Load returns all of a file or a stream. One of over limit bytes is refused with [ErrTooLarge] before it is in memory.
func Load(r io.Reader, limit int64) ([]byte, error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return loadSized(file, info.Size(), limit)
		}
	}
	short := min(16<<20, limit) // most streams are, and need no disk
	start, err := io.ReadAll(io.LimitReader(r, short))
	if err != nil || int64(len(start)) < short {
		return start, err
	}
	return loadLong(io.MultiReader(bytes.NewReader(start), r), limit)
}

// loadLong measures a stream by copying it to a temporary file.
func loadLong(r io.Reader, limit int64) (_ []byte, err error) {
	file, err := os.CreateTemp("", "robotaudit-list")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close(), os.Remove(file.Name())) }()
	size, err := io.Copy(file, io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	return loadSized(io.NewSectionReader(file, 0, size), size, limit)
}

// loadSized reads to the end, where a packed file's checksum is tested.
func loadSized(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, errOver(limit)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := data.ReadFrom(r)
	return data.Bytes(), err
}
