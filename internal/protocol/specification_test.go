package protocol

// The specification's tables come from the source of the codec itself, so there is no second list of fields.

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const specification = "../../docs/internals/protocol.md"

var generatedBlock = regexp.MustCompile(`(?s)<!-- generated: (.*?) -->\n.*?<!-- end -->`)

// constantTables has, for each table of constants, a pattern for their type and name with a blank between them.
var constantTables = []struct{ name, pattern string }{
	{"kinds", `\.Kind `}, {"notices", `\.Notice `}, {"fates", `\.Fate `}, {"outcomes", `\.Outcome `}, {"capabilities", `\.Capabilities `},
	{"limits", " (Max(.*Payload|Properties|Row.*|AwaitedGets|MessageLength|VarStringLength|Selectors|ListLength|ClientIDLength|Delay)|DescriptorRoom)$"},
}

func TestTheSpecificationIsCurrent(t *testing.T) {
	s := readSource(t)
	tables := s.verbTables()
	tables["structures"] = s.structureTables()
	for _, table := range constantTables {
		tables[table.name] = s.constantTable(table.pattern)
	}
	page := string(testkit.Value(os.ReadFile(specification))(t))
	current := generatedBlock.ReplaceAllStringFunc(page, func(block string) string {
		name := generatedBlock.FindStringSubmatch(block)[1]
		defer delete(tables, name)
		return fmt.Sprintf("<!-- generated: %s -->\n%s<!-- end -->", name, tables[name])
	})
	if len(tables) > 0 {
		t.Errorf("the page has no place for %v", slices.Sorted(maps.Keys(tables)))
	}
	if *update {
		testkit.Must(t, os.WriteFile(specification, []byte(current), 0o644))
	} else if diff := cmp.Diff(page, current); diff != "" {
		t.Errorf("the page is out of date; run go generate ./internal/protocol\n%s", diff)
	}
}

// source is this package's syntax and types.
type source struct {
	t         *testing.T
	files     *token.FileSet
	info      types.Info
	pkg       *types.Package
	functions map[string]*ast.FuncDecl
	// values holds the constants and variables of this package, the contract and mq, each with its package's name.
	values []packageValue
	// structures holds, by name, the functions of those that a table has mentioned.
	structures map[string]*ast.FuncDecl
}

type packageValue struct {
	pkg string
	*ast.ValueSpec
}

func readSource(t *testing.T) *source {
	s := &source{t: t, files: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}, structures: map[string]*ast.FuncDecl{}}
	own := s.parse(".")
	s.parse("../link")
	s.parse("../mq")
	config := types.Config{Importer: importer.ForCompiler(s.files, "gc", func(path string) (io.ReadCloser, error) {
		export, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(export)))
	})}
	s.info.Types = map[ast.Expr]types.TypeAndValue{}
	s.pkg = testkit.Value(config.Check("protocol", s.files, own, &s.info))(t)
	return s
}

func (s *source) parse(folder string) (files []*ast.File) {
	for _, path := range testkit.Value(filepath.Glob(folder + "/*.go"))(s.t) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file := testkit.Value(parser.ParseFile(s.files, path, nil, parser.ParseComments))(s.t)
		files = append(files, file)
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				s.functions[file.Name.Name+"."+d.Name.Name] = d
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					if value, ok := spec.(*ast.ValueSpec); ok {
						if !d.Lparen.IsValid() {
							value.Doc = d.Doc
						}
						s.values = append(s.values, packageValue{file.Name.Name, value})
					}
				}
			}
		}
	}
	return files
}

func (s *source) function(name ast.Expr) *ast.FuncDecl {
	return s.functions["protocol."+types.ExprString(name)]
}

type constantRow struct{ name, value, meaning string }

func (s *source) constantsLike(pattern string) (rows []constantRow) {
	wanted := regexp.MustCompile(pattern)
	for _, pkg := range append(s.pkg.Imports(), s.pkg) {
		for _, value := range s.values {
			name := value.Names[0].Name
			constant, ok := pkg.Scope().Lookup(name).(*types.Const)
			if ok && value.pkg == pkg.Name() && wanted.MatchString(constant.Type().String()+" "+name) {
				rows = append(rows, constantRow{name, constant.Val().String(), "It " + strings.Join(strings.Fields(value.Doc.Text())[1:], " ")})
			}
		}
	}
	return rows
}

func (s *source) constantTable(pattern string) string {
	table := "| Name | Value | Meaning |\n|---|---|---|\n"
	for _, row := range s.constantsLike(pattern) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", row.name, row.value, row.meaning)
	}
	return table
}

type verbDeclaration struct {
	name, code string
	function   *ast.FuncDecl
}

func (s *source) verbs() (verbs []verbDeclaration) {
	for _, value := range s.values {
		if value.pkg != "protocol" || len(value.Values) == 0 {
			continue
		}
		if call, ok := value.Values[0].(*ast.CallExpr); ok && types.ExprString(call.Fun) == "verb" {
			verbs = append(verbs, verbDeclaration{value.Names[0].Name, types.ExprString(call.Args[0]), s.function(call.Args[1])})
		}
	}
	return verbs
}

func (s *source) verbTables() map[string]string {
	tables := map[string]string{}
	for _, v := range s.verbs() {
		tables[v.name] = fmt.Sprintf("### %s, verb %s\n\n%s", v.name, v.code, s.table(v.function, true))
	}
	return tables
}

