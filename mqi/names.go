package mqi

import (
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// MQItoString returns the name of a constant, or "". The class is the start of the name, with or without MQ:
// MQItoString("RC", 2033) is "MQRC_NO_MSG_AVAILABLE". "RC" also covers MQRCCF_, "IA" every integer
// selector and "CA" every character selector.
func MQItoString(class string, value int) string { return mq.NameInClass(class, int32(value)) }

// MQItoStringStripPrefix is [MQItoString] from the name's first underscore on, such as "_NO_MSG_AVAILABLE".
func MQItoStringStripPrefix(class string, value int) string {
	name := MQItoString(class, value)
	if underscore := strings.IndexByte(name, '_'); underscore > 0 && strings.HasPrefix(name, "MQ"+strings.TrimPrefix(class, "MQ")) {
		return name[underscore:]
	}
	return name
}

// PCFAttrToPrefix returns the class that names the values of an integer attribute, such as "MQQT" for MQIA_Q_TYPE, or "".
func PCFAttrToPrefix(selector int32) string { return mq.ValueClass(selector) }

// PCFValueToString returns the name of an integer attribute's value, or else the value in decimal.
func PCFValueToString(selector int32, value int64) string {
	if class := PCFAttrToPrefix(selector); class != "" {
		if name := MQItoString(class, int(value)); name != "" {
			return name
		}
	}
	return strconv.FormatInt(value, 10)
}
