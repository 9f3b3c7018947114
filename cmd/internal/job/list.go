package job

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/google/renameio/v2/maybe"

	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// ListFile names the file with the whole list of an owner's last live run, if that
// had --include or --exclude. The database has only the URLs that were audited.
func ListFile(owner store.Owner) string { return string(owner) + ".list" }

func keepList(dir string, run store.Run, list []urllist.Entry) error {
	path := filepath.Join(dir, ListFile(run.Owner))
	if len(list) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	text, err := listCSV(list)
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, text, 0o666)
}

// List returns as CSV what the run audited of the list that it was given, or nil if that is nothing.
func (s *Stored) List(ctx context.Context) ([]byte, error) {
	clicks := map[store.URLID]int64{}
	err := s.DB.Read(ctx, s.Run.ID, store.Reader{Seed: func(seed *store.Seed) {
		if seed.Source == store.FromList {
			clicks[seed.URL] += seed.Clicks
		}
	}})
	if err != nil || len(clicks) == 0 {
		return nil, err
	}
	var list []urllist.Entry
	err = s.DB.Read(ctx, s.Run.ID, store.Reader{URL: func(u *store.URL) {
		if count, isListed := clicks[u.ID]; isListed {
			list = append(list, urllist.Entry{URL: weburl.Restore(u.Address), Clicks: count})
		}
	}})
	if err != nil {
		return nil, err
	}
	return listCSV(list)
}

func listCSV(list []urllist.Entry) ([]byte, error) {
	columns := 1
	if slices.ContainsFunc(list, func(entry urllist.Entry) bool { return entry.Clicks > 0 }) {
		columns = 2
	}
	rows := [][]string{[]string{"url", "clicks"}[:columns]}
	for _, entry := range list {
		rows = append(rows, []string{entry.URL.String(), strconv.FormatInt(entry.Clicks, 10)}[:columns])
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}
