package accesslog

import (
	"strconv"
	"strings"
	"time"
)

// A clock reads times. It remembers the last day, which most lines share.
type clock struct {
	date, zone string
	midnight   time.Time
}

// parse reads a time to the second. Its date may stand apart. One with no zone is in UTC.
func (c *clock) parse(date, text string) (time.Time, bool) {
	switch {
	case len(text) == len("02/Jan/2006:15:04:05 -0700") && text[2] == '/':
		return c.onDay("02/Jan/2006 -0700", text[:11], text[20:], text[12:20])
	case date != "" && len(text) >= len(time.TimeOnly) && text[2] == ':':
		return c.onDay(time.DateOnly, date, "", text[:8])
	case !strings.Contains(text, ":"):
		return parseEpoch(text)
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05-0700", "2006-01-02T15:04:05",
		time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700",
	} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC().Truncate(time.Second), true
		}
	}
	return time.Time{}, false
}

func (c *clock) onDay(layout, date, zone, hms string) (time.Time, bool) {
	if date != c.date || zone != c.zone {
		midnight, err := time.Parse(layout, date+zone)
		if err != nil {
			return time.Time{}, false
		}
		*c = clock{date, zone, midnight.UTC()}
	}
	seconds := 0
	for i, most := range [...]int{23, 59, 60} {
		tens, ones := int(hms[3*i]-'0'), int(hms[3*i+1]-'0')
		if ones > 9 || 10*tens+ones > most {
			return time.Time{}, false
		}
		seconds = 60*seconds + 10*tens + ones
	}
	return c.midnight.Add(time.Duration(seconds) * time.Second), true
}

// parseEpoch reads Unix time to the second, from any unit: since 2001, seconds have ten digits.
func parseEpoch(text string) (time.Time, bool) {
	number, err := strconv.ParseFloat(text, 64)
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; err == nil && seconds >= 1e9 && seconds < 1e10 {
			return time.Unix(int64(seconds), 0).UTC(), true
		}
	}
	return time.Time{}, false
}
