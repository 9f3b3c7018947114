package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

var errCoding = errors.New("it is compressed in a way that robotaudit cannot read")

const maxCodings = 3

// decoded undoes a response's content codings (RFC 9110, section 8.4). We ask only for gzip,
// but servers send others unasked, and read as it is a robots.txt would seem to allow everything.
func decoded(response *http.Response) (content io.Reader, err error) {
	codings := strings.FieldsFunc(strings.ToLower(strings.Join(response.Header["Content-Encoding"], ",")), func(r rune) bool { return r == ',' || r == ' ' })
	if len(codings) > maxCodings {
		return nil, errCoding
	}
	content = response.Body
	for _, coding := range slices.Backward(codings) {
		content, err = decoder(coding, content)
		if errors.Is(err, io.EOF) { // an empty body is sent as it is
			return http.NoBody, nil
		}
		if errors.Is(err, errCoding) {
			return nil, err
		}
		if err != nil {
			return nil, mark(errDamaged, err)
		}
	}
	return content, nil
}

func decoder(coding string, source io.Reader) (io.Reader, error) {
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(source)
	case "br":
		return brotli.NewReader(source), nil
	case "deflate":
		return inflater(bufio.NewReader(source))
	case "identity", "none", "text", "binary", "utf-8", "utf8", "iso-8859-1", "aws-chunked": // common mistakes, which clients ignore
		return source, nil
	}
	return nil, fmt.Errorf("%w (%.20q)", errCoding, coding)
}

// inflater also reads deflate without its zlib wrapper, as IIS sends it and browsers take it.
func inflater(source *bufio.Reader) (io.Reader, error) {
	const zlibMethod = 8
	start, err := source.Peek(1)
	if err != nil {
		return nil, err
	}
	if start[0]&0x0f == zlibMethod {
		return zlib.NewReader(source)
	}
	return flate.NewReader(source), nil
}
