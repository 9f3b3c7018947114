package sheet

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestWhatIsTooLargeIsNotHeldInMemory(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "list"))
	must(t, err)
	defer file.Close()
	must(t, file.Truncate(MaxBytes+1))
	var part bytes.Buffer
	packer := gzip.NewWriter(&part)
	_, err = packer.Write(make([]byte, 1<<20))
	must(t, err, packer.Close())

	for name, read := range map[string]func() (any, error){
		"file":   func() (any, error) { return Load(file, MaxBytes) },
		"stream": func() (any, error) { return Load(io.NewSectionReader(file, 0, MaxBytes+1), MaxBytes) },
		"gzip":   func() (any, error) { return Read(bytes.Repeat(part.Bytes(), MaxBytes>>20+1)) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read()
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrTooLarge) || took > MaxBytes/3 {
			t.Errorf("%s: %v, after taking %d MB", name, err, took>>20)
		}
	}
}

func TestAStreamIsLoadedWholeUpToItsLimit(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, text := range []string{"", "/a", "/a\n/b"} {
		if data, err := Load(strings.NewReader(text), 5); string(data) != text || err != nil {
			t.Errorf("got %q, %v; want %q", data, err, text)
		}
	}
	if _, err := Load(strings.NewReader("/a\n/bc"), 5); !errors.Is(err, ErrTooLarge) {
		t.Errorf("one byte more: %v", err)
	}
	if left, err := os.ReadDir(temporary); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
