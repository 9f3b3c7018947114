package term

import (
	"errors"
	"strings"
)

// A Format is a shape for standard output. It is a flag value.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
)

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help text.
func (f *Format) Type() string { return "FORMAT" }

// Set reads a format's name.
func (f *Format) Set(name string) error {
	switch format := Format(strings.ToLower(name)); format {
	case Table, JSON, CSV:
		*f = format
		return nil
	}
	return errors.New("use table, json or csv")
}
