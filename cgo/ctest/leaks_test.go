package ctest

import "testing"

func TestLeaks(t *testing.T) { runCases(t, "leaks", "-lmqm_r") }
