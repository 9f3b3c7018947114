package incident

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
)

// A history is a site, a ledger on disk, a channel and the person who reads it.
type history struct {
	*rand.Rand
	now     time.Time
	options Options
	stored  []byte
	isDown  bool // the channel

	faults   map[notify.Kind]Fault
	seenIn   map[notify.Kind]int   // how many checks in a row have seen each as it is
	accepted map[notify.Kind]Fault // as it was then

	read []notify.Message
	told map[notify.Kind][]string // the causes that alerts have named since each one's last recovery
}

func newHistory(seed uint64) *history {
	return &history{
		Rand: rand.New(rand.NewPCG(seed, 17)), now: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC), stored: []byte("{}"),
		options: Options{RemindEvery: 7 * 24 * time.Hour},
		faults:  map[notify.Kind]Fault{}, seenIn: map[notify.Kind]int{}, accepted: map[notify.Kind]Fault{}, told: map[notify.Kind][]string{},
	}
}

func (h *history) kind() notify.Kind { return notify.Kinds()[h.IntN(3)] }

func (h *history) changeSite() {
	kind := h.kind()
	delete(h.seenIn, kind)
	if h.IntN(2) == 0 {
		delete(h.faults, kind)
		return
	}
	cause := fmt.Sprint("/", h.IntN(4))
	h.faults[kind] = Fault{
		Topic: Topic{Kind: kind}, Evidence: []Evidence{Certain, Passing}[h.IntN(2)], Causes: []string{cause}, Size: []int{1, 2, 40}[h.IntN(3)],
		Item: notify.Item{Title: cause, Severity: []finding.Severity{finding.Warning, finding.Critical}[h.IntN(2)]},
	}
}

func (h *history) present() []Fault {
	var faults []Fault
	for _, kind := range slices.Sorted(maps.Keys(h.faults)) {
		faults = append(faults, h.faults[kind])
	}
	return faults
}

// with works on the ledger as it was last saved.
func (h *history) with(t *testing.T, work func(l *Ledger, save func())) {
	var ledger Ledger
	if err := json.Unmarshal(h.stored, &ledger); err != nil {
		t.Fatal(err)
	}
	work(&ledger, func() {
		var err error
		if h.stored, err = json.Marshal(ledger); err != nil {
			t.Fatal(err)
		}
	})
}

// The points at which a check may be killed.
const (
	beforeSaving = iota
	beforeSending
	afterSending
	never
)

func (h *history) check(t *testing.T, killed int) {
	h.with(t, func(l *Ledger, save func()) {
		l.BeginCheck(h.now)
		for range 1 + h.IntN(2) { // a check that crawls reviews twice
			l.Review(h.now, h.present(), h.options)
		}
		if killed == beforeSaving {
			return
		}
		save()
		for kind := range h.faults {
			h.seenIn[kind]++
		}
		maps.DeleteFunc(h.accepted, func(kind notify.Kind, _ Fault) bool { return h.seenIn[kind] == 0 })
		if killed > beforeSending {
			l.Deliver([]Recipient{{Lacks: func(r notify.Receipt) bool { return len(r) == 0 }, Send: h.send}})
		}
		if killed == never {
			save()
		}
	})
}

func (h *history) send(message notify.Message, receipt *notify.Receipt) error {
	if h.isDown {
		return errors.New("down")
	}
	h.read, *receipt = append(h.read, message), append(*receipt, "read")
	for _, item := range message.Items {
		h.told[item.Kind] = append(h.told[item.Kind], item.Title)
		if message.Event == notify.Recovery {
			delete(h.told, item.Kind)
		}
	}
	return nil
}

func (h *history) accept(t *testing.T) {
	h.check(t, never)
	h.with(t, func(l *Ledger, save func()) {
		l.Accept(h.now, h.present())
		for kind, f := range h.faults {
			if l.IsAccepted(f.Topic) {
				h.accepted[kind] = f
			}
		}
		save()
	})
}

// lastWordOn returns what the recipient last heard of a kind, in a message about it.
func (h *history) lastWordOn(kind notify.Kind) (notify.Event, notify.Item) {
	for _, message := range slices.Backward(h.read) {
		if at := slices.IndexFunc(message.Items, func(item notify.Item) bool { return item.Kind == kind }); at >= 0 {
			return message.Event, message.Items[at]
		}
	}
	return "", notify.Item{}
}

