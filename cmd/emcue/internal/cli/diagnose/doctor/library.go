package doctor

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	coreName = "libemcue_core.so"
	envFix   = `run eval "$(emcue env)" in the shell that starts the program`
)

var libraryNames = []string{"libmqm_r.so", "libmqm.so", "libmqic_r.so", "libmqic.so"}

// loaderPlaces are where a library is looked for, besides LD_LIBRARY_PATH.
type loaderPlaces struct {
	// runPath is the folder that mq-golang and Python's ibmmq write into their programs.
	runPath string
	// cache is ldconfig's file.
	cache   string
	folders []string
}

var systemPlaces = loaderPlaces{"/opt/mqm/lib64", "/etc/ld.so.cache", []string{"/lib64", "/usr/lib64", "/lib", "/usr/lib"}}

// location is a library's file, and what leads the loader to it.
type location struct{ path, through string }

// find follows the order of ld.so(8).
func (p loaderPlaces) find(name, libraryPath string) (location, bool) {
	var candidates []location
	for _, folder := range filepath.SplitList(strings.ReplaceAll(libraryPath, ";", ":")) {
		candidates = append(candidates, location{filepath.Join(folder, name), "LD_LIBRARY_PATH"})
	}
	cache, _ := os.ReadFile(p.cache) // not every system has one
	for path := range strings.SplitSeq(string(cache), "\x00") {
		if filepath.IsAbs(path) && filepath.Base(path) == name {
			candidates = append(candidates, location{path, "ldconfig's cache"})
		}
	}
	for _, folder := range p.folders {
		candidates = append(candidates, location{filepath.Join(folder, name), "the system's folders"})
	}
	at := slices.IndexFunc(candidates, func(l location) bool { return exists(l.path) })
	if at < 0 {
		return location{}, false
	}
	return candidates[at], true
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// checkLibraries says which library each kind of program would load. Nothing is loaded to find out.
func (d *doctor) checkLibraries(places loaderPlaces, workingFolder string, installed bool) {
	var missing []string
	for _, name := range libraryNames {
		if found, ok := places.find(name, d.getenv("LD_LIBRARY_PATH")); ok {
			d.checkLibrary(found, envFix)
		} else {
			missing = append(missing, name)
		}
	}
	if names := strings.Join(missing, ", "); names != "" && installed {
		d.problem(envFix, "the loader finds no %s, unless a program names the folder itself", names)
	} else if names != "" {
		d.note("the loader finds no %s, and this installation has none, so only Go programs on package mqi will work", names)
	}

	first, _ := places.find(libraryNames[0], d.getenv("LD_LIBRARY_PATH"))
	if path := filepath.Join(places.runPath, libraryNames[0]); exists(path) && first.through != "LD_LIBRARY_PATH" {
		d.checkLibrary(location{path, "the run path of mq-golang and Python's ibmmq"}, envFix)
	}
	if path := nodeLibrary(workingFolder); path != "" && d.getenv("MQIJS_PREFER_INSTALLED_LIBRARY") == "" {
		d.checkLibrary(location{path, "Node's ibmmq, which prefers its redist folder"}, "set MQIJS_PREFER_INSTALLED_LIBRARY=1, or remove that redist folder")
	}
}

// nodeLibrary looks for the package as Node does, from a folder upwards.
func nodeLibrary(folder string) string {
	for ; ; folder = filepath.Dir(folder) {
		if path := filepath.Join(folder, "node_modules", "ibmmq", "redist", "lib64", libraryNames[0]); exists(path) {
			return path
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

func (d *doctor) checkLibrary(l location, fix string) {
	ours, err := namesCore(l.path)
	if err != nil {
		d.problem("remove it, or "+fix, "%q, found through %s, is not a library that can be read: %v", l.path, l.through, err)
		return
	}
	target, _ := filepath.EvalSymlinks(l.path) // it has just been read
	switch core := filepath.Join(filepath.Dir(target), coreName); {
	case !ours:
		d.problem(fix, "%q, found through %s, is not emcue's, and cannot reach an emcue queue manager", l.path, l.through)
	case !exists(core):
		d.problem("link to the library in emcue's lib64, or copy the whole folder", "%q is missing, so every call through %q fails", core, l.path)
	default:
		d.well("%q is emcue's, found through %s", l.path, l.through)
	}
}

// namesCore tells emcue's libraries by the name of the file that they load.
func namesCore(path string) (bool, error) {
	const largestOfOurs = 1 << 20
	file, err := elf.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }() // it was only read
	constants := file.Section(".rodata")
	if constants == nil || constants.Size > largestOfOurs {
		return false, nil
	}
	data, err := constants.Data()
	return bytes.Contains(data, []byte(coreName)), err
}
