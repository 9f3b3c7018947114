package logcount

import (
	"cmp"
	"io"

	"golang.org/x/sync/errgroup"

	"robotaudit/audit/accesslog"
)

// readAhead is [accesslog.Read] on two cores: one chunk of entries is visited while the next is parsed.
func readAhead(in io.Reader, fields accesslog.Fields, visit func(*accesslog.Entry) error) (accesslog.Summary, error) {
	const chunk = 4096
	var visiting errgroup.Group
	var filling, spare []accesslog.Entry
	handOver := func() error {
		if err := visiting.Wait(); err != nil {
			return err
		}
		entries := filling
		filling, spare = spare[:0], filling
		visiting.Go(func() (err error) {
			for i := 0; i < len(entries) && err == nil; i++ {
				err = visit(&entries[i])
			}
			return err
		})
		return nil
	}
	summary, err := accesslog.Read(in, fields, func(entry *accesslog.Entry) error {
		if filling = append(filling, *entry); len(filling) < chunk {
			return nil
		}
		return handOver()
	})
	if err == nil {
		err = handOver()
	}
	return summary, cmp.Or(err, visiting.Wait())
}
