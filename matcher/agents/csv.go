package agents

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"robotaudit/matcher/lists"
)

// A column ties a heading of the CSV form to a field, which is text or else a boolean.
type column struct {
	heading string
	text    *string
	boolean *bool
}

func (a *Agent) columns() []column {
	return []column{
		{"token", &a.Token, nil}, {"operator", &a.Operator, nil}, {"purpose", (*string)(&a.Purpose), nil},
		{"kind", (*string)(&a.Kind), nil}, {"obeys", (*string)(&a.Obeys), nil}, {"fallback", &a.Fallback, nil},
		{"ignores_star", nil, &a.IgnoresStar}, {"core", nil, &a.Core}, {"successor", &a.Successor, nil},
		{"effect", &a.Effect, nil}, {"source", &a.Source, nil}, {"evidence", &a.Evidence, nil}, {"note", &a.Note, nil},
		{"crawl_delay", nil, &a.CrawlDelay}, {"media_only", nil, &a.MediaOnly}, {"fetched_by", &a.FetchedBy, nil},
		{"product", &a.Product, nil}, {"caveat", &a.Caveat, nil}, {"user_agent", &a.UserAgent, nil},
		{"runs_javascript", nil, &a.RunsJavaScript},
	}
}

// Header returns the headings of a catalogue's CSV form.
func Header() []string {
	return lists.Map(new(Agent).columns(), func(c column) string { return c.heading })
}

// Row returns the agent's cells under [Header].
func (a Agent) Row() (cells []string) {
	for _, column := range a.columns() {
		if column.text != nil {
			cells = append(cells, *column.text)
		} else {
			cells = append(cells, strconv.FormatBool(*column.boolean))
		}
	}
	return cells
}

// Parse reads a catalogue in its CSV form. Every token that a row refers to must have a row.
func Parse(in io.Reader) (Catalogue, error) {
	rows, err := csv.NewReader(in).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || !slices.Equal(rows[0], Header()) {
		return nil, errors.New("row 1: the headings must be " + strings.Join(Header(), ","))
	}
	catalogue := make(Catalogue, len(rows)-1)
	for i, row := range rows[1:] {
		if err := catalogue[i].read(row); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+2, err)
		}
	}
	for i, agent := range catalogue {
		for _, token := range []string{agent.Fallback, agent.Successor, agent.FetchedBy} {
			if token != "" && !Has(catalogue, token) {
				return nil, fmt.Errorf("row %d: it refers to %s, which has no row", i+2, token)
			}
		}
		if fallback, known := catalogue.Lookup(agent.Fallback); known && fallback.Operator == agent.Operator {
			catalogue[i].Family = fallback.Token
		}
	}
	return catalogue, nil
}

func (a *Agent) read(row []string) error {
	for i, column := range a.columns() {
		if column.text != nil {
			*column.text = row[i]
			continue
		}
		value, err := strconv.ParseBool(row[i])
		if err != nil {
			return fmt.Errorf("%s must be true or false", column.heading)
		}
		*column.boolean = value
	}
	return nil
}
