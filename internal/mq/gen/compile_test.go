package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// language is a way to compile the headers.
type language struct {
	compilerVariable, defaultCompiler string
	flags                             []string
}

var c99 = language{"CC", "cc", []string{"-std=c99", "-Wstrict-prototypes", "-Wmissing-prototypes"}}

// compile compiles the sources strictly, as one translation unit each.
func (l language) compile(t *testing.T, flags []string, sources ...string) {
	t.Helper()
	command := slices.Concat(
		strings.Fields(cmp.Or(os.Getenv(l.compilerVariable), l.defaultCompiler)),
		l.flags, []string{"-pedantic", "-Wall", "-Wextra", "-Werror", "-I" + filepath.Join(repositoryRoot, "include")}, flags)
	for _, source := range sources {
		path := filepath.Join(t.TempDir(), "unit.c")
		testkit.Must(t, os.WriteFile(path, []byte(source), 0o600))
		command = append(command, path)
	}
	if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.4000s", command[0], err, out)
	}
}

// run builds a program from the sources and returns what it prints.
func (l language) run(t *testing.T, sources ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	l.compile(t, []string{"-o", program}, sources...)
	out := testkit.Value(exec.CommandContext(t.Context(), program).Output())(t)
	return string(out)
}

func includeAllHeaders() string {
	var o output
	for _, h := range headers {
		o.line("#include <%s>", h.name)
	}
	return string(o)
}

func (l language) checkEachHeaderAlone(t *testing.T) {
	for _, h := range headers {
		t.Run(h.name, func(t *testing.T) {
			twice := strings.Repeat("#include <"+h.name+">\n", 2)
			l.compile(t, []string{"-fsyntax-only"}, "#include <cmqc.h>\n"+twice)
		})
	}
}

func TestEachHeaderCompilesAsC99(t *testing.T) { c99.checkEachHeaderAlone(t) }

func TestHeadersMatchTheTablesInC99(t *testing.T) { c99.checkFacts(t) }

func TestProgramsCanTestConstantsInThePreprocessor(t *testing.T) {
	c99.compile(t, []string{"-fsyntax-only", "-Wundef"}, `#include <cmqec.h>
#if MQAT_DEFAULT != MQAT_UNIX || MQCD_CURRENT_VERSION < 12 || 1-MQEI_UNLIMITED != 2 || MQHM_UNUSABLE_HMSG != -1
#error "a constant has the wrong value"
#endif
#if !defined(MQ_64_BIT) || !defined(MQCMDL_LEVEL_700) || !defined(MQZAO_CONNECT) || defined(MQCD_VERSION_13) || defined(MQCBC_DEFAULT)
#error "feature detection gives the wrong answer"
#endif
void MQENTRY consumer(MQHCONN, PMQVOID, PMQVOID, PMQVOID, MQCBC MQPOINTER);
MQCB_FUNCTION *callback = consumer;
MQ_PUT_CALL *put = MQPUT;
`)
}

func TestAProgramCanChooseItsOwnCCSID(t *testing.T) {
	got := c99.run(t, `#define MQCCSI_APPL 819
#include <cmqc.h>
#include <stdio.h>
int main(void) {
  MQSD sd = {MQSD_DEFAULT};
  MQSMPO set = {MQSMPO_DEFAULT};
  MQIMPO inquire = {MQIMPO_DEFAULT};
  printf("%d %d %d %d", sd.ObjectString.VSCCSID, set.ValueCCSID, inquire.RequestedCCSID, sd.PubPriority);
  return 0;
}
`)
	if want := "819 819 819 -3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
