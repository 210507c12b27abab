package mqsc

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin"
)

var verbSynonyms = map[string]string{"ALT": "ALTER", "DEF": "DEFINE", "DEL": "DELETE", "DIS": "DISPLAY", "REF": "REFRESH", "STA": "START"}

var objectSynonyms = map[string]string{
	"Q": "QUEUE", "QA": "QALIAS", "QC": "QCLUSTER", "QL": "QLOCAL", "QM": "QMODEL", "QR": "QREMOTE", "QS": "QSTATUS",
	"APS": "APSTATUS", "CHL": "CHANNEL", "CHS": "CHSTATUS", "LSTR": "LISTENER", "NL": "NAMELIST", "PRO": "PROCESS", "PROC": "PROCESS",
	"TC": "TCLUSTER", "TPC": "TOPIC", "TPS": "TPSTATUS",
}

// ibmCommands holds, by verb, the other objects that IBM's MQSC takes on Linux, so that a command
// which has no form is not mistaken for a slip of the finger. Those that have one are never looked up here.
var ibmCommands = map[string]string{
	"DELETE":  "POLICY",
	"DISPLAY": "CHINIT POLICY",
	"PURGE":   "CHANNEL",
	"SET":     "LOG POLICY",
}

// ibmParameters is the same for the parameters of commands that do have a form. It is by object word, and * stands for any value.
var ibmParameters = map[string]string{
	"APSTATUS": "TYPE(QMGR) TYPE(LOCAL)",
	"CHANNEL":  "CHLTYPE(MQTT) TYPE(MQTT) CLIENTID(*)",
	"CHSTATUS": "CHLTYPE(MQTT) CLIENTID(*)",
	"QMSTATUS": "TYPE(NATIVEHA)",
}

// refuseUnsupported looks for one of ibmParameters.
func refuseUnsupported(form *admin.Form, parameters []clause) *Error {
	for known := range strings.FieldsSeq(ibmParameters[form.Object]) {
		for _, c := range parameters {
			if len(c.values) == 1 && (known == c.text+"(*)" || known == c.text+"("+upper(c.values[0].text)+")") {
				return unsupported(form.String() + " with " + strings.TrimSuffix(known, "(*)"))
			}
		}
	}
	return nil
}

// verbs returns the verbs that have a form.
func verbs() (words []string) {
	for _, form := range admin.Forms {
		words = append(words, form.Verb)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// objectsOf returns the object words that have a form with this verb.
func objectsOf(verb string) (words []string) {
	for _, form := range admin.Forms {
		if form.Verb == verb {
			words = append(words, form.Object)
		}
	}
	slices.Sort(words)
	return words
}

// keywordsOf returns the parameters of a form.
func keywordsOf(form *admin.Form) (words []string) {
	for _, option := range form.Options {
		words = append(words, option.Keyword)
	}
	for _, kind := range form.Kinds {
		for _, row := range kind.Attributes() {
			if form.Shows || form.Sets && row.Writable() {
				words = append(words, row.Keyword)
			}
		}
	}
	words = append(words, form.Untracked...)
	for group := range form.Groups {
		words = append(words, group)
	}
	if form.Shows && form.Name != nil {
		words = append(words, "WHERE")
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// suggestion names the candidate nearest to a mistyped word, if one is near enough to be meant.
func suggestion(word string, candidates []string) string {
	const longestKeyword = 16
	if len(word) > longestKeyword {
		return ""
	}
	best, least := "", len(word)/3+2
	for _, candidate := range candidates {
		distance := editDistance(word, candidate)
		if len(word) > 2 && (strings.HasPrefix(candidate, word) || len(candidate) > 3 && strings.HasPrefix(word, candidate)) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return " Did you mean " + best + "?"
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
