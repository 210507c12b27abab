package main

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

// publicStruct says how one of package mqi's structures differs from C's, as mq-golang's does. None has a StrucId.
type publicStruct struct {
	name, doc string
	// without names the fields that it lacks, and after has the Go text that follows a field.
	without string
	after   map[string]string
	// A structure with a twin in package mq is copied there and back, apart from its inputs.
	twin, inputs string
	// ownNew is set if package mqi has a constructor that gives more than C's defaults.
	ownNew bool
}

const putDateTime = "// PutDateTime is PutDate and PutTime as one value. Unless it is zero, it overrides them.\nPutDateTime time.Time"

var publicStructs = []publicStruct{
	{
		name: "MQMD", doc: "the message descriptor. Its byte slices must keep their lengths, and verbs write into them.",
		twin: "MD", ownNew: true, after: map[string]string{"PutTime": putDateTime},
	},
	{
		name: "MQGMO", doc: "the get options. A get adds MQGMO_FAIL_IF_QUIESCING to Options, and a message handle raises Version to 4.",
		twin: "GMO", ownNew: true, inputs: "Signal1 Signal2 Reserved2",
		after: map[string]string{"ResolvedQName": "// MatchOptions counts only when Version is at least 2.", "MsgHandle": "OtelOpts OtelOpts"},
	},
	{
		name: "MQPMO", doc: "the put options. A put adds MQPMO_FAIL_IF_QUIESCING to Options, and a message handle raises Version to 3.",
		twin: "PMO", after: map[string]string{"PubLevel": "OtelOpts OtelOpts"},
		without: "RecsPresent PutMsgRecFields PutMsgRecOffset ResponseRecOffset PutMsgRecPtr ResponseRecPtr",
	},
	{
		name: "MQOD", doc: "the object descriptor. Setting ObjectString or SelectionString raises Version to 4.",
		twin: "OD", inputs: "ObjectType",
		without: "RecsPresent KnownDestCount UnknownDestCount InvalidDestCount ObjectRecOffset ResponseRecOffset ObjectRecPtr ResponseRecPtr",
	},
	{
		name: "MQSD", doc: "the subscription descriptor. Sub adds MQSO_FAIL_IF_QUIESCING to Options, and writes into the byte slices.",
		twin: "SD", inputs: "Version",
		after: map[string]string{"SubUserData": "// SubCorrelId is the CorrelId of each publication that the subscription receives. It is generated unless\n" +
			"// Options has MQSO_SET_CORREL_ID. With that option and all zeros, publications keep the publisher's CorrelId."},
	},
	{name: "MQDLH", doc: "the dead-letter header.", without: "Version", ownNew: true, after: map[string]string{"PutTime": putDateTime}},
	{name: "MQRFH2", doc: "the fixed part of a rules and formatting header.", without: "Version", ownNew: true},
	{name: "MQCFH", doc: "the header of a PCF message."},
	{name: "MQSTS", doc: "the status of asynchronous puts or of a reconnection.", without: "Version"},
	{name: "MQSRO", doc: "the options of a subscription request. Subrq adds MQSRO_FAIL_IF_QUIESCING to Options.", without: "Version"},
	{name: "MQBNO", doc: "the balancing options of a connection.", without: "Version"},
	{name: "MQPD", doc: "the property descriptor.", without: "Version"},
	{name: "MQBO", doc: "the options for Begin.", without: "Version"},
	{name: "MQCMHO", doc: "the options for creating a message handle.", without: "Version"},
	{name: "MQDMHO", doc: "the options for deleting a message handle.", without: "Version"},
	{name: "MQDMPO", doc: "the options for deleting a property.", without: "Version"},
	{name: "MQSMPO", doc: "the options for setting a property.", without: "Version ValueEncoding ValueCCSID"},
}

// publicField is a field's type in package mqi, and the statements that copy it to the twin and back.
// In those, %[1]s is the field, %[2]s the twin's, and %[3]d the width. mqi/text.go has their helpers.
type publicField struct{ goType, there, back string }

