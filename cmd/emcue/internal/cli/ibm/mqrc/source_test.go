package mqrc

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// notProduct matches tests and their helpers, generators and their output, and the injection of faults, which can give any code.
var notProduct = regexp.MustCompile(`_test\.go$|_gen\.|/(gen|testdata|testkit|\w+test)/|/fault/|faults\.go$`)

// givenInSource returns each MQRC_ name that the engine or a library gives, with a file that does.
func givenInSource(t *testing.T) map[string]string {
	places := map[string]string{}
	for _, folder := range []string{"cgo", "engine", "internal", "mqi", "java/mqi/src/main", "java/jakarta/src/main"} {
		testkit.Must(t, fs.WalkDir(os.DirFS(root), folder, func(path string, _ fs.DirEntry, err error) error {
			var names []string
			switch {
			case err != nil || notProduct.MatchString(path):
			case strings.HasSuffix(path, ".go"):
				names = givenInGo(t, testkit.ReadFile(t, root+path))
			case strings.HasSuffix(path, ".c"):
				names = givenIn(inC, testkit.ReadFile(t, root+path))
			case strings.HasSuffix(path, ".java"):
				names = givenIn(inJava, testkit.ReadFile(t, root+path))
			}
			for _, name := range names {
				places[name] = path
			}
			return err
		}))
	}
	return places
}

// These pass over comments and comparisons, and capture any other name.
var (
	inC    = regexp.MustCompile(`(?s)/\*.*?\*/|(?:[=!]= *|case +)MQRC_\w+|(MQRC_\w+)`)
	inJava = regexp.MustCompile(`(?s)/\*.*?\*/|(?://|import )[^\n]*|case .*?->|Set\.of\(.*?\)|[=!]=\s*(?:CMQC\.)?MQRC_\w+|(MQRC_\w+)`)
)

func givenIn(language *regexp.Regexp, source string) (names []string) {
	for _, match := range language.FindAllStringSubmatch(source, -1) {
		if match[1] != "" {
			names = append(names, match[1])
		}
	}
	return names
}

// givenInGo leaves out a name that is only compared: with an operator, in a case, as a key, or in a plain list.
func givenInGo(t *testing.T, source string) (names []string) {
	if !strings.Contains(source, "MQRC_") {
		return nil
	}
	compared := map[ast.Node]bool{}
	note := func(expressions ...ast.Expr) {
		for _, e := range expressions {
			compared[e] = true
		}
	}
	file := testkit.Value(parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution))(t)
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			note(n.X, n.Y)
		case *ast.CaseClause:
			note(n.List...)
		case *ast.KeyValueExpr:
			note(n.Key)
		case *ast.CompositeLit:
			if _, isList := n.Type.(*ast.ArrayType); isList {
				note(n.Elts...)
			}
		case *ast.SelectorExpr:
			compared[n.Sel] = compared[n]
		case *ast.Ident:
			if strings.HasPrefix(n.Name, "MQRC_") && !compared[n] {
				names = append(names, n.Name)
			}
		}
		return true
	})
	return names
}

func TestAMentionIsNotProducing(t *testing.T) {
	found := map[string]bool{}
	for _, name := range slices.Concat(givenInGo(t, `package p
		// MQRC_COMMENT
		var advice, list = map[int32]string{mq.MQRC_KEY: "MQRC_TEXT"}, []int32{mq.MQRC_LISTED}
		func f(r int32) {
			switch r { case mq.MQRC_CASE: fail(mq.MQRC_ARGUMENT) }
			if r == MQRC_COMPARED { r = Result{Reason: MQRC_FIELD} }
		}`), givenIn(inC, `/* MQRC_COMMENT */ if (r != MQRC_COMPARED) return MQRC_RETURNED;`),
		givenIn(inJava, `import static MQRC_IMPORTED;
		case MQRC_CASE, MQRC_SECOND -> Set.of(MQRC_LISTED); if (r == CMQC.MQRC_COMPARED) throw failure(MQRC_THROWN);`)) {
		found[name] = true
	}
	if got := fmt.Sprint(slices.Sorted(maps.Keys(found))); got != "[MQRC_ARGUMENT MQRC_FIELD MQRC_RETURNED MQRC_THROWN]" {
		t.Errorf("found %s", got)
	}
}
