//go:build java

package compat

import (
	"archive/zip"
	"flag"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

var jars = flag.String("jars", "", "the Maven repository that holds the Java client")

// TestJavaNames lists what the two namespaces share only once, under the javax names of IBM's packages.
func TestJavaNames(t *testing.T) {
	jar := func(artifact string) string {
		found := testkit.Value(filepath.Glob(filepath.Join(*jars, "io/github/emcue-mq", artifact, "*", "*.jar")))(t)
		if len(found) != 1 {
			t.Fatalf("this test needs one build of %s, as make test-java gives it, and found %q", artifact, found)
		}
		return found[0]
	}
	mqi, junit := jar("emcue-mqi"), jar("emcue-junit")
	jakarta := javaExports(parseJavap(javap(t, mqi, junit, jar("emcue-jakarta")), "jakarta"))
	javax := javaExports(parseJavap(javap(t, mqi, junit, jar("emcue-javax")), "javax"))

	built := jakarta.without(jakarta.without(javax))
	for namespace, own := range map[string]exports{"jakarta": jakarta.without(javax), "javax": javax.without(jakarta)} {
		for class, lines := range own {
			for _, line := range lines {
				built.add(class, "%s only: %s", namespace, line)
			}
		}
	}
	keep(t, "java.txt", built)
}

// javap describes every class in the jars, with its public and protected members.
func javap(t *testing.T, jars ...string) string {
	arguments := []string{"-protected", "-constants", "-cp", strings.Join(jars, ":")}
	for _, path := range jars {
		jar := testkit.Value(zip.OpenReader(path))(t)
		for _, file := range jar.File {
			if name, is := strings.CutSuffix(file.Name, ".class"); is && !strings.HasSuffix(name, "package-info") {
				arguments = append(arguments, name)
			}
		}
		testkit.Must(t, jar.Close())
	}
	return string(testkit.Value(exec.CommandContext(t.Context(), "javap", arguments...).Output())(t))
}

type javaClass struct {
	// kind is such as "public abstract class".
	kind            string
	supers, members []string
}

var (
	javaHeader     = regexp.MustCompile(`^(.*?\b(?:class|interface)) (\S+)(.*) \{$`)
	typeArguments  = regexp.MustCompile(`<[^<>]*>`)
	ibmJakarta     = regexp.MustCompile(`(com\.ibm[\w.]*?)\.jakarta\b`)
	noPromiseWords = regexp.MustCompile(`\b(public |synchronized |transient |volatile |java\.lang\.)`)
)

// parseJavap drops the namespace from types, but not from the values of constants.
func parseJavap(text, namespace string) map[string]*javaClass {
	classes, class := map[string]*javaClass{}, &javaClass{}
	for line := range strings.Lines(text) {
		line, value, isConstant := strings.Cut(strings.TrimRight(line, ";\n"), " = ")
		line = strings.ReplaceAll(ibmJakarta.ReplaceAllString(line, "$1"), namespace+".jms.", "jms.")
		if member, is := strings.CutPrefix(line, "  "); is {
			member = noPromiseWords.ReplaceAllString(member, "")
			if isConstant {
				member = strings.Replace(member, "static final ", "const ", 1) + " = " + value
			}
			class.members = append(class.members, member)
			continue
		}
		for typeArguments.MatchString(line) {
			line = typeArguments.ReplaceAllString(line, "")
		}
		if header := javaHeader.FindStringSubmatch(line); header != nil {
			supers := strings.NewReplacer(" extends ", " ", " implements ", " ", ",", " ").Replace(header[3])
			class = &javaClass{kind: header[1], supers: strings.Fields(supers)}
			classes[header[2]] = class
		}
	}
	return classes
}

// javaExports gives an exported class the members and supertypes of its hidden ancestors, since programs reach those through it.
func javaExports(classes map[string]*javaClass) exports {
	hidden := func(name string) bool {
		outermost, _, _ := strings.Cut(name, "$")
		return classes[name] != nil && (strings.Contains(name, ".internal.") ||
			!strings.HasPrefix(classes[name].kind, "public") || !strings.HasPrefix(classes[outermost].kind, "public"))
	}
	built := exports{}
	var inherit func(owner, from string)
	inherit = func(owner, from string) {
		for _, member := range classes[from].members {
			before, after, isConstructor := strings.Cut(" "+member, " "+from+"(")
			switch {
			case strings.Contains(member, ".internal."): // for emcue's own use
			case !isConstructor:
				built.add(owner, "%s", member)
			case from == owner:
				built.add(owner, "%s", strings.TrimSpace(before+" new("+after))
			}
		}
		for _, super := range classes[from].supers {
			if hidden(super) {
				inherit(owner, super)
			} else {
				built.add(owner, "is a %s", super)
			}
		}
	}
	for name, class := range classes {
		if !hidden(name) {
			built.add(name, "%s", class.kind)
			inherit(name, name)
		}
	}
	return built
}

func TestJavaNamesIncludeWhatIsInherited(t *testing.T) {
	built := javaExports(parseJavap(`Compiled from "Base.java"
abstract class com.ibm.mq.jakarta.jms.Base<K extends java.util.List<K>> implements java.util.Map<K, java.lang.Object>, jakarta.jms.Queue {
  public static final java.lang.String PROVIDER = "com.ibm.jakarta = 1";
  protected com.ibm.mq.jakarta.jms.Base(int);
  public synchronized void clear();
}
public class com.ibm.mq.jakarta.jms.Base$Inner {
}
public class io.github.emcue.internal.Link {
  public void abort();
}
public class com.ibm.mq.jakarta.jms.MQQueue extends com.ibm.mq.jakarta.jms.Base<java.lang.String> {
  public com.ibm.mq.jakarta.jms.MQQueue(java.lang.String) throws jakarta.jms.JMSException;
  public io.github.emcue.internal.Link link();
}
`, "jakarta"))
	want := []string{
		"[com.ibm.mq.jms.MQQueue]", `const String PROVIDER = "com.ibm.jakarta = 1"`, "is a java.util.Map", "is a jms.Queue",
		"new(String) throws jms.JMSException", "public class", "void clear()", "",
	}
	if got := strings.Split(built.String(), "\n"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
