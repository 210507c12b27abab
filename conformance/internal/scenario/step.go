package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxRepeat = 100_000

// Step is one line: [local | client] [repeat N | until | start NAME] [CONNECTION:] VERB ARGUMENTS [-> EXPECTATIONS].
type Step struct {
	Line       int
	Text       string
	Only       string // "local" or "client", where the two differ
	Repeat     int    // at least 1
	Until      bool   // try again until the expectations hold
	Background string // the name to await it by
	Connection string
	Verb       string
	Command    string // the arguments as written, for the verbs that take MQSC
	Args, Want []Term
}

// IsFor reports whether a client, or else a local program, takes the step.
func (s Step) IsFor(client bool) bool { return s.Only == "" || client == (s.Only == "client") }

// Term is a bare word, a quoted text, or FIELD OPERATOR VALUE.
type Term struct {
	Field, Operator string
	Value           string
	Quoted          bool
}

// IsText reports whether the term is a value with no field, as opposed to an option, a handle or a reason.
func (t Term) IsText() bool {
	return t.Field == "" && (t.Quoted || strings.ContainsAny(t.Value, "$@"))
}

// Alternatives returns the values between bars.
func (t Term) Alternatives() []string {
	if t.Quoted || strings.HasSuffix(t.Operator, "~") {
		return []string{t.Value}
	}
	return strings.Split(t.Value, "|")
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	stepForm  = regexp.MustCompile(`^(?:repeat (\d+) +|(until) +|start (\w+) +)?(?:(\w+): +)?([a-z][a-z0-9]*)((?: +(?:` + quoted + `|[^" ])+)*?)(?: +->((?: +(?:` + quoted + `|[^" ])+)+))?$`)
	word      = regexp.MustCompile(`(?:` + quoted + `|[^" ])+`)
	fieldTerm = regexp.MustCompile(`^([A-Za-z][\w.]*)(![=~]|[=~&<>])(.*)$`)
)

func parseStep(line string) (Step, error) {
	only, rest, _ := strings.Cut(line, " ")
	if only != "local" && only != "client" {
		only, rest = "", line
	}
	match := stepForm.FindStringSubmatch(strings.TrimSpace(rest))
	if match == nil || strings.HasSuffix(line, "->") {
		return Step{}, errors.New("expected VERB ARGUMENTS -> EXPECTATIONS, with every quote closed")
	}
	step := Step{
		Text: line, Only: only, Repeat: 1, Until: match[2] != "", Background: match[3],
		Connection: match[4], Verb: match[5], Command: strings.TrimSpace(match[6]),
	}
	var err error
	if match[1] != "" {
		if step.Repeat, err = strconv.Atoi(match[1]); err != nil || step.Repeat < 1 || step.Repeat > maxRepeat {
			return Step{}, fmt.Errorf("repeat takes 1 to %d", maxRepeat)
		}
	}
	if step.Background != "" && match[7] != "" {
		return Step{}, errors.New("a started call has no result yet; move the expectations to its await")
	}
	if step.Args, err = parseTerms(match[6]); err != nil {
		return Step{}, err
	}
	step.Want, err = parseTerms(match[7])
	return step, err
}

func parseTerms(text string) ([]Term, error) {
	var terms []Term
	for _, w := range word.FindAllString(text, -1) {
		term := Term{Value: w}
		if match := fieldTerm.FindStringSubmatch(w); match != nil {
			term = Term{Field: match[1], Operator: match[2], Value: match[3]}
		}
		term.Quoted = strings.HasPrefix(term.Value, `"`)
		if term.Quoted {
			var err error
			if term.Value, err = strconv.Unquote(term.Value); err != nil {
				return nil, fmt.Errorf("%s is not one quoted text with Go's escapes", w)
			}
		}
		terms = append(terms, term)
	}
	return terms, nil
}
