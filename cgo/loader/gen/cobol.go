package main

import (
	"fmt"
	"strings"
)

const cobolPreamble = `/* COBOL passes every argument by reference, and takes a call's result as its RETURN-CODE.
 * The headers declare these names for C, so each function gets its name from an assembler label. */
#include <string.h>

`

// omitted stands in for an argument that C passes by value and a COBOL program leaves out, so that the call is refused.
var omitted = map[string]string{"MQHCONN": unusable["PMQHCONN"], "MQHOBJ": unusable["PMQHOBJ"], "MQHMSG": unusable["PMQHMSG"], "MQLONG": "-1"}

func (f function) cobolEntryPoint() string {
	var declarations []string
	var reads string
	for _, p := range f.Parameters {
		value, byValue := omitted[p.Type]
		if !byValue {
			declarations = append(declarations, p.Type+" "+p.Name)
			continue
		}
		// COBOL does not align its items, so they are copied.
		declarations = append(declarations, "const void *p"+p.Name)
		reads += fmt.Sprintf("  %[1]s %[2]s = %[3]s;\n  if (p%[2]s) memcpy(&%[2]s, p%[2]s, sizeof %[2]s);\n", p.Type, p.Name, value)
	}
	return fmt.Sprintf(`
int cobol%[1]s(%[2]s, PMQLONG pCompCode, PMQLONG pReason) __asm__("%[1]s");
int cobol%[1]s(%[2]s, PMQLONG pCompCode, PMQLONG pReason) {
%[3]s%[4]s  return 0;
}
`, f.Name, strings.Join(declarations, ", "), reads, f.visit())
}