// structureTables follows verbTables, which finds the structures.
func (s *source) structureTables() (text string) {
	s.typeOf(s.functions["protocol.resultFields"])
	for _, name := range slices.Sorted(maps.Keys(s.structures)) {
		function, form := s.structures[name], "record"
		if s.layout(function, false).enclosed {
			form = "structure"
		}
		text += fmt.Sprintf("### %s, a %s\n\n%s\n", name, form, s.table(function, false))
	}
	return text
}

// table lists a function's fields. It says which frame each is in, if it is for a verb or the two differ.
func (s *source) table(function *ast.FuncDecl, isVerb bool) string {
	call, reply := s.layout(function, false).fields, s.layout(function, true).fields
	rows := func(frame string, fields []field) (text string) {
		for _, f := range fields {
			text += fmt.Sprintf("%s| %s | %s | %s |\n", frame, f.name, f.kind, f.note)
		}
		return text
	}
	switch {
	case len(call)+len(reply) == 0:
		return "It has no fields.\n"
	case !isVerb && slices.Equal(call, reply):
		return "| Field | Type | Note |\n|---|---|---|\n" + rows("", call)
	}
	return "| In | Field | Type | Note |\n|---|---|---|---|\n" + rows("| call ", call) + rows("| reply ", reply)
}

type field struct{ name, kind, note string }

// layout is what one function of fields.go does in one direction.
type layout struct {
	*source
	reply    bool
	enclosed bool
	fields   []field
}

func (s *source) layout(function *ast.FuncDecl, reply bool) *layout {
	l := &layout{source: s, reply: reply}
	l.walk(function.Body, "")
	return l
}

// walk follows a statement, and reports whether it returns. note says when it is reached.
func (l *layout) walk(statement ast.Stmt, note string) (returns bool) {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		return slices.ContainsFunc(s.List, func(next ast.Stmt) bool { return l.walk(next, note) })
	case *ast.ReturnStmt:
		return true
	case *ast.DeferStmt:
		l.enclosed = true
	case *ast.ExprStmt:
		l.call(s.X.(*ast.CallExpr), note)
	case *ast.IfStmt:
		return l.branch(s, note)
	default:
		l.unknown(s)
	}
	return false
}

func (l *layout) branch(s *ast.IfStmt, note string) (returns bool) {
	switch condition := types.ExprString(s.Cond); {
	case strings.HasPrefix(condition, "c.reply") && !l.reply, condition == "!c.reply" && l.reply:
		return l.walk(s.Else, note)
	case condition == "c.reply", condition == "!c.reply":
		return l.walk(s.Body, note)
	case strings.HasPrefix(strings.TrimPrefix(condition, "c.reply && "), "c.trailing("):
		return l.walk(s.Body, note+"Trailing.")
	case strings.HasSuffix(condition, " != nil"):
		name := fieldName(s.Cond.(*ast.BinaryExpr).X)
		l.walk(s.Body, "Only if the call has a "+name+". ")
		l.walk(s.Else, "Only if the call has no "+name+". ")
	case strings.HasPrefix(condition, "littleEndian"): // a faster way to the same bytes
		return l.walk(s.Else, note)
	default:
		l.unknown(s)
	}
	return false
}

func (l *layout) call(call *ast.CallExpr, note string) {
	add := func(argument ast.Expr, kind, limit string) {
		l.fields = append(l.fields, field{fieldName(argument), kind, strings.TrimSpace(note + limit)})
	}
	switch name, args := types.ExprString(call.Fun), call.Args; name {
	case "c.require":
	case "c.byte", "c.bool", "c.int32", "c.uint32", "c.size", "c.int64", "c.text", "c.bytes":
		for _, argument := range args {
			add(argument, strings.TrimPrefix(name, "c."), "")
		}
	case "c.fixed":
		array := l.info.TypeOf(args[0].(*ast.SliceExpr).X).Underlying().(*types.Array)
		add(args[0], fmt.Sprintf("byte[%d]", array.Len()), "")
	case "varStringFields":
		for _, argument := range args[1:] {
			add(argument, "text", "At most `MaxVarStringLength` bytes.")
		}
	case "list":
		add(args[1], "list of "+l.typeOf(l.function(args[3])), fmt.Sprintf(" At most `%s`.", fieldName(args[2])))
	case "optional":
		add(args[1], "optional "+l.typeOf(l.function(args[2])), "")
	default:
		switch function := l.function(call.Fun); {
		case function == nil:
			l.unknown(call)
		case fieldName(args[1]) == "": // more fields of the same structure
			l.walk(function.Body, note)
		default:
			add(args[1], l.typeOf(function), "")
		}
	}
}

// typeOf names what a function carries.
func (s *source) typeOf(function *ast.FuncDecl) string {
	if fields := s.layout(function, false).fields; len(fields) == 1 && fields[0].name == "" {
		return fields[0].kind
	}
	name := fieldName(function.Type.Params.List[1].Type)
	s.structures[name] = function
	return name
}

// fieldName returns the selectors in an expression, such as Credit.Puts in &call.Credit.Puts.
func fieldName(e ast.Expr) string {
	_, name, _ := strings.Cut(types.ExprString(e), ".")
	if conversion, ok := e.(*ast.CallExpr); ok {
		return fieldName(conversion.Args[0])
	}
	return strings.TrimSuffix(name, "[:]")
}

func (s *source) unknown(node ast.Node) {
	s.t.Fatalf("%v: the specification cannot be generated from this form of statement", s.files.Position(node.Pos()))
}
