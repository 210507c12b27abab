package mq

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"
)

// OptionRules says which combinations of a call's option bits are valid.
type OptionRules struct {
	// Prefix is the options' family, such as "MQOO", which gives them their names.
	Prefix string
	// OneOf lists groups of options that exclude each other. Others holds the valid options that are in no group.
	OneOf  []int32
	Others int32
	// Required, if not zero, holds options of which at least one must be given.
	Required int32
	Needs    []Need
}

// Need says that any of some options is valid only together with one of some others.
type Need struct{ Any, OneOf int32 }

// Check refuses an invalid combination with MQRC_OPTIONS_ERROR, naming the options at fault.
func (r *OptionRules) Check(options int32) Result {
	unknown := options &^ r.Others
	for _, group := range r.OneOf {
		if bits.OnesCount32(uint32(options&group)) > 1 {
			return Failf(MQRC_OPTIONS_ERROR, "%s cannot be used together", r.names(options&group, " and "))
		}
		unknown &^= group
	}
	if unknown != 0 {
		return Failf(MQRC_OPTIONS_ERROR, "%s is not an option of this call", r.names(unknown, " or "))
	}
	if r.Required != 0 && options&r.Required == 0 {
		return Failf(MQRC_OPTIONS_ERROR, "the options must include %s", r.names(r.Required, " or "))
	}
	for _, need := range r.Needs {
		if options&need.Any != 0 && options&need.OneOf == 0 {
			return Failf(MQRC_OPTIONS_ERROR, "%s needs %s", r.names(options&need.Any, " or "), r.names(need.OneOf, " or "))
		}
	}
	return OK
}

func (r *OptionRules) names(options int32, separator string) string {
	return strings.Join(OptionNames(r.Prefix, options), separator)
}

// OptionNames names each bit of some options of a family, such as "MQOO". A bit with no name is in hexadecimal.
func OptionNames(family string, options int32) (names []string) {
	for rest := options; rest != 0; rest &= rest - 1 {
		names = append(names, cmp.Or(NameOf(family, rest&-rest), fmt.Sprintf("0x%08X", uint32(rest&-rest))))
	}
	return names
}

// GetsUnderSyncpoint reports whether a get with these MQGMO options adds the message that it takes to the unit of work.
func GetsUnderSyncpoint(options int32, persistent bool) bool {
	return options&MQGMO_SYNCPOINT != 0 || options&MQGMO_SYNCPOINT_IF_PERSISTENT != 0 && persistent
}
