package compat

import (
	"debug/elf"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// private matches the names that some linkers add, such as _init, and the one by which the loader finds the core.
// That one is numbered so that it can change, and a loader then refuses another release's core.
var private = regexp.MustCompile(`^_|^emcue_runtime_\d+$`)

func TestCSymbols(t *testing.T) {
	libraries := testkit.Value(filepath.Glob(filepath.Join(testkit.Prefix(t), "lib64", "lib*.so")))(t)
	built := exports{}
	for _, path := range libraries {
		testkit.Must(t, addSymbols(built, path))
	}
	keep(t, "c.txt", built)
}

func addSymbols(built exports, path string) error {
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	library := filepath.Base(path)
	soname, sonameErr := file.DynString(elf.DT_SONAME)
	built.add(library, "soname %s", strings.Join(soname, " "))
	symbols, err := file.DynamicSymbols()
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL && !private.MatchString(symbol.Name) {
			built.add(library, "%s", symbol.Name)
		}
	}
	return errors.Join(err, sonameErr, file.Close())
}
