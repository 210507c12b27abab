package server

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"strings"
)

// clientOnlyNote says why a program that is linked to a client-only library finds no queue manager without --listen.
// It is blank for any other program, and for one that loads its library later.
func clientOnlyNote(program string) string {
	path, _ := exec.LookPath(program) // without one, the next call fails
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()      // it was only read
	libraries, _ := file.ImportedLibraries() // a damaged list names none
	for _, library := range libraries {
		if rest, is := strings.CutPrefix(library, "libmqic"); is {
			local := "libmqm" + rest
			if strings.HasPrefix(rest, "b") {
				local = "libmqmc" + rest
			}
			return fmt.Sprintf("%q uses %s, which connects only as a client. If it got 2058, give emcue run --listen 127.0.0.1:0, or link it to %s", program, library, local)
		}
	}
	return ""
}
