package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const mqGolang = "github.com/ibm-messaging/mq-golang/v5/ibmmq"

func goCommand(t *testing.T, environment []string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "CGO_ENABLED=1"), environment...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// declarationsIn returns the type and value of each constant in a file that holds nothing else.
func declarationsIn(t *testing.T, path string) map[string]string {
	t.Helper()
	positions := token.NewFileSet()
	file := testkit.Value(parser.ParseFile(positions, path, nil, 0))(t)
	pkg := testkit.Value(new(types.Config).Check(path, positions, []*ast.File{file}, nil))(t)
	declarations := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		c, isConstant := pkg.Scope().Lookup(name).(*types.Const)
		if !isConstant {
			t.Fatalf("%s in %s is not a constant", name, path)
		}
		declarations[name] = fmt.Sprint(c.Type(), " = ", c.Val().ExactString())
	}
	if len(declarations) == 0 {
		t.Fatalf("%s declares no constants", path)
	}
	return declarations
}

func TestPublicConstantsAreThoseOfMQGolang(t *testing.T) {
	theirs := declarationsIn(t, filepath.Join(goCommand(t, nil, "list", "-f", "{{.Dir}}", mqGolang), "cmqc_linux_amd64.go"))
	ours := declarationsIn(t, filepath.Join(repositoryRoot, "mqi/constants_gen.go"))
	for name, want := range theirs {
		if ours[name] != want {
			t.Errorf("mqi.%s is %q, want %q", name, ours[name], want)
		}
	}
	for name := range ours {
		if theirs[name] == "" {
			t.Errorf("mqi.%s is not in mq-golang", name)
		}
	}
}

func TestMQGolangCompilesAgainstTheHeaders(t *testing.T) {
	include := testkit.Value(filepath.Abs(filepath.Join(repositoryRoot, "include")))(t)
	// Go's build cache does not watch other folders' headers, so their digest goes into the flags.
	digest := sha256.New()
	for _, h := range headers {
		content := testkit.Value(os.ReadFile(filepath.Join(include, h.name)))(t)
		digest.Write(content)
	}
	goCommand(t, []string{fmt.Sprintf(`CGO_CFLAGS="-I%s" -DHEADERS_%x`, include, digest.Sum(nil))}, "build", mqGolang)
}
