package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// A Value is one scalar as it was typed, so that a password such as 007 keeps
// its zeros. The zero Value is one that the file does not give.
type Value struct {
	Text string `json:"Text"`
	Line int    `json:"Line"`
}

// UnmarshalYAML reads any scalar.
func (v *Value) UnmarshalYAML(node ast.Node) error {
	switch node := node.(type) {
	case *ast.TagNode:
		return v.UnmarshalYAML(node.Value)
	case *ast.LiteralNode:
		*v = Value{node.Value.Value, node.GetToken().Position.Line}
	case ast.ScalarNode:
		*v = Value{node.GetToken().Value, node.GetToken().Position.Line}
	default:
		return &yaml.SyntaxError{
			Token: node.GetToken(), Message: `one value belongs here, not a list or a "key: value" pair; if it is text, put it in quotation marks`,
		}
	}
	return nil
}

// A List is a sequence of values, which may be written bare if there is one.
type List []Value

// UnmarshalYAML reads a scalar or a sequence of them.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	var one Value
	if decode(&one) == nil {
		*l = List{one}
		return nil
	}
	*l = List{} // not nil, so that a site's empty list replaces the default
	return decode((*[]Value)(l))
}

// Text returns the values as they were typed, with commas between.
func (l List) Text() string {
	texts := make([]string, len(l))
	for i, v := range l {
		texts[i] = v.Text
	}
	return strings.Join(texts, ",")
}

// hasBlank reports whether the list is empty, or one of its values is.
func (l List) hasBlank() bool {
	return len(l) == 0 || slices.ContainsFunc(l, func(v Value) bool { return strings.TrimSpace(v.Text) == "" })
}

// decodeHeaders reads one [headerItem], or a sequence of them.
func decodeHeaders(decode func(any) error) (List, error) {
	var several []headerItem
	if decode(&several) == nil {
		return List(slices.Concat(several...)), nil
	}
	var one headerItem
	err := one.UnmarshalYAML(decode)
	return List(one), err
}

// A headerItem is a line in the form "Name: value". To YAML, such a line without
// quotation marks is a map, so maps are read too.
type headerItem []Value

func (h *headerItem) UnmarshalYAML(decode func(any) error) error {
	var line Value
	if decode(&line) == nil {
		*h = headerItem{line}
		return nil
	}
	var byName map[string]Value
	if err := decode(&byName); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*h = append(*h, Value{name + ": " + byName[name].Text, byName[name].Line})
	}
	return nil
}
