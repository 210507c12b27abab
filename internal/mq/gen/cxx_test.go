//go:build cxx

package main

import "testing"

var cxx = language{"CXX", "c++", []string{"-x", "c++"}}

func TestEachHeaderCompilesAsCXX(t *testing.T) { cxx.checkEachHeaderAlone(t) }

func TestHeadersMatchTheTablesInCXX(t *testing.T) { cxx.checkFacts(t) }

func TestFunctionsHaveCLinkageInCXX(t *testing.T) {
	// Declaring a function again with another linkage is an error.
	source := output(includeAllHeaders())
	for _, f := range loadTables(t).Functions {
		if f.Name != "MQCB_FUNCTION" {
			source.line(`extern "C" void %s(%s`, f.Name, parameterList(f))
		}
	}
	cxx.compile(t, []string{"-fsyntax-only"}, string(source))
}
