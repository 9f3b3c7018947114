package accesslog

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func eachLine(log string, edit func(line string) string) string {
	var edited strings.Builder
	for line := range strings.Lines(log) {
		edited.WriteString(edit(line))
	}
	return edited.String()
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	for _, format := range []string{"nginx-main", "caddy", "iis", "google-cloud-array"} {
		log := sample(t, "formats/"+format+".log")
		windows := strings.ReplaceAll(log, "\n", "\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		zstandard := string(zstd.EncodeTo(nil, []byte(log)))
		for name, file := range map[string]string{
			"gzip": gzipped(t, log), "zstd": zstandard, "BOM and CRLF": "\uFEFF" + windows, "UTF-16": utf16, "gzip of UTF-16": gzipped(t, utf16),
			"CR": strings.ReplaceAll(log, "\n", "\r"), "no last newline": strings.TrimSpace(log), "blank lines": "\n \n" + log + "\n\n", "truncated in place": strings.Repeat("\x00", 2*MaxLine) + log,
		} {
			checkRequests(t, format+", "+name, file, Fields{}, wantRequests())
		}
		joined := log + gzipped(t, log) + gzipped(t, log) + "\uFEFF" + log + gzipped(t, log) + zstandard + zstandard
		checkRequests(t, format+", joined", joined, Fields{}, slices.Repeat(wantRequests(), 7))
	}
	for _, format := range []string{"nginx-main", "caddy"} {
		log := sample(t, "formats/"+format+".log")
		for name, edit := range map[string]func(string) string{
			"syslog":        func(line string) string { return "Jan  2 17:53:40 web server[12]: " + line },
			"kubectl":       func(line string) string { return "[pod/web/server] " + line },
			"Docker's file": func(line string) string { return `{"log":` + strconv.Quote(line) + `,"stream":"stdout"}` + "\n" },
		} {
			checkRequests(t, format+", "+name, eachLine(log, edit), Fields{}, wantRequests())
		}
	}
}

func TestUnreadableLinesAreCountedAndNumbered(t *testing.T) {
	lines := slices.Collect(strings.Lines(sample(t, "formats/apache-combined.log")))
	good, inAgent := lines[0], len(lines[0])-5
	log := good + "\n" +
		good[:inAgent] + "\n" +
		good[:inAgent] + good +
		strings.Replace(good, "Googlebot", strings.Repeat("x", 3*blockSize), 1) +
		strings.Replace(good, ":23:23:", ":25:23:", 1) +
		sample(t, "formats/caddy.log")[:400] + "\n" +
		"noise\n" + lines[1] + sample(t, "formats/cloudflare.log")
	got, err := read(log+good[:inAgent], Fields{}, func(*Entry) {})
	want := Summary{Lines: 12, Unreadable: 6, FirstUnreadable: []int{3, 4, 5, 6, 7}, NoAgent: 2, Internal: 1, Unfinished: true}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestALogThatIsBeingWrittenGivesOnlyWholeRequests(t *testing.T) {
	for _, format := range []string{"apache-combined", "cloudflare", "google-cloud-array", "vercel", "cloudfront", "alb"} {
		log := sample(t, "formats/"+format+".log")
		for size := 0; size < len(log); size += 7 {
			var got []string
			summary, err := read(log[:size], Fields{}, func(e *Entry) { got = append(got, request(e)) })
			_, tooEarly := errors.AsType[*NotLogError](err)
			if err != nil && !tooEarly || summary.Unreadable > 0 || !slices.Equal(got, wantRequests()[:len(got)]) {
				t.Fatalf("%s at %d bytes: %q, %+v, %v", format, size, got, summary, err)
			}
		}
	}
}

func TestALogOfManyBlocks(t *testing.T) {
	const copies = 5000
	log := strings.Repeat(sample(t, "formats/nginx-main.log"), copies)
	got, err := Read(iotest.HalfReader(strings.NewReader(gzipped(t, log))), Fields{}, func(*Entry) error { return nil })
	if diff := cmp.Diff(Summary{Lines: 3 * copies, NoAgent: copies}, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestACutArchiveIsAnError(t *testing.T) {
	log := sample(t, "formats/nginx-main.log")
	for _, packed := range []string{gzipped(t, log), string(zstd.EncodeTo(nil, []byte(log)))} {
		if _, err := read(packed[:len(packed)-20], Fields{}, func(*Entry) {}); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALineCostsNoAllocation(t *testing.T) {
	const line = `www.site.test:443 192.0.2.1 - - [02/Jan/2027:10:12:24 +0100] "GET /a?b HTTP/1.1" 200 5 "https://a.test/" "Bot" "192.0.2.9"` + "\n"
	log := strings.Repeat(line, 5000)
	allocations := testing.AllocsPerRun(1, func() {
		if _, err := read(log, Fields{}, classify); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 500 {
		t.Errorf("5,000 lines made %v allocations", allocations)
	}
}

// classify asks what tells a crawler's line, or a referred visitor's, from the rest.
func classify(e *Entry) { _, _, _, _ = e.Host(), e.UserAgent(), e.Referrer(), e.Query() }

func BenchmarkRead(b *testing.B) {
	for _, format := range []string{"nginx-main", "iis", "alb", "nginx-json", "caddy", "cloudflare"} {
		b.Run(format, func(b *testing.B) { benchmark(b, strings.Repeat(sample(b, "formats/"+format+".log"), 20_000)) })
	}
	b.Run("real", func(b *testing.B) { benchmark(b, strings.Repeat(realLog(b, "elastic-apache-2015"), 20)) })
}

func benchmark(b *testing.B, log string) {
	lines := 0
	for b.Loop() {
		summary, err := read(log, Fields{}, classify)
		if err != nil {
			b.Fatal(err)
		}
		lines += summary.Lines
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(lines), "ns/line")
}
