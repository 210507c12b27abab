package rfh2

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deeply the elements of a folder may nest.
const MaxDepth = 64

// maxElements bounds the memory that reading one folder takes.
const maxElements = 1 << 16

// Element is an element of a folder. A folder is only like XML: it has no declaration or namespaces,
// and its text may hold any character.
type Element struct {
	Name       string
	Attributes map[string]string
	Text       string
	Children   []Element
}

const spaces = " \t\r\n"

// Parse reads a folder.
func Parse(text []byte) (Element, error) {
	p := parser{rest: string(text)}
	root, err := p.element(1)
	if err == nil && strings.Trim(p.rest, spaces) != "" {
		err = fmt.Errorf("text follows the end of folder %q", root.Name)
	}
	return root, err
}

// root reads only a folder's opening tag.
func root(text []byte) Element {
	const longestTag = 1024
	p := parser{rest: string(text[:min(len(text), longestTag)])}
	e, _, _ := p.openingTag() // what it could not read stays empty
	return e
}

type parser struct {
	rest     string
	elements int
}

var errUnfinished = errors.New("a tag is not finished")

func (p *parser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, spaces), prefix)
	return found
}

func (p *parser) name() string {
	end := strings.IndexAny(p.rest, spaces+"<>/='\"")
	if end < 0 {
		end = len(p.rest)
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	return name
}

func (p *parser) openingTag() (e Element, empty bool, err error) {
	if p.skip("<") {
		e.Name = p.name()
	}
	if e.Name == "" {
		return e, false, errors.New("an element does not start with <name")
	}
	for !p.skip(">") {
		if p.skip("/>") {
			return e, true, nil
		}
		name := p.name()
		if name == "" || !p.skip("=") {
			return e, false, errUnfinished
		}
		quote := "'"
		if !p.skip(quote) {
			quote = `"`
			if !p.skip(quote) {
				return e, false, fmt.Errorf("the value of attribute %q has no quotes", name)
			}
		}
		value, rest, closed := strings.Cut(p.rest, quote)
		if !closed {
			return e, false, errUnfinished
		}
		if e.Attributes == nil {
			e.Attributes = map[string]string{}
		}
		e.Attributes[name], p.rest = unescape(value), rest
	}
	return e, false, nil
}

func (p *parser) element(depth int) (Element, error) {
	if depth > MaxDepth {
		return Element{}, fmt.Errorf("elements nest more than %d deep", MaxDepth)
	}
	p.elements++
	if p.elements > maxElements {
		return Element{}, fmt.Errorf("a folder can have at most %d elements", maxElements)
	}
	e, empty, err := p.openingTag()
	var text strings.Builder
	for err == nil && !empty {
		end := strings.IndexByte(p.rest, '<')
		if end < 0 {
			return e, fmt.Errorf("element %q is not closed", e.Name)
		}
		text.WriteString(unescape(p.rest[:end]))
		p.rest = p.rest[end:]
		switch {
		case p.skip("</"):
			if p.name() != e.Name || !p.skip(">") {
				return e, fmt.Errorf("element %q is closed by another name", e.Name)
			}
			empty = true
		case p.skip("<![CDATA["):
			var literal string
			literal, p.rest, _ = strings.Cut(p.rest, "]]>")
			text.WriteString(literal)
		case p.skip("<!--"):
			_, p.rest, _ = strings.Cut(p.rest, "-->")
		default:
			var child Element
			child, err = p.element(depth + 1)
			e.Children = append(e.Children, child)
		}
	}
	e.Text = text.String()
	if err == nil && e.Children != nil && strings.Trim(e.Text, spaces) != "" {
		err = fmt.Errorf("element %q has both text and elements", e.Name)
	}
	return e, err
}

var entities = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`, "apos": "'"}

// unescape leaves an ampersand that starts no known reference as it is.
func unescape(text string) string {
	const longestReference = len("#x10FFFF;")
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "&")
		if !found {
			return out.String() + text
		}
		name, _, closed := strings.Cut(after[:min(len(after), longestReference)], ";")
		value := entities[name]
		if digits, numeric := strings.CutPrefix(name, "#"); numeric {
			base := 10
			if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
				digits, base = hex, 16
			}
			if code, err := strconv.ParseInt(digits, base, 32); err == nil && utf8.ValidRune(rune(code)) {
				value = string(rune(code))
			}
		}
		out.WriteString(before)
		text = after
		if closed && value != "" {
			out.WriteString(value)
			text = after[len(name)+1:]
		} else {
			out.WriteByte('&')
		}
	}
}

// Escape makes text safe inside an element. A NUL would end the folder, so it is escaped too.
var Escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", "\x00", "&#x0;").Replace
