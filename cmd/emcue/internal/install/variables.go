package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Variable is one environment variable.
type Variable struct{ Name, Value string }

// Export returns the sh command that sets the variable.
func (v Variable) Export() string {
	return "export " + v.Name + "='" + strings.ReplaceAll(v.Value, "'", `'\''`) + "'"
}

// What programs assume while a variable is unset. Setting it would otherwise take these away.
const (
	defaultPath     = "/usr/local/bin:/usr/bin:/bin"
	defaultCgoFlags = "-O2 -g"
)

// Variables returns what programs need to build and run against the installation. Lists and flags keep what
// getenv gives, behind ours. Applying the result and asking again gives the same values.
func (in Installation) Variables(getenv func(string) string) ([]Variable, error) {
	prefix, include, library := in.Prefix(), in.path("inc"), in.path("lib64")
	bin := filepath.Dir(in.Executable)
	if strings.ContainsAny(bin, ":;") || strings.Contains(prefix, `'`) && strings.Contains(prefix, `"`) {
		return nil, fmt.Errorf("search paths and cgo flags cannot name %q; move emcue to a path with no colon or semicolon, and at most one kind of quote", bin)
	}
	return []Variable{
		{"PATH", searchFirst(cmp.Or(getenv("PATH"), defaultPath), bin, in.path("samp", "bin"))},
		{"LD_LIBRARY_PATH", searchFirst(getenv("LD_LIBRARY_PATH"), library)},
		{"CPATH", searchFirst(getenv("CPATH"), include)},
		{"LIBRARY_PATH", searchFirst(getenv("LIBRARY_PATH"), library)},
		{"PKG_CONFIG_PATH", searchFirst(getenv("PKG_CONFIG_PATH"), in.path("lib64", "pkgconfig"))},
		{"COBCPY", searchFirst(getenv("COBCPY"), in.path("inc", "cobcpy64"))},
		{"CGO_CFLAGS", flagFirst(getenv("CGO_CFLAGS"), "-I"+include)},
		{"CGO_LDFLAGS", flagFirst(getenv("CGO_LDFLAGS"), "-L"+library)},

		// Each of these names one installation, so an earlier value cannot stand beside ours.
		{"MQ_INSTALLATION_PATH", prefix},
		{"MQ_FILE_PATH", prefix},
		{"MQ_HOME", prefix},
		{"MQINC", include},
		{"MQLIB", library},
		{"MQM_DLL_PATH", library},
		{"MQIC_DLL_PATH", library},

		// Node's ibmmq would otherwise download IBM's client, and prefer it.
		{"MQIJS_NOREDIST", cmp.Or(getenv("MQIJS_NOREDIST"), "1")},
		{"MQIJS_PREFER_INSTALLED_LIBRARY", cmp.Or(getenv("MQIJS_PREFER_INSTALLED_LIBRARY"), "1")},
	}, nil
}

// searchFirst moves folders to the front of a search path. It adds no empty element, which would mean the working folder.
func searchFirst(existing string, folders ...string) string {
	rest := slices.DeleteFunc(filepath.SplitList(existing), func(folder string) bool { return slices.Contains(folders, folder) })
	return strings.Join(slices.Concat(folders, rest), ":")
}

// flagFirst moves a flag to the front of cgo's flags. The go command takes quotes round a whole flag, and no escapes.
func flagFirst(existing, flag string) string {
	switch {
	case strings.Contains(flag, `"`):
		flag = `'` + flag + `'`
	case strings.ContainsAny(flag, " \t\r\n'"):
		flag = `"` + flag + `"`
	}
	rest := strings.Replace(" "+cmp.Or(existing, defaultCgoFlags)+" ", " "+flag+" ", " ", 1)
	return flag + strings.TrimSuffix(rest, " ")
}
