package describe

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// fieldClasses name the values of the integer fields whose values are constants.
var fieldClasses = map[string]string{
	"MsgType": "MQMT", "Persistence": "MQPER", "Priority": "MQPRI", "OriginalLength": "MQOL",
	"PutApplType": "MQAT", "ApplType": "MQAT", "Report": "MQRO", "MsgFlags": "MQMF",
}

var characterSets = map[int32]string{
	37: "EBCDIC, US", 500: "EBCDIC, international", 819: "ISO 8859-1", 1047: "EBCDIC, Latin-1", 1200: "UTF-16", 1208: "UTF-8", 1252: "Windows Latin-1",
}

// meaning spells out an integer field of any structure.
func meaning(field string, value int32) string {
	switch field {
	case "Feedback", "Reason":
		return cmp.Or(mq.NameOf("MQFB", value), mq.NameInClass("MQRC", value))
	case "CodedCharSetId", "NameValueCCSID":
		return cmp.Or(characterSets[value], mq.NameOf("MQCCSI", value))
	case "Encoding":
		return map[int32]string{mq.MQENC_INTEGER_NORMAL: "big-endian", mq.MQENC_INTEGER_REVERSED: "little-endian"}[value&mq.MQENC_INTEGER_MASK]
	case "Expiry":
		if value < 0 {
			return mq.NameOf("MQEI", value)
		}
		return (time.Duration(value) * time.Second / 10).String()
	}
	return constants(fieldClasses[field], value)
}

// constants names a value in a class, or each of its bits in a class of options.
func constants(class string, value int32) string {
	switch {
	case class == "":
		return ""
	case class == "MQAT" && value == mq.MQAT_UNIX: // several names share the value
		return "MQAT_UNIX"
	case value != 0 && (class == "MQRO" || class == "MQMF" || class == "MQOO" || class == "MQSO" || class == "MQGMO" || class == "MQPMO"):
		return options(class, value)
	}
	return mq.NameInClass(class, value)
}

// reportFields are the report options that take several bits each.
var reportFields = []int32{mq.MQRO_COA_WITH_FULL_DATA, mq.MQRO_COD_WITH_FULL_DATA, mq.MQRO_EXPIRATION_WITH_FULL_DATA, mq.MQRO_EXCEPTION_WITH_FULL_DATA}

func options(class string, value int32) string {
	var names []string
	for rest := value; rest != 0; {
		part := rest & -rest
		for _, field := range reportFields {
			if class == "MQRO" && part&field != 0 {
				part = rest & field
			}
		}
		names = append(names, cmp.Or(mq.NameOf(class, part), fmt.Sprintf("0x%08X", uint32(part))))
		rest &^= part
	}
	return strings.Join(names, " | ")
}

// textIn returns the text of an identifier that is only ASCII and padding, and otherwise "".
func textIn(id []byte) string {
	text := bytes.TrimRight(id, "\x00 ")
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	return shown(string(text))
}
