package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"robotaudit/cmd/internal/settings"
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
		r.err = r.ErrorAt(line, fmt.Sprintf(format, arguments...))
	}
}

var (
	reference = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	variable  = regexp.MustCompile(`^\$\{([A-Za-z_]\w*)\}$`)
)

// Refers reports whether a value takes something from the environment.
func Refers(text string) bool { return strings.Contains(strings.ReplaceAll(text, "$${", ""), "${") }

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

// path returns a file's name, which starts at the configuration's folder.
func (r *reader) path(v Value) string {
	path := r.text(v)
	if path == settings.Stdin {
		r.fail(v.Line, "a configuration cannot read standard input: name a file")
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.File), path)
}

// read converts a value into a field, if the file gives one.
func read[T any](r *reader, field *T, v Value, parse func(string) (T, error)) {
	if text := r.text(v); text != "" {
		var err error
		*field, err = parse(text)
		r.refuse(v, err, false)
	}
}

// refuse fails on a value that gave an error, and quotes it unless unquoted is set.
func (r *reader) refuse(v Value, err error, unquoted bool) {
	if err != nil && unquoted {
		r.fail(v.Line, "%s", r.secrets.conceal(err.Error()))
	} else if err != nil {
		r.fail(v.Line, "%.80q is not usable here: %v", v.Text, err)
	}
}