func publicFieldOf(s publicStruct, f tables.Field) publicField {
	isShared := slices.ContainsFunc(sharedStructs, func(shared [2]string) bool { return shared[0] == s.twin })
	switch {
	case f.Type == "MQLONG":
		return publicField{"int32", "%[2]s = %[1]s", "%[1]s = %[2]s"}
	case f.Type == "MQHOBJ":
		return publicField{"*MQObject", "if %[1]s != nil {\n%[2]s = %[1]s.hobj\n}", ""}
	case f.Type == "MQHMSG":
		return publicField{"MQMessageHandle", "%[2]s = %[1]s.hmsg", ""}
	case f.Type == "MQCHAR":
		return publicField{"rune", "%[2]s = byte(%[1]s)", "%[1]s = rune(%[2]s)"}
	case f.Type == "MQCHARV":
		return publicField{"string", "%[2]s.Text = %[1]s", "%[1]s = tidy(%[2]s.Text)"}
	case f.Name == "AlternateSecurityId": // only Windows reads it
		return publicField{"[]byte", "", ""}
	case strings.HasPrefix(f.Type, "MQBYTE"):
		return publicField{"[]byte", "copy(%[2]s[:], %[1]s)", "copy(%[1]s, %[2]s[:])"}
	case f.Name == "Format":
		return publicField{"string", "fill(%[2]s[:], %[1]s+mq.MQFMT_NONE)", "refresh(&%[1]s, %[2]s[:])"}
	case isShared:
		return publicField{"string", "fill(%[2]s[:], %[1]s)", "refresh(&%[1]s, %[2]s[:])"}
	}
	return publicField{"string", "%[2]s = fit(%[1]s, %[3]d)", "%[1]s = tidy(%[2]s)"}
}

// publicStructures copies fields in C's order. That shows when a program gives two fields one slice,
// as in reply.CorrelId = request.MsgId.
func publicStructures(abi *tables.ABI) []byte {
	o := goFile("mqi")
	o.line("import (\n\"time\"\n\n\"github.com/emcue-mq/emcue/internal/mq\"\n)")
	for _, s := range publicStructs {
		var there, back, defaults output
		o.line("\n// %[1]s is %[2]s\ntype %[1]s struct {", s.name, s.doc)
		for _, f := range abi.Struct(s.name).Fields {
			if slices.Contains(strings.Fields("StrucId "+s.without), f.Name) {
				continue
			}
			field := publicFieldOf(s, f)
			o.line("%s %s", f.Name, field.goType)
			if text := s.after[f.Name]; text != "" {
				o.line("%s", text)
			}
			switch {
			case field.goType == "[]byte":
				defaults.line("%s: make([]byte, %d),", f.Name, f.Size)
			case f.Type != "MQCHARV" && f.Default != "0" && f.Default != `""`:
				defaults.line("%s: %s,", f.Name, f.Default)
			}
			if field.there != "" {
				there.line(field.there, "s."+f.Name, "twin."+vocabularyName(f), f.Size)
			}
			if field.back != "" && !slices.Contains(strings.Fields(s.inputs), f.Name) {
				back.line(field.back, "s."+f.Name, "twin."+vocabularyName(f))
			}
		}
		o.line("}")
		if !s.ownNew {
			o.line("\n// New%[1]s returns an %[1]s with the values of %[1]s_DEFAULT.\nfunc New%[1]s() *%[1]s {\nreturn &%[1]s{\n%[2]s}\n}", s.name, defaults)
		}
		if s.twin != "" {
			o.line("\n// copyTo fills in a twin whose text is still empty.\nfunc (s *%s) copyTo(twin *mq.%s) {\n%s}", s.name, s.twin, there)
			o.line("\nfunc (s *%s) copyFrom(twin *mq.%s) {\n%s}", s.name, s.twin, back)
		}
	}
	return o
}
