package main

import (
	"os"
	"os/user"
)

// ignoreUserVariable keeps $USER from naming a user id that has no passwd entry, as it does in os/user without cgo.
// That name would be the owner's, so a client that claimed it would be an administrator. os/user keeps its first answer.
func ignoreUserVariable() {
	if name, set := os.LookupEnv("USER"); set {
		_ = os.Unsetenv("USER")     // cannot fail for this name
		_, _ = user.Current()       // its failure is what must be kept
		_ = os.Setenv("USER", name) // for the programs that emcue starts
	}
}
