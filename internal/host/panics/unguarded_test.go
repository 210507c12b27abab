package panics

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// starters are the functions that run an argument on another goroutine, with its position. "Go" is a WaitGroup's.
var starters = map[string]int{"AfterFunc": 1, "AddCleanup": 1, "SetFinalizer": 1, "Go": 0}

// unguarded lists the lines of a file that start a goroutine or a timer without a guard.
func unguarded(t *testing.T, name string, source any) (lines []int) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		var work ast.Expr
		switch node := node.(type) {
		case *ast.GoStmt:
			work = node.Call.Fun
		case *ast.CallExpr:
			if method, ok := node.Fun.(*ast.SelectorExpr); ok {
				if i, starts := starters[method.Sel.Name]; starts && i < len(node.Args) {
					work = node.Args[i]
				}
			}
		}
		if work != nil && !isGuarded(work) {
			lines = append(lines, files.Position(node.Pos()).Line)
		}
		return true
	})
	return lines
}

// isGuarded accepts a guard, or a function that does nothing but call one.
func isGuarded(work ast.Expr) bool {
	switch work := work.(type) {
	case *ast.CallExpr:
		name := types.ExprString(work.Fun)
		return name == "panics.Guard" || name == "panics.GuardEngine"
	case *ast.FuncLit:
		if len(work.Body.List) == 1 {
			if only, ok := work.Body.List[0].(*ast.ExprStmt); ok {
				call, ok := only.X.(*ast.CallExpr)
				return ok && isGuarded(call.Fun)
			}
		}
	}
	return false
}

func TestTheCLibraryHasNoUnguardedGoroutine(t *testing.T) {
	const ourFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .CgoFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", ourFiles, "../../../cgo/core")
	list.Env = append(list.Environ(), "CGO_ENABLED=1")
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), "engine/engine.go") {
		t.Fatalf("%s: %v\n%s", list, err, out)
	}
	for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == '\n' }) {
		for _, line := range unguarded(t, name, nil) {
			t.Errorf("%s:%d: a panic here would end a C program; wrap the function in panics.Guard or panics.GuardEngine", name, line)
		}
	}
}

func TestEachKindOfUnguardedGoroutineIsFound(t *testing.T) {
	for statement, want := range map[string][]int{
		"go f()":                    {1},
		"go func() { f() }()":       {1},
		"time.AfterFunc(d, f)":      {1},
		"context.AfterFunc(ctx, f)": {1},
		"group.Go(f)":               {1},
		"runtime.AddCleanup(p, func(int) { f(); panics.Guard(f, nil)() }, 0)": {1},
		"runtime.AddCleanup(p, func(int) { panics.Guard(f, nil)() }, 0)":      nil,
		"go panics.Guard(f, nil)()":                                           nil,
		"time.AfterFunc(d, panics.GuardEngine(f))":                            nil,
	} {
		if got := unguarded(t, "p.go", fmt.Sprintf("package p; func _() { %s }", statement)); !slices.Equal(got, want) {
			t.Errorf("%s: found %v, want %v", statement, got, want)
		}
	}
}
