package guide

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, file := range sourceFiles(t) {
		if filepath.Ext(file) != ".md" {
			continue
		}
		for _, link := range relativeLinks(t, file) {
			if err := link.check(t); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	mention := regexp.MustCompile(`(docs/[\w/-]+\.md)(?:#([\w-]+))?`)
	for _, file := range sourceFiles(t) {
		// The sources of the conformance rows are in other projects' docs.
		if filepath.Base(file) == "rows.tsv" || filepath.Dir(file) == "conformance/manual" {
			continue
		}
		for _, match := range mention.FindAllStringSubmatch(testkit.ReadFile(t, file), -1) {
			if err := (link{match[1], match[2]}).check(t); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	const index = "docs/README.md"
	files := sourceFiles(t)
	listed := relativeLinks(t, index)
	for _, file := range files {
		if strings.HasPrefix(file, "docs/") && filepath.Ext(file) == ".md" && file != index && !slices.Contains(listed, link{file: file}) {
			t.Errorf("%s does not list %s", index, file)
		}
	}
}

// sourceFiles moves the test to the repository's root, and lists its files without asking git, which an unpacked archive lacks.
func sourceFiles(t *testing.T) []string {
	t.Chdir(testkit.Repository(t))
	var files []string
	testkit.Must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == ".git" || path == "build" || entry.Name() == "node_modules" || entry.Name() == "target"):
			return filepath.SkipDir
		case entry.Type().IsRegular():
			files = append(files, path)
		}
		return nil
	}))
	return files
}

// A link names a file from the repository's root, and perhaps one of its headings.
type link struct{ file, anchor string }

func relativeLinks(t *testing.T, file string) []link {
	var links []link
	for _, node := range descendants(readPage(t, file).root) {
		var destination []byte
		switch node := node.(type) {
		case *ast.Link:
			destination = node.Destination
		case *ast.Image:
			destination = node.Destination
		default:
			continue
		}
		switch target := testkit.Value(url.Parse(string(destination)))(t); {
		case target.IsAbs():
		case target.Path == "":
			links = append(links, link{file, target.Fragment})
		default:
			links = append(links, link{filepath.Join(filepath.Dir(file), target.Path), target.Fragment})
		}
	}
	return links
}

func (l link) check(t *testing.T) error {
	if _, err := os.Stat(l.file); err != nil {
		return err
	}
	if l.anchor != "" && !slices.Contains(readPage(t, l.file).anchors(), l.anchor) {
		return fmt.Errorf("%s has no heading #%s", l.file, l.anchor)
	}
	return nil
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchors names the page's headings as GitHub does.
func (p page) anchors() []string {
	var anchors []string
	for _, node := range descendants(p.root) {
		if node.Kind() == ast.KindHeading {
			title := strings.ToLower(string(node.Lines().Value(p.source)))
			anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		}
	}
	return anchors
}
