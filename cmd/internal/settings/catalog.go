package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"robotaudit/audit"
	"robotaudit/audit/sheet"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
)

const maxCatalogBytes = 8 << 20

var errLargeCatalog = fmt.Errorf("it is too large: a catalogue may have %s crawlers and %d MB", words.Number(agents.MaxRows), maxCatalogBytes>>20)

// ReadCatalog returns the known agents with those of a user's file, which is a
// table or the robots.json of the ai.robots.txt project.
func ReadCatalog(known agents.Catalogue, path string) (agents.Catalogue, error) {
	if path == Stdin {
		return nil, audit.BadInputf("the catalogue cannot come from standard input: save it in a file")
	}
	data, err := Read(path, nil, maxCatalogBytes+1)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch start := bytes.TrimSpace(text); {
	case len(data) > maxCatalogBytes:
		err = errLargeCatalog
	case err != nil:
	case bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")):
		known, err = withNames(known, text)
	default:
		known, err = withTable(known, data)
	}
	if err != nil {
		return nil, audit.BadInputf("%s: %w", path, err)
	}
	return known, nil
}

// withNames takes only the keys: the values are prose, from which no purpose can be read.
func withNames(known agents.Catalogue, text []byte) (agents.Catalogue, error) {
	var names map[string]struct{}
	err := json.Unmarshal(text, &names)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil {
		return nil, errors.New("the only JSON that is read is ai.robots.txt's robots.json: give your own crawlers as CSV or xlsx")
	}
	if len(names) > agents.MaxRows {
		return nil, errLargeCatalog
	}
	return known.WithNames(slices.Sorted(maps.Keys(names))), nil
}

// withTable takes the first sheet that has a column of tokens.
func withTable(known agents.Catalogue, data []byte) (agents.Catalogue, error) {
	sheets, err := sheet.Read(data)
	if err != nil {
		return nil, err
	}
	for _, table := range sheets {
		var rows []agents.Row // from the header on
		for row, err := range table.Rows() {
			switch {
			case err != nil:
				return nil, err
			case len(rows) > agents.MaxRows:
				return nil, errLargeCatalog
			case strings.EqualFold(row.Cell(0), "total"):
			case rows != nil || agents.Row(row).IsHeader():
				rows = append(rows, agents.Row(row))
			}
		}
		if rows != nil {
			return known.Extend(rows[0], rows[1:])
		}
	}
	return nil, errors.New(`no column is headed "token": start with headings such as token,operator,purpose, as "robotaudit agents --format csv" prints them`)
}
