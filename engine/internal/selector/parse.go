package selector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// MaxDepth is how deeply brackets, NOT and signs may nest.
const MaxDepth = 100

// About what each part keeps in memory once it is compiled.
const (
	tokenBytes = 80
	idSetBytes = 400
	// A LIKE pattern is a regular expression, with an instruction or two for each character.
	patternBytes, patternCharacterBytes = 1500, 200
)

// expression is a compiled part of a selector, with its type if that is known before there is a message.
type expression struct {
	evaluator
	kind kind
	// name is set if it is only a property's name, literal if it is only a literal, and key if it is only a comparison of an identifier.
	name    string
	literal value
	key     Key
}

// parser stops reading at its first error, and then returns harmless expressions.
type parser struct {
	tokens []token
	depth  int
	err    error
	bytes  int
	// variable is set once a property has been named.
	variable bool
	mistyped bool
}

func parse(text string) (*Selector, error) {
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	p := &parser{tokens: tokens, bytes: 2*len(text) + tokenBytes*len(tokens)}
	whole := p.disjunction()
	p.need(whole, boolean)
	if len(p.tokens) > 0 {
		p.expected("AND, OR or the end")
	}
	return &Selector{evaluate: whole.evaluator, bytes: int64(p.bytes), key: whole.key, constant: !p.variable, mistyped: p.mistyped}, p.err
}

func (p *parser) fail(err error) { p.err, p.tokens = cmp.Or(p.err, err), nil }

func (p *parser) expected(what string) {
	if len(p.tokens) == 0 {
		p.fail(fmt.Errorf("it ends where %s should be", what))
	} else {
		p.fail(fmt.Errorf("%.40q stands where %s should be", p.tokens[0].source, what))
	}
}

// take consumes and returns the next token's word if it is one of these, and otherwise returns "".
func (p *parser) take(words ...string) (word string) {
	if len(p.tokens) > 0 && slices.Contains(words, p.tokens[0].word) {
		word, p.tokens = p.tokens[0].word, p.tokens[1:]
	}
	return word
}

func (p *parser) require(word string) {
	if p.take(word) == "" {
		p.expected(word)
	}
}

var kindNames = map[kind]string{boolean: "a condition", exact: "a number", approximate: "a number", characters: "a string", byteString: "a byte string"}

// need refuses an expression that can never be of the wanted type.
func (p *parser) need(e expression, wanted kind) evaluator {
	if e.kind != unknown && kindNames[e.kind] != kindNames[wanted] {
		p.fail(fmt.Errorf("%s stands where %s should be", kindNames[e.kind], kindNames[wanted]))
	}
	return e.evaluator
}

func (p *parser) nested(inner func() expression) expression {
	p.depth++
	if p.depth > MaxDepth {
		p.fail(fmt.Errorf("it nests more than %d deep", MaxDepth))
	}
	defer func() { p.depth-- }()
	return inner()
}

func (p *parser) disjunction() expression { return p.series("OR", p.conjunction) }
func (p *parser) conjunction() expression { return p.series("AND", p.negation) }

func (p *parser) series(word string, term func() expression) expression {
	first := term()
	if p.take(word) == "" {
		return first
	}
	terms := []evaluator{p.need(first, boolean)}
	for more := true; more; more = p.take(word) != "" {
		terms = append(terms, p.need(term(), boolean))
	}
	return conditional(junction(word == "OR", terms))
}

func conditional(e evaluator) expression { return expression{evaluator: e, kind: boolean} }

func negated(e evaluator) evaluator { return func(v *View) value { return not(e(v)) } }

func (p *parser) negation() expression {
	if p.take("NOT") != "" {
		return conditional(negated(p.need(p.nested(p.negation), boolean)))
	}
	return p.condition()
}

func comparison(operator string, left, right evaluator) evaluator {
	return func(v *View) value { return compare(operator, left(v), right(v)) }
}

func (p *parser) condition() expression {
	left := p.sum()
	if operator := p.take("=", "<>", "<", "<=", ">", ">="); operator != "" {
		right := p.sum()
		if operator != "=" && operator != "<>" {
			return conditional(comparison(operator, p.need(left, exact), p.need(right, exact)))
		}
		return p.equality(operator, left, right)
	}
	isTest := p.take("IS") != ""
	inverted := p.take("NOT") != ""
	var test evaluator
	switch {
	case isTest:
		p.require("NULL")
		test = func(v *View) value { return truth(left.evaluator(v).kind == unknown) }
	case p.take("BETWEEN") != "":
		subject, low := p.need(left, exact), p.need(p.sum(), exact)
		p.require("AND")
		high := p.need(p.sum(), exact)
		if inverted { // not the negation, since a string is neither between two numbers nor outside them
			return conditional(junction(true, []evaluator{comparison("<", subject, low), comparison(">", subject, high)}))
		}
		test = junction(false, []evaluator{comparison(">=", subject, low), comparison("<=", subject, high)})
	case p.take("IN") != "":
		test = p.membership(left)
	case p.take("LIKE") != "":
		test = onText(p.need(left, characters), p.pattern())
	case inverted:
		p.expected("BETWEEN, IN or LIKE")
		fallthrough
	default:
		return left
	}
	switch {
	case inverted && isTest:
		test = negated(test)
	case inverted: // as with BETWEEN, a number is neither in a list of strings nor outside it
		test = junction(false, []evaluator{onText(left.evaluator, func(string) bool { return true }), negated(test)})
	}
	return conditional(test)
}

