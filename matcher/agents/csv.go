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

// A column ties a heading of the CSV form to a field.
type column struct {
	heading string
	cell    string // the field's value as text
	set     func(cell string) error
}

func (a *Agent) columns() []column {
	return []column{
		text("token", &a.Token), text("operator", &a.Operator), text("purpose", &a.Purpose),
		text("kind", &a.Kind), text("obeys", &a.Obeys), text("fallback", &a.Fallback),
		boolean("ignores_star", &a.IgnoresStar), boolean("core", &a.Core), text("successor", &a.Successor),
		text("effect", &a.Effect), text("source", &a.Source), text("evidence", &a.Evidence), text("note", &a.Note),
		boolean("crawl_delay", &a.CrawlDelay), boolean("media_only", &a.MediaOnly), text("fetched_by", &a.FetchedBy),
		text("product", &a.Product), text("caveat", &a.Caveat), text("user_agent", &a.UserAgent),
		boolean("runs_javascript", &a.RunsJavaScript),
		text("ranges", &a.Ranges), text("reverse_dns", &a.ReverseDNS), days("robots_delay_days", &a.RobotsDelayDays),
	}
}

func text[T ~string](heading string, field *T) column {
	return column{heading, string(*field), func(cell string) error {
		*field = T(cell)
		return nil
	}}
}

func boolean(heading string, field *bool) column {
	return column{heading, strconv.FormatBool(*field), func(cell string) (err error) {
		if *field, err = strconv.ParseBool(cell); err != nil {
			return errors.New("must be true or false")
		}
		return nil
	}}
}

func days(heading string, field *int) column {
	cell := ""
	if *field > 0 {
		cell = strconv.Itoa(*field)
	}
	return column{heading, cell, func(cell string) (err error) {
		if *field, err = strconv.Atoi(cell); err != nil || *field < 1 || *field > 365 {
			return errors.New("must be a whole number from 1 to 365")
		}
		return nil
	}}
}

// Header returns the headings of a catalogue's CSV form.
func Header() []string {
	return lists.Map(new(Agent).columns(), func(c column) string { return c.heading })
}

// Row returns the agent's cells under [Header].
func (a Agent) Row() []string {
	return lists.Map(a.columns(), func(c column) string { return c.cell })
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
		if row[i] == "" {
			continue
		}
		if err := column.set(row[i]); err != nil {
			return fmt.Errorf("%s %w", column.heading, err)
		}
	}
	return nil
}
