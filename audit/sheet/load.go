package sheet

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// Load returns all of a file or a stream, and refuses one of over [MaxBytes] before it is in memory.
func Load(r io.Reader) ([]byte, error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return loadSized(file, info.Size())
		}
	}
	const small = 16 << 20
	start, err := io.ReadAll(io.LimitReader(r, small))
	if err != nil || len(start) < small {
		return start, err
	}
	return loadLong(io.MultiReader(bytes.NewReader(start), r))
}

// loadLong measures a stream by copying it to a temporary file.
func loadLong(r io.Reader) (_ []byte, err error) {
	file, err := os.CreateTemp("", "robotaudit-sheet")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close(), os.Remove(file.Name())) }()
	size, err := io.Copy(file, io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return loadSized(io.NewSectionReader(file, 0, size), size)
}

func loadSized(r io.Reader, size int64) ([]byte, error) {
	if size > MaxBytes {
		return nil, errBytes
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := data.ReadFrom(io.LimitReader(r, MaxBytes+1))
	return data.Bytes(), err
}
