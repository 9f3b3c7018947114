// Package words puts numbers and lists into English sentences, and makes text safe to show.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"robotaudit/matcher/lists"
)

// Number returns n with commas between thousands.
func Number[N int | int32 | int64](n N) string { return humanize.Comma(int64(n)) }

// Count returns a number and its noun: "1 page", "1,200 pages".
func Count[N int | int32 | int64](n N, noun string) string {
	return Number(n) + " " + Agree(n, noun, noun+"s")
}

// Agree returns the form of a word that goes with n.
func Agree[N int | int32 | int64](n N, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

// List joins items as a sentence would, naming no more than five.
func List(items []string) string {
	const most = 5
	if len(items) > most {
		return strings.Join(items[:most-1], ", ") + " and " + Count(len(items)-most+1, "other")
	}
	return Series(items)
}

// Series is [List] with every item named.
func Series(items []string) string { return english.WordSeries(items, "and") }

// Either joins items with "or".
func Either(items []string) string { return english.WordSeries(items, "or") }

// Lines returns line numbers as a phrase: "line 3", "lines 3 and 1200".
func Lines(lines []int) string {
	return Agree(len(lines), "line ", "lines ") + List(lists.Map(lines, strconv.Itoa))
}

// Percent returns part of whole, and says 0% or 100% only when that is exact.
func Percent(part, whole int) string {
	switch {
	case part == 0:
		return "0%"
	case part == whole:
		return "100%"
	case 100*part < whole:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", min(99, 100*float64(part)/float64(whole)))
}

// Duration returns a length of time in its most natural unit.
func Duration(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return Count(int(d.Round(time.Second).Seconds()), "second")
	case d < 2*time.Hour:
		return Count(int(d.Round(time.Minute).Minutes()), "minute")
	case d < 72*time.Hour:
		return Count(int(d.Round(time.Hour).Hours()), "hour")
	}
	return Count(int(d.Round(24*time.Hour).Hours())/24, "day")
}

// Sentence starts a clause with a capital and ends it with a full stop.
func Sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + strings.TrimSuffix(clause[1:], ".") + "."
}
