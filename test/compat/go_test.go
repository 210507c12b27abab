package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const module = "github.com/emcue-mq/emcue/"

func goList(t *testing.T, args ...string) []string {
	command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	command.Dir, command.Stderr = testkit.Repository(t), t.Output()
	output := testkit.Value(command.Output())(t)
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// TestGoAPI covers every package that another module can import.
func TestGoAPI(t *testing.T) {
	public := slices.DeleteFunc(goList(t, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./..."),
		func(path string) bool { return strings.Contains(path+"/", "/internal/") })
	compiled := map[string]string{}
	for _, line := range goList(t, append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...) {
		path, file, _ := strings.Cut(line, " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	built := exports{}
	for _, path := range public {
		pkg := testkit.Value(packages.Import(path))(t)
		d := describer{pkg, built}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				d.object(pkg.Scope().Lookup(name))
			}
		}
	}
	keep(t, "go.txt", built)
}

// describer writes down what a caller can depend on, which parameters' names are not.
type describer struct {
	pkg   *types.Package
	built exports
}

func (d describer) add(format string, args ...any) {
	d.built.add(strings.TrimPrefix(d.pkg.Path(), module), format, args...)
}

func (d describer) object(o types.Object) {
	switch o := o.(type) {
	case *types.Const:
		d.add("const %s %s = %s", o.Name(), d.typeText(o.Type()), o.Val().ExactString())
	case *types.Var:
		d.add("var %s %s", o.Name(), d.typeText(o.Type()))
	case *types.Func:
		d.add("func %s%s", o.Name(), d.signature(o.Signature()))
	case *types.TypeName:
		d.namedType(o.Name(), o.Type())
	}
}

// namedType looks through an alias, since the members of an internal type are public by it.
func (d describer) namedType(name string, t types.Type) {
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		d.add("type %s struct", name)
		if types.Comparable(t) {
			d.add("type %s is comparable", name)
		}
		d.fields(name, fields)
	} else {
		d.add("type %s %s", name, d.typeText(t.Underlying())) // an interface is one line, so that a new method is a change
	}
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() {
			receiver := name
			if byValue.Lookup(f.Pkg(), f.Name()) == nil {
				receiver = "*" + name
			}
			d.add("method (%s) %s%s", receiver, f.Name(), d.signature(f.Signature()))
		}
	}
}

func (d describer) fields(owner string, fields *types.Struct) {
	for field := range fields.Fields() {
		if field.Exported() {
			d.add("field %s.%s %s", owner, field.Name(), d.typeText(field.Type()))
		}
		if inner, isStruct := field.Type().Underlying().(*types.Struct); isStruct && field.Embedded() {
			d.fields(owner, inner)
		}
	}
}

func (d describer) typeText(t types.Type) string {
	return types.TypeString(unnamed(t), func(other *types.Package) string {
		if other == d.pkg {
			return ""
		}
		return other.Name()
	})
}

func (d describer) signature(s *types.Signature) string {
	return strings.TrimPrefix(d.typeText(s), "func")
}

// unnamed drops the names of a function's parameters and results.
func unnamed(t types.Type) types.Type {
	s, isFunction := t.(*types.Signature)
	if !isFunction || s.TypeParams() != nil {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var bare []*types.Var
		for v := range tuple.Variables() {
			bare = append(bare, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(bare...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(s.Params()), strip(s.Results()), s.Variadic())
}