// equality is = or <>.
func (p *parser) equality(operator string, left, right expression) expression {
	if left.kind != unknown && right.kind != unknown && (left.kind == boolean) != (right.kind == boolean) {
		p.mistyped = true
	}
	if right.name != "" {
		left, right = right, left
	}
	if idFields[left.name] == nil || right.literal.kind != characters {
		return conditional(comparison(operator, left.evaluator, right.evaluator))
	}
	p.bytes += idSetBytes
	equal := orInDescriptor(comparison("=", left.evaluator, right.evaluator), left.name, right.literal.text)
	if operator == "<>" {
		return conditional(negated(equal))
	}
	return expression{evaluator: equal, kind: boolean, key: keyOf(left.name, right.literal.text)}
}

func onText(subject evaluator, test func(string) bool) evaluator {
	return func(view *View) value {
		v := subject(view)
		if v.kind == unknown {
			return v
		}
		return truth(v.kind == characters && test(v.text))
	}
}

func (p *parser) stringLiteral() (s string) {
	if len(p.tokens) == 0 || p.tokens[0].literal.kind != characters {
		p.expected("a string in single quotes")
		return ""
	}
	s, p.tokens = p.tokens[0].literal.text, p.tokens[1:]
	return s
}

func (p *parser) membership(subject expression) evaluator {
	members := map[string]bool{}
	p.require("(")
	for more := true; more; more = p.take(",") != "" {
		members[p.stringLiteral()] = true
	}
	p.require(")")
	test := onText(p.need(subject, characters), func(s string) bool { return members[s] })
	return orInDescriptor(test, subject.name, slices.Collect(maps.Keys(members))...)
}

// pattern compiles to a regular expression, which matches in time proportional to the text.
func (p *parser) pattern() func(string) bool {
	pattern, escape := p.stringLiteral(), []rune{-1}
	if p.take("ESCAPE") != "" {
		escape = []rune(p.stringLiteral())
		if len(escape) != 1 {
			p.fail(errors.New("ESCAPE takes one character"))
			return nil
		}
	}
	p.bytes += patternBytes + patternCharacterBytes*len(pattern)
	var expression strings.Builder
	escaped := false
	for _, c := range pattern {
		switch {
		case !escaped && c == escape[0]:
			escaped = true
			continue
		case !escaped && c == '%':
			expression.WriteString(".*")
		case !escaped && c == '_':
			expression.WriteString(".")
		default:
			expression.WriteString(regexp.QuoteMeta(string(c)))
		}
		escaped = false
	}
	compiled, err := regexp.Compile("^(?s:" + expression.String() + ")$")
	if err != nil || escaped {
		p.fail(errors.New("a LIKE pattern is too complex, or ends with its escape character"))
		return nil
	}
	return compiled.MatchString
}

func (p *parser) sum() expression     { return p.chain(p.product, "+", "-") }
func (p *parser) product() expression { return p.chain(p.signed, "*", "/") }

func (p *parser) chain(operand func() expression, operators ...string) expression {
	left := operand()
	for operator := p.take(operators...); operator != ""; operator = p.take(operators...) {
		left = operation(operator, p.need(left, exact), p.need(operand(), exact))
	}
	return left
}

func operation(operator string, left, right evaluator) expression {
	return expression{evaluator: func(v *View) value { return calculate(operator, left(v), right(v)) }, kind: exact}
}

func constant(c value) expression {
	return expression{evaluator: func(*View) value { return c }, kind: c.kind, literal: c}
}

func (p *parser) signed() expression {
	if sign := p.take("+", "-"); sign != "" {
		return operation(sign, constant(integer(0)).evaluator, p.need(p.nested(p.signed), exact))
	}
	if p.take("(") != "" {
		defer p.require(")")
		return p.nested(p.disjunction)
	}
	if len(p.tokens) == 0 || p.tokens[0].word != "" {
		p.expected("a property's name or a value")
		return constant(value{})
	}
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	if t.name != "" {
		p.variable = true
		return expression{evaluator: identifier(t.name), name: t.name}
	}
	return constant(t.literal)
}
