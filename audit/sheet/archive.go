package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// damaged wraps a decoder's error and shows none of its words, which would tell a user nothing.
func damaged(err error) error {
	return fmt.Errorf("it is damaged or incomplete: export it again%.0w", err)
}

// gunzip unpacks twice, the first time only to learn the size, which a gzip file need not state truly.
func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, damaged(err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, MaxBytes+1))
	if err := cmp.Or(err, r.Reset(bytes.NewReader(data))); err != nil {
		return nil, damaged(err)
	}
	return loadSized(r, size, MaxBytes)
}

// readZip reads a workbook, which is a zip too, or else the text files inside.
func readZip(data []byte) ([]Sheet, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	left := uint64(MaxBytes) // archive/zip holds each file to its declared size
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return nil, errOver(MaxBytes)
		}
		left -= file.UncompressedSize64
	}
	if _, err := fs.Stat(archive, workbookPart); err == nil {
		return readWorkbook(data, archive)
	}

	var sheets []Sheet
	for _, file := range archive.File {
		isText := slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(path.Ext(file.Name)))
		if !isText || strings.HasPrefix(path.Base(file.Name), ".") { // macOS adds a "._" twin of each file
			continue
		}
		sheet, err := readPacked(file)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", file.Name, err)
		}
		sheets = append(sheets, sheet)
	}
	if sheets == nil {
		return nil, errors.New("it is neither an xlsx workbook nor a zip of CSV files: unpack it, or save it as xlsx or CSV")
	}
	return sheets, nil
}

func readPacked(file *zip.File) (Sheet, error) {
	r, err := file.Open()
	if err != nil {
		return Sheet{}, damaged(err)
	}
	defer r.Close()
	data, err := loadSized(r, int64(file.UncompressedSize64), MaxBytes)
	if err != nil {
		return Sheet{}, damaged(err)
	}
	return readText(file.Name, data)
}
