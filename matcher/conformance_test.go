package matcher

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"
)

// conformanceFile reads a file of the third-party conformance data, which is
// kept outside the repository.
func conformanceFile(t testing.TB, name string) []byte {
	t.Helper()
	dir := os.Getenv("ROBOTAUDIT_CONFORMANCE")
	if dir == "" {
		t.Skip("set ROBOTAUDIT_CONFORMANCE to the folder of conformance data")
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rawTarget cuts the path and query from a URL with no normalising, which is
// how the reference verdicts were made.
func rawTarget(url string) string {
	url, _, _ = strings.Cut(url, "#")
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	start := strings.IndexAny(url, "/?;")
	if start < 0 {
		return "/"
	}
	return "/" + strings.TrimPrefix(url[start:], "/")
}

func TestGoogleSpecCases(t *testing.T) {
	// Google cuts these agents' names at a digit or a space; we match them whole.
	departures := []string{
		"correctness/user-agent-name.textproto#1.2",
		"stress/369883.textproto#1.7", "stress/369883.textproto#1.8", "stress/860237.textproto#1.9",
	}
	cases := 0
	for line := range bytes.Lines(conformanceFile(t, "spec-cases.jsonl")) {
		var c struct {
			Source, Agent, URL string
			Robots             []byte `json:"robots_b64"`
			Allowed            bool
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases++
		got := Parse(c.Robots).Select(Crawler{Token: c.Agent}).Compile().match(rawTarget(c.URL)).Allowed()
		if want := c.Allowed != slices.Contains(departures, c.Source); got != want {
			t.Errorf("%s: allowed is %v, want %v", c.Source, got, want)
		}
	}
	if cases != 400 {
		t.Errorf("ran %d cases, want 400", cases)
	}
}

type referenceRow struct {
	file, agent, target string
	allowed             bool
	line                int
}

func referenceRows(t testing.TB) []referenceRow {
	t.Helper()
	unpacked, err := gzip.NewReader(bytes.NewReader(conformanceFile(t, "real-verdicts.tsv.gz")))
	if err != nil {
		t.Fatal(err)
	}
	var rows []referenceRow
	scanner := bufio.NewScanner(unpacked)
	for scanner.Scan() {
		cells := strings.Split(scanner.Text(), "\t")
		line, err := strconv.Atoi(cells[4])
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, referenceRow{cells[0], cells[1], rawTarget(cells[2]), cells[3] == "1", line})
	}
	if scanner.Err() != nil || len(rows) != 207_080 {
		t.Fatalf("read %d rows, want 207080: %v", len(rows), scanner.Err())
	}
	return rows
}

func TestGoogleVerdictsOnRealFiles(t *testing.T) {
	compiled := map[[2]string]*Rules{}
	for _, row := range referenceRows(t) {
		key := [2]string{row.file, row.agent}
		if compiled[key] == nil {
			compiled[key] = Parse(conformanceFile(t, "real/"+row.file)).Select(Crawler{Token: row.agent}).Compile()
		}
		if got := compiled[key].Decide(row.target); got.Allowed() != row.allowed || got.Line() != row.line {
			t.Fatalf("%+v: got allowed %v by line %d", row, got.Allowed(), got.Line())
		}
	}
}

func BenchmarkRealFiles(b *testing.B) {
	rows := referenceRows(b)
	for _, name := range []string{"protego--patient.info.txt", "protego--www.screwfix.com.txt", "protego--www.runescape.com.txt"} {
		var targets []string
		for _, row := range rows {
			if row.file == name && row.agent == "Googlebot" {
				targets = append(targets, row.target)
			}
		}
		data := conformanceFile(b, "real/"+name)
		b.Run(name+"/ours", func(b *testing.B) {
			rules := Parse(data).Select(Crawler{Token: "Googlebot"}).Compile()
			for i := 0; b.Loop(); i++ {
				rules.Decide(targets[i%len(targets)])
			}
		})
		b.Run(name+"/temoto", func(b *testing.B) {
			parsed, err := robotstxt.FromBytes(data)
			if err != nil {
				b.Fatal(err)
			}
			group := parsed.FindGroup("Googlebot")
			for i := 0; b.Loop(); i++ {
				group.Test(targets[i%len(targets)])
			}
		})
	}
}
