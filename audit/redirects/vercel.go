package redirects

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	pathtoregexp "github.com/soongo/path-to-regexp"

	"robotaudit/matcher/lists"
)

type vercelFile struct {
	Redirects     []vercelRedirect `json:"redirects"`
	CleanURLs     bool             `json:"cleanUrls"`
	TrailingSlash *bool            `json:"trailingSlash"`
}

type vercelRedirect struct {
	Source      string            `json:"source"`
	Destination string            `json:"destination"`
	Permanent   *bool             `json:"permanent"`
	StatusCode  int               `json:"statusCode"`
	Has         []json.RawMessage `json:"has"`
	Missing     []json.RawMessage `json:"missing"`
}

func readVercel(text string) ([]Row, error) {
	var file vercelFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		where := ""
		if fault, found := errors.AsType[*json.SyntaxError](err); found {
			where = fmt.Sprintf(" at line %d", 1+strings.Count(text[:fault.Offset], "\n"))
		}
		return nil, fmt.Errorf("it is not a valid vercel.json%s: %w", where, err)
	}
	if len(file.Redirects) == 0 {
		return nil, errors.New(`it is JSON with no "redirects" list, as a vercel.json has: give one of those, or a CSV file`)
	}
	rows, place := make([]Row, len(file.Redirects)), &placing{before: "redirect"}
	for i, redirect := range file.Redirects {
		row, err := file.read(redirect)
		if err := place.put(&row, i+1, err); err != nil {
			return nil, err
		}
		rows[i] = row
	}
	return rows, nil
}

func (f vercelFile) read(r vercelRedirect) (Row, error) {
	if r.Source == "" || r.Destination == "" {
		return Row{}, errors.New(`it needs a "source" and a "destination", as in a vercel.json`)
	}
	d := draft{from: r.Source, to: r.Destination, bare: true}
	if r.Permanent != nil {
		d.Temporary = !*r.Permanent
	} else {
		d.setStatus(cmp.Or(r.StatusCode, 308))
	}
	// Vercel respells an address before it looks at the redirects, so a source in the other spelling is never reached.
	d.off = len(r.Has)+len(r.Missing) > 0 || f.CleanURLs && path.Ext(r.Source) == ".html"
	if f.TrailingSlash != nil && !strings.ContainsAny(r.Source[len(r.Source)-1:], ")?") && r.Source != "/" {
		d.anySlash = true
		d.off = d.off || strings.HasSuffix(r.Source, "/") != (*f.TrailingSlash && !strings.Contains(path.Base(r.Source), "."))
	}
	if _, rest := cutSite(r.Source); strings.ContainsAny(rest, `:(){}*+?\`) {
		d.compile = pathToRegexp
	}
	return d.finish()
}

// pathToRegexp compiles a source with the options that Vercel gives the library of that name.
func pathToRegexp(d draft) (*pattern, error) {
	site, source := cutSite(d.from)
	if d.anySlash {
		source = strings.TrimSuffix(source, "/")
	}
	if strings.HasSuffix(source, "(") || strings.HasSuffix(source, `\`) { // the library would read past the end
		return nil, errors.New("it is cut short")
	}
	var tokens []pathtoregexp.Token
	translated, err := pathtoregexp.PathToRegexp(source, &tokens, &pathtoregexp.Options{Strict: !d.anySlash, Sensitive: true, Delimiter: "/"})
	if err != nil {
		return nil, err
	}
	names := lists.Map(tokens, func(token pathtoregexp.Token) string { return fmt.Sprint(token.Name) })
	return pattern{site: site, names: names}.compile(translated.String(), false)
}
