package ctest

import "testing"

func TestCOBOLEntryPoints(t *testing.T) { runCases(t, "cobol", "-lmqmcb") }