// violation says how the recipient's picture is better than the site, if it is.
func (h *history) violation() string {
	for kind, f := range h.faults {
		was, isAccepted := h.accepted[kind]
		isExcused := isAccepted && f.Item.Severity <= was.Item.Severity && f.Causes[0] == was.Causes[0]
		if h.seenIn[kind] < 2 || isExcused || slices.Contains(h.options.Mute, string(kind)) {
			continue
		}
		event, item := h.lastWordOn(kind)
		switch {
		case event == "" || event == notify.Recovery:
			return fmt.Sprintf("%s is there, and the last word on it was %q", kind, event)
		case item.Severity < f.Item.Severity:
			return fmt.Sprintf("%s is %s, and was told as %s", kind, f.Item.Severity, item.Severity)
		case !slices.Contains(h.told[kind], f.Causes[0]) && !isAccepted:
			return fmt.Sprintf("%s has the cause %s, which no message since its last recovery has named", kind, f.Causes[0])
		}
		last := h.read[len(h.read)-1]
		names := func(item notify.Item) bool { return item.Kind == kind }
		if !isAccepted && !slices.ContainsFunc(last.StillOpen, names) && (last.Event == notify.Recovery || !slices.ContainsFunc(last.Items, names)) {
			return fmt.Sprintf("%s is there, and the last message does not say so", kind)
		}
	}
	return ""
}

func TestWhatIsSeenTwiceHasBeenTold(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3000) {
		h := newHistory(seed)
		for step := range 40 {
			h.now = h.now.Add([]time.Duration{time.Minute, time.Hour, 9 * time.Hour, 72 * time.Hour}[h.IntN(4)])
			switch h.IntN(20) {
			case 0, 1, 2, 3, 4, 5, 6:
				h.changeSite()
			case 7:
				h.isDown = !h.isDown
			case 8:
				h.check(t, h.IntN(never))
			case 9:
				h.options.Mute = [][]string{nil, {string(h.kind())}}[h.IntN(2)]
				h.options.RemindEvery = time.Duration(h.IntN(3)) * 24 * time.Hour
				clear(h.seenIn)
			case 10:
				h.now = h.now.AddDate(h.IntN(3)-1, 0, 0)
			case 11:
				h.accept(t)
			}
			h.check(t, never)
			if violation := h.violation(); violation != "" && !h.isDown {
				t.Fatalf("seed %d, step %d: %s\n%s", seed, step, violation, h.stored)
			}
		}
		h.expectOnlyReminders(t, seed)
	}
}

// expectOnlyReminders leaves the site as it is, and gives what is on its way time to arrive.
func (h *history) expectOnlyReminders(t *testing.T, seed uint64) {
	const settling, days = 5, 16
	h.isDown, h.options.RemindEvery = false, 7*24*time.Hour
	for day := range settling + days {
		if h.now = h.now.Add(24 * time.Hour); day == settling {
			h.read = nil
		}
		h.check(t, never)
	}
	reminded := map[notify.Kind]int{}
	for _, message := range h.read {
		for _, item := range message.Items {
			reminded[item.Kind]++
			if _, isThere := h.faults[item.Kind]; message.Event != notify.Reminder || !isThere {
				t.Fatalf("seed %d: a site that stays the same got the %s %+v", seed, message.Event, item)
			}
		}
	}
	for kind := range h.faults {
		_, isAccepted := h.accepted[kind]
		if n := reminded[kind]; n > 3 || n < 2 && !isAccepted && !slices.Contains(h.options.Mute, string(kind)) {
			t.Fatalf("seed %d: %d reminders of %s in %d days", seed, n, kind, days)
		}
	}
}

func TestAFaultThatFlipsForAWeekMakesFourMessages(t *testing.T) {
	h := newHistory(0)
	for hour := range 10 * 24 {
		clear(h.faults)
		if hour < 7*24 && hour%2 == 0 {
			h.faults[notify.Blocked] = Fault{Topic: Topic{Kind: notify.Blocked}, Causes: []string{"/a"}}
		}
		h.now = h.now.Add(time.Hour)
		h.check(t, never)
	}
	if len(h.read) != 4 {
		t.Errorf("%d messages: %+v", len(h.read), h.read)
	}
}
