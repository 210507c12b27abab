package ccdt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/text"
)

// reader takes valid JSON a value at a time, so that an error can name its line. It keeps the first error.
type reader struct {
	text    string
	decoder *json.Decoder
	// key is the member that is being read.
	key string
	err error
}

func newReader(table string) (*reader, error) {
	if err := json.Unmarshal([]byte(table), new(json.RawMessage)); err != nil {
		offset := int64(len(table))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		}
		offset = max(offset-1, 0)
		culprit := fmt.Sprintf("%.1s", table[offset:])
		err = cmp.Or(text.Check(culprit), err)
		return nil, fmt.Errorf("line %d: this is not JSON: %w", lineAt(table, offset), err)
	}
	r := &reader{text: table, decoder: json.NewDecoder(strings.NewReader(table)), key: "the table"}
	r.decoder.UseNumber()
	return r, nil
}

func lineAt(text string, offset int64) int { return 1 + strings.Count(text[:offset], "\n") }

func (r *reader) failAt(offset int64, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", lineAt(r.text, offset), fmt.Sprintf(format, args...))
	}
}

func (r *reader) fail(format string, args ...any) { r.failAt(r.decoder.InputOffset(), format, args...) }

func (r *reader) token() (token json.Token) {
	if r.err == nil {
		token, r.err = r.decoder.Token()
	}
	return token
}

func (r *reader) more() bool { return r.err == nil && r.decoder.More() }

// members says how to read each member that an object may have.
type members map[string]func()

// object matches keys in any letter case. It refuses an unknown one, which may be a misspelt request for TLS.
func (r *reader) object(known members) {
	if r.token() != json.Delim('{') {
		r.fail("%s must be an object, in { }", r.key)
	}
	names := slices.Sorted(maps.Keys(known))
	seen := make([]bool, len(names))
	for r.more() {
		key, _ := r.token().(string)
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		switch {
		case i < 0:
			r.fail("%.64q is not known here; expected one of %s", key, strings.Join(names, ", "))
		case seen[i]:
			r.fail("%s is given twice", names[i])
		default:
			seen[i], r.key = true, names[i]
			known[r.key]()
		}
	}
	r.token()
}

func (r *reader) array(limit int, element func()) {
	key := r.key
	if r.token() != json.Delim('[') {
		r.fail("%s must be a list, in [ ]", key)
	}
	for count := 0; r.more(); count++ {
		if count == limit {
			r.fail("%s can have at most %d entries", key, limit)
		}
		r.key = "each entry of " + key
		element()
	}
	r.token()
}

func (r *reader) string(limit int) string {
	value, ok := r.token().(string)
	if err := text.Check(value); err != nil {
		r.fail("%s: %v", r.key, err)
	}
	if !ok || len(value) > limit {
		r.fail("%s must be text in quotes, of at most %d bytes", r.key, limit)
	}
	return strings.TrimSpace(value)
}

func (r *reader) number(least, most int32) int32 {
	digits, _ := r.token().(json.Number)
	value, err := strconv.ParseInt(string(digits), 10, 32)
	if err != nil || int32(value) < least || int32(value) > most {
		r.fail("%s must be a whole number from %d to %d, without quotes", r.key, least, most)
	}
	return int32(value)
}

func (r *reader) choice(values map[string]int32) int32 {
	word, _ := r.token().(string)
	for name, value := range values {
		if strings.EqualFold(name, word) {
			return value
		}
	}
	r.fail("%s must be one of %q", r.key, slices.Sorted(maps.Keys(values)))
	return 0
}

// skip passes over a value that has no effect.
func (r *reader) skip() {
	if r.err == nil {
		r.err = r.decoder.Decode(new(json.RawMessage))
	}
}
