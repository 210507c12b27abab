// Package install finds the installation that this program belongs to, and the variables that lead
// compilers, the loader and MQ clients to it.
package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Name is what the control commands call the installation.
const Name = mq.InstallationName

// version is set by the Makefile, when it links.
var version string

// Version returns emcue's own version.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return build.Main.Version
	}
	return version
}

// Installation is a folder in IBM's layout. It is wherever the executable now is, so it can be moved.
type Installation struct {
	// Executable is the path of this program, with links resolved.
	Executable string
}

// Find returns the installation of the running program.
func Find() (Installation, error) {
	executable, err := os.Executable()
	if err != nil {
		return Installation{}, fmt.Errorf("cannot tell where emcue is installed; mount /proc: %w", err)
	}
	return Installation{executable}, nil
}

// Prefix is the folder that holds bin, inc and lib64.
func (in Installation) Prefix() string { return filepath.Dir(filepath.Dir(in.Executable)) }

// HasLibrary reports whether the C library is there. `go install` builds the commands alone.
func (in Installation) HasLibrary() bool {
	_, err := os.Stat(in.path("lib64", "libmqm_r.so"))
	return err == nil
}

func (in Installation) path(parts ...string) string {
	return filepath.Join(in.Prefix(), filepath.Join(parts...))
}
