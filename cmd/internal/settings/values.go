package settings

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	str2duration "github.com/xhit/go-str2duration/v2"

	"robotaudit/audit/check"
	"robotaudit/audit/policy"
	"robotaudit/audit/render"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
)

// A Value reads text into a setting's field. Its errors say what would do, and
// leave it to the caller to say where the text came from.
type Value struct {
	Set   func(text string) error // a list's adds to it
	Clear func()                  // empties a list; nil for a single value

	IsSwitch bool
	IsFile   bool
	Unquoted bool // the text may be a secret, or the error quotes the part at fault, so a message does not repeat it
}

// Replace sets the value from some texts, in place of any that it had. An error is about texts[at].
func (v Value) Replace(texts []string) (at int, err error) {
	if v.Clear != nil {
		v.Clear()
	}
	for at, text := range texts {
		if err := v.Set(text); err != nil {
			return at, err
		}
	}
	return 0, nil
}

func (v Value) unquoted() Value {
	v.Unquoted = true
	return v
}

func one[T any](field *T, parse func(string) (T, error)) Value {
	return Value{Set: func(text string) (err error) {
		*field, err = parse(text)
		return err
	}}
}

// list takes any text if validate is nil.
func list(field *[]string, validate func(string) error) Value {
	return Value{Clear: func() { *field = nil }, Set: func(text string) error {
		*field = append(*field, text)
		if validate == nil {
			return nil
		}
		return validate(text)
	}}
}

func file(field *string) Value { return Value{Set: one(field, asTyped).Set, IsFile: true} }

func toggle(field *bool) Value {
	return Value{IsSwitch: true, Set: func(text string) error {
		at := slices.Index([]string{"true", "yes", "on", "1", "false", "no", "off", "0"}, strings.ToLower(text))
		*field = at < 4
		return Unless(at >= 0, "true or false")
	}}
}

func asTyped(text string) (string, error) { return text, nil }

// Unless returns an error that says what is wanted, unless a value is valid.
func Unless(valid bool, wanted string) error {
	if valid {
		return nil
	}
	return errors.New("give " + wanted)
}

var grouped = regexp.MustCompile(`^\d{1,3}([,_ ]\d{3})+$`)

// Count returns a reader of whole numbers within bounds.
func Count(least, most int) func(string) (int, error) {
	wanted := fmt.Sprintf("a whole number from %d to %d", least, most)
	if most == math.MaxInt {
		wanted = "a whole number, such as 5000"
	}
	return func(text string) (int, error) {
		if grouped.MatchString(text) {
			text = strings.NewReplacer(",", "", "_", "", " ", "").Replace(text)
		}
		n, err := strconv.Atoi(text)
		return n, Unless(err == nil && n >= least && n <= most, wanted)
	}
}

// Duration reads a length of time, which may be 0.
func Duration(text string) (time.Duration, error) {
	duration, err := str2duration.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return duration, Unless(err == nil && duration >= 0, "a length of time with its unit, such as 30s, 10m, 2h or 7d")
}

// PeriodOrNever reads a length of time above 0, or "never" as 0.
func PeriodOrNever(text string) (time.Duration, error) {
	period, err := Duration(text)
	return period, Unless(err == nil && period > 0 || strings.EqualFold(text, "never"), "a length of time with its unit, such as 12h or 7d, or never")
}

// Delay reads a crawl delay: a number of seconds, or a time with its unit.
func Delay(text string) (time.Duration, error) {
	delay, err := time.ParseDuration(text)
	if err != nil {
		delay, err = time.ParseDuration(text + "s")
	}
	return delay, Unless(err == nil && delay > 0, "a number of seconds above 0, such as 5")
}

func rate(text string) (*float64, error) {
	rate, err := strconv.ParseFloat(text, 64)
	return &rate, Unless(err == nil && rate >= 0, "a number of requests a second, such as 2 or 0.5, or 0 for no limit")
}

func severityOrNever(text string) (finding.Severity, error) {
	severity, err := finding.ParseSeverity(text)
	return severity, Unless(err == nil || strings.EqualFold(text, "never"), "critical, warning, notice or never")
}

// renderMode also reads what YAML takes "off" to mean.
func renderMode(text string) (render.Mode, error) {
	mode, known := map[string]render.Mode{"auto": render.Auto, "all": render.All, "off": render.Off, "false": render.Off}[strings.ToLower(text)]
	return mode, Unless(known, "auto, all or off")
}

func (s *Site) checkAgents(list string) error {
	_, err := s.Catalogue.Choose(list)
	return err
}

func checkAlertKind(kind string) error {
	return Unless(check.Exists(kind) || slices.Contains(notify.Kinds(), notify.Kind(kind)), "a kind of alert from docs/alerts.md, such as newly-noindex")
}

// FindingID reads the id of one of the audit's findings.
func FindingID(id string) (string, error) {
	return id, Unless(check.Exists(id), "a finding's id as the report shows it, such as orphan-page")
}

func acceptances(field *[]policy.Acceptance) Value {
	return Value{Clear: func() { *field = nil }, Set: func(text string) error {
		accepted, err := policy.ParseAcceptances(text)
		for _, acceptance := range accepted {
			_, unknown := FindingID(acceptance.ID)
			err = cmp.Or(err, unknown)
		}
		*field = append(*field, accepted...)
		return err
	}}
}
