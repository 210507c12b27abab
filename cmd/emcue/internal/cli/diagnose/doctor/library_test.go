package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestSaysWhichLibraryWouldLoad(t *testing.T) {
	ours, scratch := filepath.Join(testkit.Prefix(t), "lib64"), t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// holding makes a folder whose libmqm_r.so is a copy of a file.
	holding := func(folder, source string) string {
		folder = filepath.Join(scratch, folder)
		data, err := os.ReadFile(source)
		must(err)
		must(os.MkdirAll(folder, 0o755))
		must(os.WriteFile(filepath.Join(folder, "libmqm_r.so"), data, 0o644))
		return folder
	}
	foreign, lonely, junk := holding("foreign", "/bin/sh"), holding("lonely", filepath.Join(ours, "libmqm_r.so")), holding("junk", "library.go")
	holding("app/node_modules/ibmmq/redist/lib64", "/bin/sh")
	must(os.Symlink(filepath.Join(ours, "libmqm_r.so"), filepath.Join(scratch, "libmqm_r.so")))
	cache := filepath.Join(scratch, "ld.so.cache")
	must(os.WriteFile(cache, []byte("glibc-ld.so.cache1.1\x00libmqm_r.so\x00"+foreign+"/libmqm_r.so\x00"), 0o644))

	for name, each := range map[string]struct {
		libraryPath, folder, preferInstalled string
		places                               loaderPlaces
		problems                             int
		want                                 string
	}{
		"ours, ahead of others": {libraryPath: ours + ":" + foreign, places: loaderPlaces{runPath: foreign, cache: cache}, want: "is emcue's, found through LD_LIBRARY_PATH"},
		"a link to ours":        {libraryPath: scratch + ":" + ours, want: scratch + `/libmqm_r.so" is emcue's`},
		"none":                  {problems: 1, want: "finds no libmqm_r.so, libmqm.so"},
		"another first":         {libraryPath: foreign + ":" + ours, problems: 1, want: "is not emcue's"},
		"no core":               {libraryPath: lonely + ":" + ours, problems: 1, want: `libemcue_core.so" is missing`},
		"no library at all":     {libraryPath: junk + ":" + ours, problems: 1, want: "is not a library"},
		"the cache":             {places: loaderPlaces{cache: cache, folders: []string{ours}}, problems: 1, want: "ldconfig's cache, is not emcue's"},
		"the run path":          {places: loaderPlaces{runPath: foreign, folders: []string{ours}}, problems: 1, want: "run path of mq-golang"},
		"Node's download":       {libraryPath: ours, folder: "app/src", problems: 1, want: "MQIJS_PREFER_INSTALLED_LIBRARY=1"},
		"Node's, passed over":   {libraryPath: ours, folder: "app/src", preferInstalled: "1", want: "is emcue's"},
	} {
		var out strings.Builder
		variables := map[string]string{"LD_LIBRARY_PATH": each.libraryPath, "MQIJS_PREFER_INSTALLED_LIBRARY": each.preferInstalled}
		d := doctor{getenv: func(name string) string { return variables[name] }, out: &out}
		if d.checkLibraries(each.places, filepath.Join(scratch, each.folder), true); d.problems != each.problems || !strings.Contains(out.String(), each.want) {
			t.Errorf("%s: want %d problems and %q, got:\n%s", name, each.problems, each.want, &out)
		}
	}
}
