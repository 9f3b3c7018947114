package accesslog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

const (
	gzipMagic = "\x1f\x8b\x08"
	zstdMagic = "\x28\xb5\x2f\xfd"

	maxZstdWindow = 128 << 20 // as the zstd program allows by default
)

// textOf returns a log's text, decompressed and in UTF-8.
func textOf(in io.Reader) (io.Reader, error) {
	text := bufio.NewReader(&unpacker{in: bufio.NewReaderSize(in, 64<<10)})
	mark, err := text.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" {
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(text), nil
	}
	return text, nil
}

// An unpacker reads plain and compressed parts in turn, as "cat access.log*" joins them.
type unpacker struct {
	in     *bufio.Reader
	packed io.Reader // the compressed part being read, if any
	gzip   gzip.Reader
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if u.packed == nil {
			n, err = u.readPlain(p)
		} else if n, err = u.packed.Read(p); errors.Is(err, io.EOF) {
			u.packed, err = nil, nil
		} else if err != nil {
			err = damaged(err)
		}
	}
	return n, err
}

// readPlain reads up to the next compressed part, or opens the one that is next.
func (u *unpacker) readPlain(p []byte) (int, error) {
	next, err := u.in.Peek(len(zstdMagic))
	switch {
	case err != nil && (len(next) == 0 || !errors.Is(err, io.EOF)):
		return 0, err
	case bytes.HasPrefix(next, []byte(gzipMagic)):
		if err := u.gzip.Reset(u.in); err != nil {
			return 0, damaged(err)
		}
		u.gzip.Multistream(false)
		u.packed = &u.gzip
		return 0, nil
	case string(next) == zstdMagic:
		// With a concurrency of 1 it starts no goroutine, and needs no closing.
		u.packed, err = zstd.NewReader(u.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		return 0, err
	}
	if next, err = u.in.Peek(min(len(p), u.in.Buffered())); err != nil {
		return 0, err
	}
	// Servers escape control characters, so gzip's first byte is rare in text.
	if i := bytes.IndexByte(next[1:], gzipMagic[0]); i >= 0 {
		next = next[:1+i]
	}
	return u.in.Read(p[:len(next)])
}

func damaged(err error) error {
	return fmt.Errorf("the compressed data is damaged or cut short%.0w", err) // the decoder's words would tell a user nothing
}
