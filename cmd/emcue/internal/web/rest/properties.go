package rest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxPropertiesHeader is in bytes, both ways. Clients drop an answer whose headers are too long, and its message with it.
const maxPropertiesHeader = 32 << 10

const userFolder = "usr."

var typeNames = map[int32]string{
	mq.MQTYPE_BOOLEAN: "boolean", mq.MQTYPE_INT8: "byte", mq.MQTYPE_INT16: "short", mq.MQTYPE_INT32: "integer", mq.MQTYPE_INT64: "long",
	mq.MQTYPE_FLOAT32: "float", mq.MQTYPE_FLOAT64: "double", mq.MQTYPE_STRING: "string",
}

// These are compiled on first use, so that start-up does not pay.
var (
	// propertySyntax is name;value;type, where the value may be quoted.
	propertySyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*([^;,\s]+)\s*;\s*(?:"((?:[^"\\]|\\.)*)"|([^;"]*?))\s*;\s*(\w+)\s*(?:,|$)`)
	})
	escapeSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(["\\]|u[0-9a-fA-F]{4})`) })
)

func textProperty(name, text string) mq.Property {
	return mq.Property{Name: name, Type: mq.MQTYPE_STRING, Value: []byte(text)}
}

func parseProperties(headers []string) (properties []mq.Property, _ *web.Problem) {
	const example = `name;value;type with commas between, as in colour;"red";string,size;7;integer`
	for rest := strings.Trim(strings.Join(headers, ","), ","); rest != ""; {
		parts := propertySyntax().FindStringSubmatch(rest)
		if parts == nil || !utf8.ValidString(parts[0]) {
			return nil, invalid(propertiesHeader, rest, example)
		}
		rest = rest[len(parts[0]):]
		if result := property.CheckSettable(parts[1]); result.Failed() {
			return nil, web.Refusal(result)
		}
		p := textProperty(property.FullNames(parts[1])[0], unescape(parts[2])+parts[3])
		kind, known := typeNamed(parts[4])
		if !known || !strings.HasPrefix(p.Name, userFolder) {
			return nil, invalid(propertiesHeader, parts[0], "a name of your own, and the type boolean, byte, short, integer, long, float, double or string")
		}
		value, result := property.ValueAs(&p, kind)
		if result.Failed() {
			return nil, web.Refusal(result)
		}
		p.Type, p.Value = kind, value
		properties = append(properties, p)
	}
	if len(formatProperties(properties)) > maxPropertiesHeader {
		return nil, badRequest("The properties are longer than the limit of %d bytes.", maxPropertiesHeader).Fix("Move some into the body.")
	}
	return properties, nil
}

func typeNamed(name string) (kind int32, known bool) {
	for kind, own := range typeNames {
		if strings.EqualFold(own, name) {
			return kind, true
		}
	}
	return 0, false
}

// formatProperties gives the user's own in name order. The header has no type for bytes or null, so they become text.
func formatProperties(properties []mq.Property) string {
	properties = slices.SortedStableFunc(slices.Values(properties), func(a, b mq.Property) int { return strings.Compare(a.Name, b.Name) })
	var entries []string
	for _, p := range properties {
		name, isUsers := strings.CutPrefix(p.Name, userFolder)
		if !isUsers {
			continue
		}
		value, kind := p.Text(), typeNames[p.Type]
		if p.Type == mq.MQTYPE_BOOLEAN {
			value = strconv.FormatBool(p.Int() != 0)
		} else if p.Type == mq.MQTYPE_STRING || kind == "" {
			value, kind = `"`+escape(value)+`"`, "string"
		}
		entries = append(entries, escape(name)+";"+value+";"+kind)
	}
	return strings.Join(entries, ",")
}

// escape keeps text from ending its quotes or its header, and from acting on a terminal.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func unescape(text string) string {
	return escapeSyntax().ReplaceAllStringFunc(text, func(sequence string) string {
		if code, err := strconv.ParseUint(sequence[len(`\u`):], 16, 16); err == nil {
			return string(rune(code))
		}
		return sequence[1:]
	})
}
