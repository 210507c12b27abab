package activity

import "github.com/emcue-mq/emcue/internal/mq"

// verb is what the forms need to know of a verb.
type verb struct {
	operation int32
	// optionFamily and optionsID are set for a verb that has options.
	optionFamily string
	optionsID    int32
}

var verbs = map[string]verb{
	"MQCONN":  {mq.MQXF_CONNX, "MQCNO", mq.MQIACF_CONNECT_OPTIONS},
	"MQOPEN":  {mq.MQXF_OPEN, "MQOO", mq.MQIACF_OPEN_OPTIONS},
	"MQCLOSE": {mq.MQXF_CLOSE, "MQCO", mq.MQIACF_CLOSE_OPTIONS},
	"MQPUT":   {mq.MQXF_PUT, "MQPMO", mq.MQIACF_PUT_OPTIONS},
	"MQPUT1":  {mq.MQXF_PUT1, "MQPMO", mq.MQIACF_PUT_OPTIONS},
	"MQGET":   {mq.MQXF_GET, "MQGMO", mq.MQIACF_GET_OPTIONS},
	"MQSUB":   {mq.MQXF_SUB, "MQSO", mq.MQIACF_SUB_OPTIONS},
	"MQSUBRQ": {mq.MQXF_SUBRQ, "MQSRO", mq.MQIACF_SUBRQ_OPTIONS},
	"MQINQ":   {operation: mq.MQXF_INQ},
	"MQSET":   {operation: mq.MQXF_SET},
	"MQSTAT":  {operation: mq.MQXF_STAT},
	"MQBEGIN": {operation: mq.MQXF_BEGIN},
	"MQCMIT":  {operation: mq.MQXF_CMIT},
	"MQBACK":  {operation: mq.MQXF_BACK},
	"MQDISC":  {operation: mq.MQXF_DISC},
}

// Spell returns a copy of the record with names for its numbers. It is the reader who pays for that, not the traced program.
func (c *Call) Spell() *Call {
	spelled := *c
	spelled.OptionNames = mq.OptionNames(verbs[c.Verb].optionFamily, c.Options)
	if c.Reason != mq.MQRC_NONE {
		spelled.ReasonName = mq.NameOf("MQRC", c.Reason)
	}
	if c.Get != nil {
		spelled.Get = new(*c.Get)
		spelled.Get.MatchNames = mq.OptionNames("MQMO", c.Get.MatchOptions)
	}
	return &spelled
}
