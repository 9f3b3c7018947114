package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// A source is the module's declarations with their comments, from which reference pages are written.
type source struct {
	t         *testing.T
	structs   map[string]*ast.StructType  // by "package.Type"; a function's first is "package.Function()"
	constants map[string][]*ast.ValueSpec // by "package.Type"
}

func readSource(t *testing.T) source {
	s := source{t, map[string]*ast.StructType{}, map[string][]*ast.ValueSpec{}}
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.IsDir() && entry.Name() != ".." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err == nil {
			s.add(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s source) add(file *ast.File) {
	var name string
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			name = file.Name.Name + "." + node.Name.Name
		case *ast.FuncDecl:
			name = file.Name.Name + "." + node.Name.Name + "()"
		case *ast.StructType:
			s.structs[name] = cmp.Or(s.structs[name], node)
		case *ast.ValueSpec:
			name, _ = typeName(file.Name.Name, node.Type)
			s.constants[name] = append(s.constants[name], node)
		}
	}
}

// typeName returns the named type at the heart of an expression, and how JSON holds it.
func typeName(pkg string, expression ast.Expr) (name, shape string) {
	switch e := expression.(type) {
	case *ast.Ident:
		name = pkg + "." + e.Name
	case *ast.SelectorExpr:
		name = fmt.Sprintf("%s.%s", e.X, e.Sel)
	case *ast.StarExpr:
		return typeName(pkg, e.X)
	case *ast.ArrayType:
		name, _ = typeName(pkg, e.Elt)
		shape = " (list)"
	case *ast.MapType:
		name, _ = typeName(pkg, e.Value)
		shape = " (map)"
	}
	return name, shape
}

// values lists a string type's constants, each with the comment on its line.
func (s source) values(name string) string {
	var list strings.Builder
	for _, constant := range s.constants[name] {
		if len(constant.Values) == 1 {
			if literal, ok := constant.Values[0].(*ast.BasicLit); ok {
				fmt.Fprintf(&list, "- `%s`%s\n", strings.Trim(literal.Value, `"`), remark(constant.Comment))
			}
		}
	}
	if list.Len() == 0 {
		s.t.Fatalf("%s has no constants", name)
	}
	return list.String()
}

// fields lists a struct's JSON fields in depth, each with the comment on its line.
func (s source) fields(name, indent string) string {
	if s.structs[name] == nil {
		if indent == "" {
			s.t.Fatalf("there is no struct %s", name)
		}
		return ""
	}
	var list strings.Builder
	pkg, _, _ := strings.Cut(name, ".")
	for _, field := range s.structs[name].Fields.List {
		inner, shape := typeName(pkg, field.Type)
		if field.Tag == nil {
			if field.Names == nil {
				list.WriteString(s.fields(inner, indent))
			}
			continue
		}
		key, omitted, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if omitted != "" {
			shape += " (absent when empty)"
		}
		if key != "-" {
			fmt.Fprintf(&list, "%s- `%s`%s%s\n%s", indent, key, strings.Replace(shape, ") (", ", ", 1), remark(field.Comment), s.fields(inner, indent+"  "))
		}
	}
	return list.String()
}

func remark(comment *ast.CommentGroup) string {
	if comment == nil {
		return ""
	}
	return ": " + strings.ReplaceAll(strings.TrimSpace(comment.Text()), "*", `\*`)
}
