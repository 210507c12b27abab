package guide

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

// A step is what one code block asks the reader to do.
type step struct {
	line     int
	commands string
	status   int
	// output is empty if the page does not show it.
	output string
}

var markPattern = regexp.MustCompile(`^<!-- (file|from|exit status|not run): (.+) -->\n$`)

// steps turns the page's code blocks into steps, by the rules in the package's comment.
func (p page) steps() ([]step, error) {
	var steps []step
	var lastRun ast.Node
	for _, node := range descendants(p.root) {
		if node.Kind() != ast.KindFencedCodeBlock && node.Kind() != ast.KindCodeBlock {
			continue
		}
		content := string(node.Lines().Value(p.source))
		line := 1 + bytes.Count(p.source[:node.Pos()], []byte("\n"))
		language := ""
		if fenced, ok := node.(*ast.FencedCodeBlock); ok {
			language = string(fenced.Language(p.source))
		}
		switch mark, value := p.markBefore(node); {
		case mark == "not run":
		case mark == "from":
			whole, err := os.ReadFile(filepath.Join("../..", value))
			if err != nil || !strings.Contains(withoutSpacing(string(whole)), withoutSpacing(content)) {
				return nil, errors.Join(fmt.Errorf("line %d: this block is not a part of %s", line, value), err)
			}
		case mark == "file":
			steps = append(steps, step{line: line, commands: "cat > " + value + " <<'END_OF_FILE'\n" + content + "END_OF_FILE\n"})
		case language == "sh" && mark == "exit status":
			status, err := strconv.Atoi(value)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			steps, lastRun = append(steps, step{line: line, commands: content, status: status}), node
		case language == "sh":
			steps, lastRun = append(steps, step{line: line, commands: content}), node
		case language == "text" && lastRun != nil && node.PreviousSibling() == lastRun:
			steps[len(steps)-1].output = content
		default:
			return nil, fmt.Errorf("line %d: this block would not be tested; test/guide/doc.go says how to mark it", line)
		}
	}
	return steps, nil
}

func (p page) markBefore(block ast.Node) (mark, value string) {
	comment, ok := block.PreviousSibling().(*ast.HTMLBlock)
	if !ok {
		return "", ""
	}
	match := markPattern.FindStringSubmatch(string(comment.Lines().Value(p.source)))
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

// shows reports whether printed is what the page says that the step prints.
func (s step) shows(printed string) bool {
	if s.output == "" {
		return true
	}
	pattern := ""
	for line := range strings.Lines(withoutSpacing(s.output)) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
		}
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString(withoutSpacing(printed))
}

func withoutSpacing(text string) string {
	var result strings.Builder
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			result.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return result.String()
}

func TestABlockThatWouldNotBeTestedIsRefused(t *testing.T) {
	for _, source := range []string{
		"```c\nint x;\n```\n",
		"    indented\n",
		"- In a list:\n  ```console\n  $ true\n  ```\n",
		"```text\noutput of nothing\n```\n",
		"<!-- from: go.mod -->\n```\nmodule other\n```\n",
		"<!-- not run -->\n```c\nint noReason;\n```\n",
		"<!-- not run: a reason -->\n```sh\ntrue\n```\n```text\nunchecked\n```\n",
	} {
		if _, err := parsePage([]byte(source)).steps(); err == nil {
			t.Errorf("this page was accepted:\n%s", source)
		}
	}
}

func TestOnlyTheDotsMatchOtherOutput(t *testing.T) {
	shown := step{output: "...\nport (...)\nend\n"}
	for printed, want := range map[string]bool{
		"port (1)\nend":            true,
		"a\nb\n\nport  (1)\nend\n": true,
		"port (1)\nend\nmore\n":    false,
		"port (1\n)\nend\n":        false,
		"port (1)\n":               false,
	} {
		if shown.shows(printed) != want {
			t.Errorf("for %q, want %v", printed, want)
		}
	}
}
