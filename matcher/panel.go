package matcher

import (
	"encoding/binary"
	"slices"
)

// A Panel judges URLs for many crawlers. Crawlers that read the same groups
// share one seat, so their rules are compiled once and matched once.
type Panel struct {
	Selections []Selection // by crawler
	SeatOf     []int       // by crawler: an index into Seats
	Seats      []*Rules
}

// Panel seats the crawlers, keeping their order.
func (f *File) Panel(crawlers []Crawler) *Panel {
	panel := &Panel{}
	var seated []Selection
	for _, crawler := range crawlers {
		selection := f.Select(crawler)
		seat := slices.IndexFunc(seated, func(s Selection) bool { return slices.Equal(s.Groups, selection.Groups) })
		if seat < 0 {
			seat = len(seated)
			seated = append(seated, selection)
			panel.Seats = append(panel.Seats, selection.Compile())
		}
		panel.Selections = append(panel.Selections, selection)
		panel.SeatOf = append(panel.SeatOf, seat)
	}
	return panel
}

// Decide appends each seat's verdict on target to verdicts.
func (p *Panel) Decide(verdicts []Match, target string) []Match {
	for _, rules := range p.Seats {
		verdicts = append(verdicts, rules.Decide(target))
	}
	return verdicts
}

// AppendKey appends the deciding line of each verdict to key. URLs have equal
// keys just when the same rules decide them, so what follows from that can be
// worked out once for all of them.
func AppendKey(key []byte, verdicts []Match) []byte {
	for _, verdict := range verdicts {
		key = binary.AppendUvarint(key, uint64(verdict.Line()))
	}
	return key
}
