package mqsc

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/text"
)

// namedObjects gives the type of object that an attribute names, where its keyword is not that type's word.
var namedObjects = map[string]string{
	"BOQNAME": "QUEUE", "DEADQ": "QUEUE", "DEST": "QUEUE", "STREAMQ": "QUEUE", "TARGET": "QUEUE",
	"DEFXMITQ": "QLOCAL", "INITQ": "QLOCAL", "XMITQ": "QLOCAL", "MDURMDL": "QMODEL", "MNDURMDL": "QMODEL",
	"CLUSNL": "NAMELIST", "REPOSNL": "NAMELIST", "SSLCRLNL": "NAMELIST", "CONNAUTH": "AUTHINFO", "TOPICOBJ": "TOPIC",
}

// Lister returns the value of one attribute for each object that a DISPLAY command shows.
type Lister func(display, keyword string) []string

// completion is one request for the words that can come next.
type completion struct {
	typed string // the unfinished word
	lower bool   // whether the user is typing in lower case
	list  Lister
}

// Complete returns what can replace the unfinished word that ends text, and where that word starts.
func Complete(text string, list Lister) (start int, candidates []string) {
	var quoted, bracketed bool
	c := completion{list: list}
	for at, r := range text {
		switch {
		case r == '\'':
			quoted = !quoted
		case quoted:
		case r == '(' || r == ')':
			bracketed, start = r == '(', at+1
		case isSeparator(r):
			start = at + len(string(r))
		case unicode.IsLetter(r):
			c.lower = unicode.IsLower(r)
		}
	}
	finished := text[:start]
	c.typed = text[start:]
	if bracketed {
		finished += ")"
	}
	clauses, err := scan(finished)
	switch {
	case err != nil || strings.HasSuffix(text, ")"):
		return start, nil
	case len(clauses) == 0:
		return start, c.words(append(suffixed(verbs(), " "), "END"))
	case len(clauses) == 1 && !bracketed:
		return start, c.words(objectWords(clauses[0].text))
	}
	form, err := findForm(clauses)
	switch {
	case err != nil:
		return start, nil
	case !bracketed:
		return start, c.words(unusedParameters(form, clauses[2:]))
	case len(clauses) == 2:
		return start, c.names(listingFor(form))
	}
	return start, c.values(form, clauses[len(clauses)-1])
}

func objectWords(verb string) (words []string) {
	for _, form := range admin.Forms {
		switch {
		case form.Verb != cmp.Or(verbSynonyms[verb], verb):
		case form.Name == nil:
			words = append(words, form.Object+" ")
		default:
			words = append(words, form.Object+"(")
		}
	}
	return words
}

// unusedParameters returns each parameter with what follows it: a bracket if it takes a value, or else a blank.
func unusedParameters(form *admin.Form, given []clause) (words []string) {
	for _, keyword := range keywordsOf(form) {
		row := cmp.Or(form.Option(keyword), form.Attribute(keyword))
		switch {
		case slices.ContainsFunc(given, func(c clause) bool { return c.text == keyword || row != nil && row.Named(c.text) }):
		case keyword == "WHERE":
			words = append(words, "WHERE(")
		case row == nil || form.Shows && (row.Bare || form.Option(keyword) == nil):
			words = append(words, keyword+" ")
		case row.Bare:
			words = append(words, keyword+" ", "NO"+keyword+" ")
		default:
			words = append(words, keyword+"(")
		}
	}
	return words
}

// values completes what stands in the brackets of a parameter.
func (c completion) values(form *admin.Form, open clause) []string {
	row := cmp.Or(form.Option(open.text), form.Attribute(open.text))
	switch {
	case open.text == "WHERE" && form.Shows:
		return c.condition(form, open.values)
	case row == nil || len(open.values) > 0 && row.MaxItems == 0:
		return nil
	case row.Keyword == "LIKE":
		return c.names(listingFor(form))
	}
	return c.value(row)
}

func (c completion) value(row *attr.Definition) []string {
	if row.Type == attr.String {
		return c.names(displayForm(cmp.Or(namedObjects[row.Keyword], row.Keyword)))
	}
	var words []string
	for _, word := range row.Words {
		words = append(words, word.Text)
	}
	if row.MaxItems == 0 {
		words = suffixed(words, ") ")
	}
	return c.words(words)
}

func (c completion) condition(form *admin.Form, given []token) []string {
	if len(given) == 0 {
		return c.words(suffixed(slices.DeleteFunc(keywordsOf(form), func(word string) bool { return form.Attribute(word) == nil }), " "))
	}
	row := form.Attribute(given[0].text)
	switch {
	case row == nil || len(given) > 2:
		return nil
	case len(given) == 2:
		return c.value(row)
	}
	unsuited := func(word string) bool { return !admin.Suits(operators[word], row) }
	return c.words(suffixed(slices.DeleteFunc(slices.Collect(maps.Keys(operators)), unsuited), " "))
}

// words returns those that start as the unfinished word does, carried on in the case being typed.
func (c completion) words(words []string) (candidates []string) {
	for _, word := range words {
		if rest, matches := strings.CutPrefix(word, upper(c.typed)); matches {
			if c.lower {
				rest = strings.ToLower(rest)
			}
			candidates = append(candidates, c.typed+rest)
		}
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

// names returns the names that a DISPLAY form lists and that start as the unfinished word does.
func (c completion) names(listing *admin.Form) (candidates []string) {
	if listing == nil || listing.Name == nil {
		return nil
	}
	names := c.list(listing.String()+"(*)", listing.Name.Keyword)
	names = slices.DeleteFunc(names, func(name string) bool { return text.Mask(name) != name }) // the editor would print it as it is
	stem, quoted := strings.CutPrefix(c.typed, "'")
	names = startingWith(names, strings.ReplaceAll(stem, "''", "'"), quoted)
	// An editor keeps only the start that the candidates share, so a typed stem needs quotes on all or on none.
	quoteAll := quoted || stem != "" && slices.ContainsFunc(names, needsQuotes)
	for _, name := range names {
		if quoteAll || needsQuotes(name) {
			candidates = append(candidates, Quote(name)+") ")
		} else {
			candidates = append(candidates, c.words([]string{name + ") "})...)
		}
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

// startingWith returns the names that match the likeliest reading of a stem that matches any.
func startingWith(names []string, stem string, quoted bool) []string {
	exact := func(name string) bool { return strings.HasPrefix(name, stem) }
	folded := func(name string) bool { return strings.HasPrefix(name, upper(stem)) }
	anyCase := func(name string) bool { return folded(upper(name)) }
	readings := []func(string) bool{exact, folded, anyCase}
	if !quoted && stem == strings.ToLower(stem) {
		readings[0], readings[1] = folded, exact
	}
	for _, matches := range readings {
		if found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matches(name) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func needsQuotes(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("./_%", r)
	})
}

func displayForm(object string) *admin.Form {
	for _, form := range admin.Forms {
		if form.Shows && form.Object == object {
			return form
		}
	}
	return nil
}

// listingFor returns the DISPLAY form that lists the objects that a form can name, or nil.
func listingFor(form *admin.Form) *admin.Form {
	if listing := displayForm(form.Object); listing != nil || form.Name == nil {
		return listing
	}
	return displayForm(form.Name.Keyword)
}

func suffixed(words []string, suffix string) []string {
	for i := range words {
		words[i] += suffix
	}
	return words
}
