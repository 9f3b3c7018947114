package settings

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A Source is where a robots.txt is: in a file, on standard input or at a URL.
type Source struct {
	path    string
	Address weburl.URL // zero unless it is at a URL
}

// ParseSource reads a path, "-" or a URL. A site's address means its /robots.txt.
func ParseSource(typed string) (Source, error) {
	if !weburl.HasScheme(typed) && !isBareAddress(typed) {
		return Source{path: typed}, nil
	}
	address, err := weburl.ParseTyped(typed)
	if address.Path() == "/" && !strings.Contains(address.Query(), "robots") { // WordPress also serves the file at /?robots=1
		address = address.Origin().RobotsTxt()
	}
	return Source{Address: address}, audit.BadInput(err)
}

// isBareAddress tells example.com from a file. A missing robots.new or
// robots.live is a typo, although those endings are domains too.
func isBareAddress(typed string) bool {
	if info, err := os.Stat(typed); err == nil && !info.IsDir() {
		return false
	}
	host, _, _ := strings.Cut(strings.ToLower(typed), "/")
	return weburl.StartsWithHost(typed) && !strings.HasPrefix(host, "robots") && !strings.Contains(host, ".txt.")
}

// Read returns the file, with the options' credentials sent only if it is on options.Site.
// A site that has no /robots.txt, or whose file cannot be read, is a result and no error.
func (s Source) Read(ctx context.Context, stdin io.Reader, options fetch.Options) (robotsfile.File, error) {
	if s.Address.IsZero() {
		body, err := Read(s.path, stdin, fetch.Text().MaxBytes)
		return robotsfile.Given(Name(s.path), body), err
	}
	file := robotsfile.Live(ctx, s.Address, options)
	switch {
	case ctx.Err() != nil:
		return file, ctx.Err()
	case file.Robots.Outcome == store.RobotsMissing && s.Address != s.Address.Origin().RobotsTxt():
		return file, audit.BadInputf("there is no file at %s: %s", s.Address, file.Robots.Detail)
	}
	return file, nil
}

// Robots reads one or more robots.txt files, and fails on any whose rules cannot be known.
func (c Connection) Robots(ctx context.Context, stdin io.Reader, typed ...string) ([]robotsfile.File, error) {
	sources := make([]Source, len(typed))
	var origins []weburl.Origin
	var err error
	for i := range typed {
		if sources[i], err = ParseSource(typed[i]); err != nil {
			return nil, err
		}
		origins = append(origins, sources[i].Origins()...)
	}
	options, err := c.Among(origins)
	if err != nil {
		return nil, err
	}
	files := make([]robotsfile.File, len(sources))
	for i, source := range sources {
		if files[i], err = source.Read(ctx, stdin, options); err != nil {
			return nil, err
		}
		if !files[i].Robots.Outcome.Known() {
			return nil, fmt.Errorf("%s: %s", files[i].Name, files[i].Answer())
		}
	}
	return files, nil
}

// Origins returns the origin that reading the source contacts, if there is one.
func (s Source) Origins() []weburl.Origin {
	if s.Address.IsZero() {
		return nil
	}
	return []weburl.Origin{s.Address.Origin()}
}

// ReadOverride reads a file that is to replace a site's own, and so must exist.
// It returns nil for an empty source, and never otherwise.
func ReadOverride(ctx context.Context, typed string, stdin io.Reader, options fetch.Options) ([]byte, error) {
	if typed == "" {
		return nil, nil
	}
	source, err := ParseSource(typed)
	if err != nil {
		return nil, err
	}
	file, err := source.Read(ctx, stdin, options)
	switch robots := file.Robots; {
	case err != nil:
		return nil, err
	case !robots.Outcome.Known():
		return nil, fmt.Errorf("cannot read %s: %s", file.Name, robots.Detail)
	case robots.Outcome == store.RobotsMissing:
		return nil, audit.BadInputf("there is no file at %s: %s", file.Name, robots.Detail)
	}
	return append([]byte{}, file.Robots.Body...), nil
}
