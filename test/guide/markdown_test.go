package guide

import (
	"os"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// A page is a parsed Markdown file.
type page struct {
	source []byte
	root   ast.Node
}

func readPage(t *testing.T, file string) page {
	t.Helper()
	return parsePage(testkit.Value(os.ReadFile(file))(t))
}

func parsePage(source []byte) page {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	return page{source, parser.Parse(text.NewReader(source))}
}

// descendants lists the nodes below parent, in the order of the text.
func descendants(parent ast.Node) []ast.Node {
	var nodes []ast.Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(append(nodes, child), descendants(child)...)
	}
	return nodes
}
