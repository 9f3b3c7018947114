package store

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// IDs is a list of URLs, stored as a JSON array so that json_each can read it.
type IDs []URLID

// Value implements [driver.Valuer].
func (ids IDs) Value() (driver.Value, error) {
	text := append(make([]byte, 0, 2+7*len(ids)), '[')
	for i, id := range ids {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(id), 10)
	}
	return string(append(text, ']')), nil
}

// Scan implements [sql.Scanner], reusing the list's memory.
func (ids *IDs) Scan(column any) error {
	text, _ := column.(string)
	*ids = (*ids)[:0]
	text = strings.Trim(text, "[]")
	if text == "" {
		return nil
	}
	for number := range strings.SplitSeq(text, ",") {
		id, err := strconv.Atoi(number)
		if err != nil {
			return fmt.Errorf("damaged list of URL ids: %w", err)
		}
		*ids = append(*ids, URLID(id))
	}
	return nil
}

// Lines is a list of one-line texts, stored one to a line.
type Lines []string

// Value implements [driver.Valuer].
func (l Lines) Value() (driver.Value, error) { return strings.Join(l, "\n"), nil }

// Scan implements [sql.Scanner].
func (l *Lines) Scan(column any) error {
	*l = nil
	if text, _ := column.(string); text != "" {
		*l = strings.Split(text, "\n")
	}
	return nil
}

// A Time is stored in UTC as RFC 3339, which SQLite's date functions read.
// The zero time is stored as "".
type Time struct{ time.Time }

// Value implements [driver.Valuer].
func (t Time) Value() (driver.Value, error) {
	if t.IsZero() {
		return "", nil
	}
	return t.UTC().Format(time.RFC3339), nil
}

// Scan implements [sql.Scanner].
func (t *Time) Scan(column any) (err error) {
	*t = Time{}
	if text, _ := column.(string); text != "" {
		t.Time, err = time.Parse(time.RFC3339, text)
	}
	return err
}
