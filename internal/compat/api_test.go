package compat

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func publicPackages(t *testing.T) []*packages.Package {
	config := &packages.Config{Dir: "../..", Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedImports}
	loaded := must(packages.Load(config, "./handlers", "./plugin", "./rules"))(t)
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the public packages do not load")
	}
	return loaded
}

func TestGoAPI(t *testing.T) {
	current, known := publicPackages(t), importer{}
	for _, p := range current {
		known.add(p.Types)
	}
	eachRelease(t, func(t *testing.T, r release) {
		for _, p := range current {
			positions := token.NewFileSet()
			file := must(parser.ParseFile(positions, r.path(p.Name+".api"), nil, 0))(t)
			config := types.Config{Importer: known}
			released := must(config.Check(p.PkgPath, positions, []*ast.File{file}, nil))(t)
			for _, change := range apidiff.Changes(released, p.Types).Changes {
				if !change.Compatible {
					t.Errorf("package %s: %s", p.Name, change.Message)
				}
			}
		}
	})
}

// An importer offers the packages that today's public ones refer to.
type importer map[string]*types.Package

func (known importer) add(p *types.Package) {
	if known[p.Path()] == nil {
		known[p.Path()] = p
		for _, imported := range p.Imports() {
			known.add(imported)
		}
	}
}

func (known importer) Import(path string) (*types.Package, error) {
	if known[path] == nil {
		return nil, fmt.Errorf("no public package uses %s any more", path)
	}
	return known[path], nil
}

// recordAPI writes each package's exported declarations as Go source. Unlike
// the compiler's export data, that can be reviewed, and any later Go reads it.
func recordAPI(t *testing.T, r release) {
	for _, p := range publicPackages(t) {
		s := stub{of: p.Types, imports: map[string]bool{}}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				s.declare(object)
			}
		}
		head := "package " + p.Name + "\n"
		for _, path := range slices.Sorted(maps.Keys(s.imports)) {
			head += fmt.Sprintf("import %q\n", path)
		}
		r.write(t, p.Name+".api", must(format.Source([]byte(head+s.String())))(t))
	}
}

// A stub is the declarations of a package, without bodies.
type stub struct {
	bytes.Buffer
	of      *types.Package
	imports map[string]bool
}

func (s *stub) qualify(p *types.Package) string {
	if p == s.of {
		return ""
	}
	s.imports[p.Path()] = true
	return p.Name()
}

func (s *stub) spell(t types.Type) string { return types.TypeString(t, s.qualify) }

func (s *stub) declare(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		if basic, ok := object.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
			fmt.Fprintf(s, "const %s = %s\n", object.Name(), object.Val().ExactString())
		} else {
			fmt.Fprintf(s, "const %s %s = %s\n", object.Name(), s.spell(object.Type()), object.Val().ExactString())
		}
	case *types.TypeName:
		s.declareType(object)
	default:
		fmt.Fprintln(s, types.ObjectString(object, s.qualify))
	}
}

func (s *stub) declareType(name *types.TypeName) {
	if structure, ok := name.Type().Underlying().(*types.Struct); !ok || name.IsAlias() {
		fmt.Fprintln(s, types.ObjectString(name, s.qualify))
	} else {
		fmt.Fprintf(s, "type %s struct {\n", name.Name())
		for field := range structure.Fields() {
			switch {
			case field.Exported() && field.Embedded():
				fmt.Fprintln(s, s.spell(field.Type()))
			case field.Exported():
				fmt.Fprintln(s, field.Name(), s.spell(field.Type()))
			case !types.Comparable(field.Type()): // all that a program can tell of a hidden field
				fmt.Fprintln(s, "_ func()")
			}
		}
		fmt.Fprintln(s, "}")
	}
	onValue := types.NewMethodSet(name.Type())
	for selection := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		if method := selection.Obj(); method.Exported() && !name.IsAlias() {
			receiver := name.Name()
			if onValue.Lookup(nil, method.Name()) == nil {
				receiver = "*" + receiver
			}
			fmt.Fprintf(s, "func (%s) %s", receiver, method.Name())
			types.WriteSignature(&s.Buffer, method.Type().(*types.Signature), s.qualify)
			fmt.Fprintln(s)
		}
	}
}
