package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"

	"robotaudit/cmd/internal/input"
)

// An Env returns the value of an environment variable, as [os.Getenv] does.
type Env func(name string) string

// A reader expands and converts values, and keeps the first error. Its errors
// quote values as they were written, never as they were expanded.
type reader struct {
	*Config
	env     Env // nil to pass over the values that need it
	secrets secrets
	err     error
}

func (c *Config) reader(env Env) *reader { return &reader{Config: c, env: env, secrets: secrets{}} }

func (r *reader) fail(line int, format string, arguments ...any) {
	if r.err == nil {
		r.err = r.errorAt(line, fmt.Sprintf(format, arguments...))
	}
}

var (
	reference = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	variable  = regexp.MustCompile(`^\$\{([A-Za-z_]\w*)\}$`)
)

// text returns a value with each ${NAME} replaced, or "" if one cannot be.
func (r *reader) text(v Value) string {
	whole := true
	text := reference.ReplaceAllStringFunc(v.Text, func(written string) string {
		if written == "$${" {
			return "${"
		}
		value := r.lookUp(written, v.Line)
		whole = whole && value != ""
		return value
	})
	if !whole {
		return ""
	}
	return strings.TrimSpace(text)
}

// lookUp takes an empty variable for an unset one, since that is what CI
// systems make of a secret that they do not have.
func (r *reader) lookUp(written string, line int) string {
	name := variable.FindStringSubmatch(written)
	if name == nil {
		r.fail(line, `"${" must start a variable's name, as in ${NAME}: write "$${" for the characters themselves`)
	}
	if name == nil || r.env == nil {
		return ""
	}
	value := r.env(name[1])
	if value == "" {
		r.fail(line, "the environment variable %s is not set, or is empty: set it before running robotaudit", name[1])
	}
	r.secrets[strings.TrimSpace(value)] = written
	return value
}

func (r *reader) texts(values []Value) []string {
	var texts []string
	for _, v := range values {
		if text := r.text(v); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// path returns a file's name, which starts at the configuration's folder.
func (r *reader) path(v Value) string {
	path := r.text(v)
	if path == input.Stdin {
		r.fail(v.Line, "a configuration cannot read standard input: name a file")
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.File), path)
}

// parse converts a value, or returns nil if there is none. wanted says what would do.
func parse[T any](r *reader, v Value, wanted string, convert func(string) (T, bool)) *T {
	text := r.text(v)
	if text == "" {
		return nil
	}
	value, ok := convert(text)
	if !ok {
		r.fail(v.Line, "%.80q is not usable here: give %s", v.Text, wanted)
		return nil
	}
	return &value
}

var grouped = regexp.MustCompile(`^\d{1,3}([,_ ]\d{3})+$`)

func (r *reader) count(v Value, least, most int) *int {
	wanted := fmt.Sprintf("a whole number from %d to %d", least, most)
	if most == unlimited {
		wanted = "a whole number, such as 5000"
	}
	return parse(r, v, wanted, func(text string) (int, bool) {
		if grouped.MatchString(text) {
			text = strings.NewReplacer(",", "", "_", "", " ", "").Replace(text)
		}
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= least && n <= most
	})
}

func (r *reader) yes(v Value) *bool {
	return parse(r, v, "true or false", func(text string) (bool, bool) {
		at := slices.Index([]string{"true", "yes", "on", "false", "no", "off"}, strings.ToLower(text))
		return at < 3, at >= 0
	})
}

func (r *reader) duration(v Value) *time.Duration {
	return parse(r, v, "a length of time with its unit, such as 30s, 10m, 2h or 7d", parseDuration)
}

func parseDuration(text string) (time.Duration, bool) {
	duration, err := str2duration.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return duration, err == nil && duration >= 0
}

// secrets hold the reference that each value from the environment replaced.
type secrets map[string]string

// conceal puts the references back into a message. Values too short to be
// secrets are left, as they turn up by chance.
func (s secrets) conceal(message string) string {
	const shortest = 4
	var values, pairs []string
	for value := range s {
		if len(value) >= shortest {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		quoted := strconv.Quote(value)
		pairs = append(pairs, value, s[value], quoted[1:len(quoted)-1], s[value])
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
