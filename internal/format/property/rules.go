package property

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/emcue-mq/emcue/internal/mq"
)

var keywords = strings.Fields("NULL TRUE FALSE NOT AND OR BETWEEN LIKE IN IS ESCAPE")

// settableJMS gives the JMS names that a program may set, with the type of the JMS header and then that of its MQMD field.
var settableJMS = map[string][]int32{
	"JMSCorrelationID": {mq.MQTYPE_STRING, mq.MQTYPE_BYTE_STRING},
	"JMSReplyTo":       {mq.MQTYPE_STRING},
	"JMSType":          {mq.MQTYPE_STRING},
	"JMSXGroupID":      {mq.MQTYPE_STRING, mq.MQTYPE_BYTE_STRING},
	"JMSXGroupSeq":     {mq.MQTYPE_INT32},
}

func badName(name, why string) mq.Result {
	return mq.Failf(mq.MQRC_PROPERTY_NAME_ERROR, "%.100q cannot name a property: %s", name, why)
}

func startsName(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc) }

// CheckSyntax refuses a name that is not a Java identifier with dots between its parts.
func CheckSyntax(name string) mq.Result {
	for i, r := range name {
		if r > 0xFFFF || !startsName(r) && (i == 0 || r != '.' && !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc)) {
			return badName(name, "start with a letter, _ or $, and go on with those, digits and dots")
		}
	}
	if name == "" || strings.HasSuffix(name, ".") || strings.Contains(name, "..") {
		return badName(name, "one of its parts is empty")
	}
	return mq.OK
}

// InnerDot stands in a full name for a dot inside one MQRFH2 element's name. No program can see such a property,
// but a message handle still passes it on. XML and Java both keep this character out of names.
const InnerDot = "\u2024"

// Reserved reports whether a name is one that selectors or JMS keep for themselves.
func Reserved(name string) bool {
	name = strings.TrimPrefix(name, UserFolder)
	isKeyword := slices.ContainsFunc(keywords, func(word string) bool { return len(word) == len(name) && strings.EqualFold(word, name) })
	return isKeyword || strings.HasPrefix(name, "JMS") && settableJMS[name] == nil
}

// CheckSettable refuses a name that a program may not give to a property.
func CheckSettable(name string) mq.Result {
	folder, rest, _ := strings.Cut(name, ".")
	switch {
	case Reserved(name):
		return badName(name, "it is a selector keyword or belongs to JMS")
	case rest != "" && (folder == "Body" || folder == "Root" && !strings.HasPrefix(name, DescriptorFolder)):
		return badName(name, "Body. and Root. are reserved, apart from Root.MQMD.")
	case strings.HasPrefix(strings.ToLower(folder), "mq") && !strings.HasPrefix(folder, "mq_usr") && strings.Contains(rest, "."):
		return badName(name, "a folder that starts with mq cannot hold groups")
	}
	return CheckSyntax(name)
}

// CheckJMSType refuses a type that a JMS header cannot have. A null is allowed, since it removes the header from a reply.
func CheckJMSType(name string, kind int32) mq.Result {
	if types := settableJMS[name]; types != nil && kind != mq.MQTYPE_NULL && !slices.Contains(types, kind) {
		return mq.Failf(mq.MQRC_PROPERTY_TYPE_ERROR, "the type of %s is %s", name, mq.NameOf("MQTYPE", types[0]))
	}
	return mq.OK
}

// jmsCopies are the JMS headers that a JMS sender repeats from the MQMD. Selectors read the MQMD, and MQINQMP prefers these.
var jmsCopies = map[string]string{"JMSDeliveryMode": "jms.Dlv", "JMSPriority": "jms.Pri"}

// InquiredNames is FullNames for a message handle.
func InquiredNames(name string) []string {
	if copied, known := jmsCopies[name]; known {
		return append([]string{copied}, FullNames(name)...)
	}
	return FullNames(name)
}

var synonymOf = func() map[string]string {
	short := map[string]string{}
	for name := range synonyms {
		if full := InquiredNames(name)[0]; !strings.HasPrefix(full, DescriptorFolder) {
			short[full] = name
		}
	}
	return short
}()

// ShortName returns the name under which a property is listed: its synonym, or else its name without a needless "usr.".
func ShortName(full string) string {
	if short, known := synonymOf[full]; known {
		return short
	}
	short, inUser := strings.CutPrefix(full, UserFolder)
	if inUser && strings.IndexFunc(short, startsName) == 0 && !strings.Contains(short, ".") && synonyms[short] == nil {
		return short
	}
	return full
}

// SetField stores a property in the MQMD field that it names.
func SetField(md *mq.MD, p *mq.Property) mq.Result {
	name := strings.TrimPrefix(p.Name, DescriptorFolder)
	all := fields(md)
	i := slices.IndexFunc(all, func(f field) bool { return f.name == name })
	if i < 0 {
		return badName(p.Name, "the MQMD has no such field")
	}
	switch f := all[i]; {
	case f.number != nil && p.Type == mq.MQTYPE_INT32:
		*f.number = int32(p.Int())
	case f.text != nil && p.Type == mq.MQTYPE_STRING && len(p.Value) <= len(f.text):
		mq.Pad(f.text, string(p.Value))
	case f.bytes != nil && p.Type == mq.MQTYPE_BYTE_STRING && len(p.Value) <= len(f.bytes):
		clear(f.bytes[copy(f.bytes, p.Value):])
	default:
		own, _ := Field(md, name)
		if own.Type == p.Type {
			return mq.Failf(mq.MQRC_PROPERTY_VALUE_TOO_BIG, "%s holds at most %d bytes", p.Name, len(own.Value))
		}
		return mq.Failf(mq.MQRC_PROPERTY_TYPE_ERROR, "the type of %s is %s", p.Name, mq.NameOf("MQTYPE", own.Type))
	}
	return mq.OK
}

// Vocabulary returns the names that have a meaning of their own, each list in order, for a client in another language.
func Vocabulary() (synonymNames, settableJMSNames, selectorKeywords []string) {
	return slices.Sorted(maps.Keys(synonyms)), slices.Sorted(maps.Keys(settableJMS)), slices.Clone(keywords)
}
