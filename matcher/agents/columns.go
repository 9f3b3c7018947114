package agents

import (
	"errors"
	"net/url"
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
		text("token", &a.Token), text("operator", &a.Operator), oneOf("purpose", &a.Purpose, purposes()...),
		oneOf("kind", &a.Kind, CrawlerKind, ControlToken), oneOf("obeys", &a.Obeys, Obeys, MayNotObey, Disobeys, ObeysNotKnown), text("fallback", &a.Fallback),
		boolean("ignores_star", &a.IgnoresStar), boolean("core", &a.Core), text("successor", &a.Successor),
		text("effect", &a.Effect), text("source", &a.Source), text("evidence", &a.Evidence), text("note", &a.Note),
		boolean("crawl_delay", &a.CrawlDelay), boolean("media_only", &a.MediaOnly), text("fetched_by", &a.FetchedBy),
		text("product", &a.Product), text("caveat", &a.Caveat), text("user_agent", &a.UserAgent),
		boolean("runs_javascript", &a.RunsJavaScript),
		list("ranges", &a.Ranges, rangesURL), list("reverse_dns", &a.ReverseDNS, hostSuffix), days("robots_delay_days", &a.RobotsDelayDays),
	}
}

func text(heading string, field *string) column {
	return column{heading, *field, func(cell string) error {
		*field = cell
		return nil
	}}
}

func oneOf[T ~string](heading string, field *T, values ...T) column {
	return column{heading, string(*field), func(cell string) error {
		names := lists.Map(values, func(value T) string { return string(value) })
		i := slices.IndexFunc(names, func(name string) bool { return lettersAndDigits(name) == lettersAndDigits(cell) })
		if i < 0 {
			return errors.New("must be one of " + strings.Join(names, ", "))
		}
		*field = values[i]
		return nil
	}}
}

// A spreadsheet saves true and false in its own language.
const (
	trueWords  = "true yes 1 wahr vrai verdadero vero verdadeiro waar sant sann sand tosi prawda pravda igaz doğru истина"
	falseWords = "false no 0 falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis yanliş ложь"
)

func boolean(heading string, field *bool) column {
	return column{heading, strconv.FormatBool(*field), func(cell string) error {
		cell = strings.ToLower(cell)
		if *field = slices.Contains(strings.Fields(trueWords), cell); !*field && !slices.Contains(strings.Fields(falseWords), cell) {
			return errors.New("must be true or false")
		}
		return nil
	}}
}

func list(heading string, field *List, parse func(item string) (string, error)) column {
	return column{heading, string(*field), func(cell string) (err error) {
		items := List(strings.ReplaceAll(cell, ",", " ")).Items()
		for i, item := range items {
			if items[i], err = parse(item); err != nil {
				return err
			}
		}
		*field = List(strings.Join(items, " "))
		return nil
	}}
}

func rangesURL(item string) (string, error) {
	if address, err := url.Parse(item); err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return "", errors.New("must be the URLs of lists of addresses, such as https://example.com/bot.json")
	}
	return item, nil
}

// hostSuffix starts at a dot, so that notgooglebot.com is not googlebot.com.
func hostSuffix(item string) (string, error) {
	name := strings.ToLower(strings.Trim(item, "*."))
	if !strings.Contains(name, ".") || strings.ContainsAny(name, "/:*") {
		return "", errors.New("must be the endings of host names, such as .crawl.example.com")
	}
	return "." + name, nil
}

func days(heading string, field *int) column {
	cell := ""
	if *field > 0 {
		cell = strconv.Itoa(*field)
	}
	return column{heading, cell, func(cell string) (err error) {
		if *field, err = strconv.Atoi(strings.TrimSuffix(cell, ".0")); err != nil || *field < 1 || *field > 365 {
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
