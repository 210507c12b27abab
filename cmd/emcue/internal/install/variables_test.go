package install

import (
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func apply(t *testing.T, prefix string, before map[string]string) map[string]string {
	t.Helper()
	variables, err := Installation{prefix + "/bin/emcue"}.Variables(func(name string) string { return before[name] })
	if err != nil {
		t.Fatal(err)
	}
	after := map[string]string{}
	for _, variable := range variables {
		after[variable.Name] = variable.Value
	}
	return after
}

func TestVariables(t *testing.T) {
	for _, test := range []struct{ prefix, name, before, want string }{
		{"/p", "PATH", "", "/p/bin:/p/samp/bin:" + defaultPath},
		{"/p", "PATH", "/opt/mqm/bin:/p/bin:/bin", "/p/bin:/p/samp/bin:/opt/mqm/bin:/bin"},
		{"/p", "LD_LIBRARY_PATH", "", "/p/lib64"},
		{"/p", "PKG_CONFIG_PATH", "/mine", "/p/lib64/pkgconfig:/mine"},
		{"/", "CPATH", "/mine", "/inc:/mine"},
		{"/p", "CGO_CFLAGS", "", "-I/p/inc -O2 -g"},
		{"/p", "CGO_CFLAGS", `-I/p/include '-DA=b  c'`, `-I/p/inc -I/p/include '-DA=b  c'`},
		{"/p", "CGO_LDFLAGS", "-L/p/lib64", "-L/p/lib64"},
		{"/a b", "CGO_LDFLAGS", "-lm", `"-L/a b/lib64" -lm`},
		{`/a"b`, "CGO_LDFLAGS", "-lm", `'-L/a"b/lib64' -lm`},
		{"/p", "MQ_HOME", "/opt/mqm", "/p"},
		{"/p", "MQIJS_NOREDIST", "true", "true"},
	} {
		once := apply(t, test.prefix, map[string]string{test.name: test.before})
		if once[test.name] != test.want {
			t.Errorf("%s=%q under %q became %q, want %q", test.name, test.before, test.prefix, once[test.name], test.want)
		}
		if twice := apply(t, test.prefix, once); !maps.Equal(once, twice) {
			t.Errorf("a second application changed\n%q to\n%q", once, twice)
		}
	}
}

func TestUnusablePrefixIsRefused(t *testing.T) {
	for _, prefix := range []string{"/a:b", "/a;b", `/a'b"c`} {
		if _, err := (Installation{prefix + "/bin/emcue"}).Variables(os.Getenv); err == nil {
			t.Errorf("%q was accepted", prefix)
		}
	}
}

func TestExportSurvivesTheShell(t *testing.T) {
	const value = "a 'b' \"c\" $(echo d) `echo e` \\ *\nf"
	got, err := exec.Command("sh", "-c", Variable{"V", value}.Export()+`; printf %s "$V"`).Output()
	if err != nil || string(got) != value {
		t.Errorf("got %q (%v), want %q", got, err, value)
	}
}

func TestCgoReadsTheFlags(t *testing.T) {
	const prefix = "/o'ur prefix"
	variables := apply(t, prefix, nil)
	// -n shows the commands without compiling the runtime again under the new flags.
	command := exec.Command("go", "build", "-a", "-n", "runtime/cgo")
	command.Env = append(os.Environ(), "CGO_ENABLED=1", "CGO_CFLAGS="+variables["CGO_CFLAGS"], "CGO_LDFLAGS="+variables["CGO_LDFLAGS"])
	output, err := command.CombinedOutput()
	if want := `"-I` + prefix + `/inc"`; err != nil || !strings.Contains(string(output), want) {
		t.Errorf("go build did not pass %s as one argument (%v):\n%.2000s", want, err, output)
	}
}
