package input

import (
	"context"
	"fmt"
	"io"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/exit"
	"robotaudit/store"
)

// Robots reads a robots.txt from a file, standard input or a URL; a site's
// address stands for its /robots.txt. The options' credentials go to that URL
// only if it is on options.Site, or if no Site is set.
//
// A file that a server does not have is no error, as it allows everything.
// One that could not be read is.
func Robots(ctx context.Context, source string, stdin io.Reader, options fetch.Options) (store.Robots, error) {
	if !weburl.HasScheme(source) {
		body, err := read(source, stdin, fetch.Text().MaxBytes)
		return robotsfile.Supplied("", body), err
	}
	address, err := audit.ParseAddress(source)
	if err != nil {
		return store.Robots{}, err
	}
	if address.Target() == "/" {
		address = address.Origin().RobotsTxt()
	}
	if options.Site != "" && options.Site != address.Origin() {
		options.Header = nil
	}
	options.Site = address.Origin()
	client := fetch.New(ctx, options)
	defer client.Close()
	robots, _ := robotsfile.FetchAt(ctx, client, address) // the outcome holds the cause
	if !robots.Outcome.Known() {
		return robots, exit.Failed(fmt.Errorf("cannot read %s: %s", address, robots.Detail))
	}
	return robots, nil
}

// StandIn is [Robots] for a file that is to replace a site's own, and so must exist.
// It returns nil for an empty source, and never otherwise.
func StandIn(ctx context.Context, source string, stdin io.Reader, options fetch.Options) ([]byte, error) {
	if source == "" {
		return nil, nil
	}
	robots, err := Robots(ctx, source, stdin, options)
	if err == nil && robots.Outcome == store.RobotsMissing {
		err = fmt.Errorf("--robots: there is no file at that address: %s", robots.Detail)
	}
	return append([]byte{}, robots.Body...), err
}
